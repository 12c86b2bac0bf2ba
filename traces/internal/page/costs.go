package page

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// lineCosts are those of one launch, by the index of the line.
type lineCosts map[int]*costJSON

// A costJSON is what a line took; viewer/types.js describes the fields.
type costJSON struct {
	WorkCycles   [isa.NumPipes]float64 `json:"workCycles"`
	CalledCycles [isa.NumPipes]float64 `json:"calledCycles"`
	WaitCycles   float64               `json:"waitCycles"`
	Critical     string                `json:"critical"`

	criticalCycles int64
}

func costsOf(l *Launch, source *sourceJSON) lineCosts {
	costs := lineCosts{}
	if l.Profile != nil {
		for _, sample := range l.Profile.Lines() {
			cost := costs.of(source.lineOf(sample.Site))
			for pipe := range isa.All {
				cost.WorkCycles[pipe] = sample.Busy[pipe].Cycles()
				cost.WaitCycles += sample.Waiting[pipe].Cycles()
			}
		}
	}
	for _, cause := range l.Causes {
		for _, share := range cause.Shares {
			if share.Site != nil {
				cost := costs.of(source.lineOf(share.Site))
				cost.criticalCycles += share.Cycles
				cost.Critical = shareOfPath(cost.criticalCycles, l.Report).Percent
			}
		}
	}
	return costs
}

func (c lineCosts) of(line int) *costJSON {
	if c[line] == nil {
		c[line] = &costJSON{}
	}
	return c[line]
}

// addCallers charges a profile's work to the lines that called for it.
func (c lineCosts) addCallers(p *record.Profile, source *sourceJSON) {
	if p == nil {
		return
	}
	for _, sample := range p.Samples {
		lines := source.linesOf(sample.Site)
		for _, caller := range lines[min(1, len(lines)):] {
			for pipe, busy := range sample.Busy {
				c.of(caller).CalledCycles[pipe] += busy.Cycles()
			}
		}
	}
}
