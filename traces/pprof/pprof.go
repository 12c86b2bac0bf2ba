// Package pprof writes the totals of a [traces.Profiler] as a profile of the kernel's source, for go tool pprof.
package pprof

import (
	"io"
	"math"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces"
	"github.com/aicoresim/aicoresim/traces/internal/record"
	"github.com/aicoresim/aicoresim/traces/internal/sites"
)

// Write writes a profile for `go tool pprof`. Its samples are "busy" cycles, "waiting" cycles and "instructions",
// each summed over the cores. A stack has its pipe as the root, and as the tag "pipe". Source files are named from the
// root of their module, where pprof finds them.
func Write(w io.Writer, profiler *traces.Profiler) error {
	p := profiler.Profile()
	b := builder{
		locations: map[diag.Frame]*profile.Location{},
		functions: map[diag.Frame]*profile.Function{},
		files:     sites.FileNames{},
	}
	b.SampleType = []*profile.ValueType{
		{Type: "busy", Unit: "cycles"}, {Type: "waiting", Unit: "cycles"}, {Type: "instructions", Unit: "count"}}
	b.DefaultSampleType = "busy"
	// A mapping that has its lines already keeps pprof from looking for a binary.
	b.Mapping = []*profile.Mapping{{
		ID:             1,
		HasFunctions:   true,
		HasFilenames:   true,
		HasLineNumbers: true,
	}}
	if p.Chip != nil {
		b.Comments = []string{"simulated cycles of " + p.Chip.Name + ", summed over cores"}
	}
	for _, s := range p.Samples {
		for pipe := range isa.All {
			b.add(s, pipe)
		}
	}
	return b.Write(w)
}

type builder struct {
	profile.Profile
	locations map[diag.Frame]*profile.Location
	functions map[diag.Frame]*profile.Function
	files     sites.FileNames
}

func (b *builder) add(s *record.Sample, pipe isa.Pipe) {
	if s.Busy[pipe] == 0 && s.Instructions[pipe] == 0 {
		return
	}
	whole := func(t pipeline.Time) int64 { return int64(math.Round(t.Cycles())) }
	call, frames := sites.SplitStack(s.Site)
	var stack []*profile.Location
	for _, f := range slices.Concat(call, frames, []diag.Frame{{Function: "pipe " + pipe.String()}}) {
		stack = append(stack, b.location(f))
	}
	b.Sample = append(b.Sample, &profile.Sample{
		Location: stack,
		Label:    map[string][]string{"pipe": {pipe.String()}},
		Value:    []int64{whole(s.Busy[pipe]), whole(s.Waiting[pipe]), s.Instructions[pipe]},
	})
}

func (b *builder) location(f diag.Frame) *profile.Location {
	if b.locations[f] == nil {
		b.locations[f] = &profile.Location{
			ID:      uint64(len(b.Location) + 1),
			Mapping: b.Mapping[0],
			Line:    []profile.Line{{Function: b.function(f), Line: int64(f.Line)}},
		}
		b.Location = append(b.Location, b.locations[f])
	}
	return b.locations[f]
}

func (b *builder) function(f diag.Frame) *profile.Function {
	f.Line = 0
	if b.functions[f] == nil {
		b.functions[f] = &profile.Function{
			ID:       uint64(len(b.Function) + 1),
			Name:     f.Function,
			Filename: b.files.Of(f.File),
		}
		b.Function = append(b.Function, b.functions[f])
	}
	return b.functions[f]
}
