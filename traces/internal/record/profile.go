package record

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/sites"
)

// A Profile is the time of all cores, by kernel stack and pipe.
type Profile struct {
	// Chip is nil if nothing was launched.
	Chip *chip.Chip
	// Samples are in the order of their first event, so that equal runs give equal files.
	Samples []*Sample
}

// A Sample is the time of one stack, or of one line.
type Sample struct {
	Site *diag.Site
	// Busy is the time with work under way, as in a result's pipes. Waiting is that at flags and barriers.
	Busy, Waiting [isa.NumPipes]pipeline.Time
	Instructions  [isa.NumPipes]int64
}

// Lines merges the stacks that share their author's line, in order of file and line.
func (p *Profile) Lines() []Sample {
	var lines []Sample
	for _, s := range p.Samples {
		if s.Site == nil {
			continue
		}
		i, found := slices.BinarySearchFunc(lines, s.Site, func(line Sample, site *diag.Site) int {
			return sites.CompareLines(line.Site, site)
		})
		if !found {
			lines = slices.Insert(lines, i, Sample{Site: s.Site})
		}
		for pipe := range isa.All {
			lines[i].Busy[pipe] += s.Busy[pipe]
			lines[i].Waiting[pipe] += s.Waiting[pipe]
			lines[i].Instructions[pipe] += s.Instructions[pipe]
		}
	}
	return lines
}
