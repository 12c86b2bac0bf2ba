package traces

import (
	"io"
	"math"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// WritePprof writes a profile for `go tool pprof`. Its samples are "busy" cycles, "waiting" cycles and "instructions",
// each summed over the cores. A stack has its pipe as the root, and as the tag "pipe". Source files are named from the
// root of their module, where pprof finds them.
func WritePprof(w io.Writer, p *Profiler) error {
	b := pprofBuilder{locations: map[diag.Frame]*profile.Location{}, functions: map[diag.Frame]*profile.Function{},
		files: fileNames{}}
	b.SampleType = []*profile.ValueType{
		{Type: "busy", Unit: "cycles"}, {Type: "waiting", Unit: "cycles"}, {Type: "instructions", Unit: "count"}}
	b.DefaultSampleType = "busy"
	// A mapping that has its lines already keeps pprof from looking for a binary.
	b.Mapping = []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}}
	if p.chip != nil {
		b.Comments = []string{"simulated cycles of " + p.chip.Name + ", summed over cores"}
	}
	for _, s := range p.samples {
		for pipe := range isa.All {
			b.add(s, pipe)
		}
	}
	return b.Write(w)
}

type pprofBuilder struct {
	profile.Profile
	locations map[diag.Frame]*profile.Location
	functions map[diag.Frame]*profile.Function
	files     fileNames
}

func (b *pprofBuilder) add(s *sample, pipe isa.Pipe) {
	if s.busy[pipe] == 0 && s.instructions[pipe] == 0 {
		return
	}
	whole := func(t pipeline.Time) int64 { return int64(math.Round(t.Cycles())) }
	call, frames := splitStack(s.site)
	var stack []*profile.Location
	for _, f := range slices.Concat(call, frames, []diag.Frame{{Function: "pipe " + pipe.String()}}) {
		stack = append(stack, b.location(f))
	}
	b.Sample = append(b.Sample, &profile.Sample{Location: stack, Label: map[string][]string{"pipe": {pipe.String()}},
		Value: []int64{whole(s.busy[pipe]), whole(s.waiting[pipe]), s.instructions[pipe]}})
}

func (b *pprofBuilder) location(f diag.Frame) *profile.Location {
	if b.locations[f] == nil {
		b.locations[f] = &profile.Location{ID: uint64(len(b.Location) + 1), Mapping: b.Mapping[0],
			Line: []profile.Line{{Function: b.function(f), Line: int64(f.Line)}}}
		b.Location = append(b.Location, b.locations[f])
	}
	return b.locations[f]
}

func (b *pprofBuilder) function(f diag.Frame) *profile.Function {
	f.Line = 0
	if b.functions[f] == nil {
		b.functions[f] = &profile.Function{ID: uint64(len(b.Function) + 1), Name: f.Function, Filename: b.files.of(f.File)}
		b.Function = append(b.Function, b.functions[f])
	}
	return b.functions[f]
}

// splitStack gives the function of the kernel API that the author called, if any, and the author's own frames,
// innermost first. How the API does its work is of no use to the author.
func splitStack(site *diag.Site) (call, frames []diag.Frame) {
	if site == nil {
		return nil, nil
	}
	author := slices.Index(site.Stack, site.Frame)
	if author < 0 {
		return nil, site.Stack
	}
	return site.Stack[max(author-1, 0):author], site.Stack[author:]
}
