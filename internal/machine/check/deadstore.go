package check

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// deadStores finds bytes on the chip that are overwritten before anything reads them.
type deadStores struct{ trail }

func (c *deadStores) check(in *Step) {
	for _, a := range in.Accesses {
		switch {
		case a.Buffer.Space == isa.GM:
		case a.Mode == isa.Read:
			c.planeOf(a.Buffer).Clear(a.Region)
		default:
			if run, n, ok := firstRun(c.planeOf(a.Buffer), a.Region); ok {
				c.Report(diag.Finding{Kind: diag.DeadStore, Site: c.tracker.origin(n).at}, func(f *diag.Finding) {
					f.Message = fmt.Sprintf("%s, written here, is overwritten before anything reads it", span(a.Buffer, run))
					f.Related = []diag.Related{{Message: "overwritten here", Site: in.Site}}
					f.Remedy = "drop the first write, or read it in time"
				})
			}
			c.mark(a.Buffer.Space, a.Region, c.tracker.number(in, a.Buffer, a.Region))
		}
	}
}
