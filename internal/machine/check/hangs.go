package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// reportHangs explains why some cores wait for ever, and reports whether any do.
func (l *launchCross) reportHangs(stats *pipeline.Stats) bool {
	var hung, ended []*Cross
	waiters := map[string][]isa.Core{}
	for i, c := range l.cores {
		if !stats.Cores[i].Hung {
			ended = append(ended, c)
			continue
		}
		hung = append(hung, c)
		waiters[c.waitSite().String()] = append(waiters[c.waitSite().String()], c.id)
	}
	for _, c := range hung {
		if c.servesAny(hung) {
			continue // that core's wait is the cause
		}
		f := diag.Finding{Kind: diag.Deadlock, Site: c.waitSite(), Pipe: isa.S.String(), Instruction: isa.CrossCoreWaitFlag.String()}
		if c.past.call == SyncAll {
			f.Kind, f.Instruction = diag.BarrierMismatch, SyncAll
		}
		c.Report(f, func(f *diag.Finding) {
			switch {
			case f.Kind == diag.BarrierMismatch:
				c.explainBarrier(f, ended)
			case crosscore.IsMessage(c.past.id):
				c.explainMessage(f)
			default:
				c.explainWait(f)
			}
			f.Message = coreList(waiters[f.Site.String()]) + " will wait for ever " + f.Message
			f.Related = l.otherParties(c, hung, waiters)
			for _, other := range hung {
				if other != c {
					f.Parties = append(f.Parties, diag.Party{Core: other.name, Pipe: f.Pipe, Site: other.waitSite(),
						Instruction: cmp.Or(other.past.call, isa.CrossCoreWaitFlag.String())})
				}
			}
		})
	}
	return len(hung) > 0
}

// servesAny reports whether c waits for a request, which one of those cores could send but for a wait of the kernel's.
func (c *Cross) servesAny(hung []*Cross) bool {
	return c.id.Kind == isa.AIC && crosscore.IsMessage(c.past.id) && slices.ContainsFunc(hung, func(other *Cross) bool {
		return other.id.Group == c.id.Group && !crosscore.IsMessage(other.past.id)
	})
}

func (c *Cross) explainMessage(f *diag.Finding) {
	f.Instruction = c.past.call
	if c.id.Kind == isa.AIC {
		f.Message = fmt.Sprintf("for a vector core to call %s, or to say that it is done", c.past.call)
		f.Remedy = "let every vector core pass REGIST_MATMUL_OBJ, those with no work too"
		return
	}
	f.Message = fmt.Sprintf("for the cube core to answer %s", c.past.call)
	f.Remedy = "let the cube core reach REGIST_MATMUL_OBJ, and wait for no other core between the tiles of an Iterate"
}

func (c *Cross) explainBarrier(f *diag.Finding, ended []*Cross) {
	f.Message, f.Remedy = "in SyncAll", "let every core make the same SyncAll calls, those with no work too"
	var missing []isa.Core
	for _, other := range ended {
		if c.past.among > 0 && !c.Mixed && other.id.Index >= c.past.among {
			continue
		}
		if other.id.Kind == c.id.Kind || c.past.id == crosscore.SyncToCube || c.past.id == crosscore.SyncToVectors {
			missing = append(missing, other.id)
		}
	}
	if len(missing) > 0 {
		f.Message += fmt.Sprintf("; %s ended without reaching it", coreList(missing))
	}
}

// explainWait names the cores whose set is missing. The wait has no mode, so it takes the one that the sets have.
func (c *Cross) explainWait(f *diag.Finding) {
	id := c.past.id
	for mode := range isa.CrossGroup + 1 {
		if !slices.ContainsFunc(c.launch.cores, func(o *Cross) bool { return o.setsOf(id, mode) > 0 }) {
			continue
		}
		if behind, sets := c.slowest(id, mode, mode != isa.CrossGroup); len(behind) > 0 {
			f.Message = fmt.Sprintf("for cross-core flag %d, which %s set %s", id, coreList(behind), times(sets))
			f.Remedy = fmt.Sprintf("call CrossCoreSetFlag(%d, pipe, %d) on %s once for each wait, and before waiting in turn",
				mode, id, coreList(behind))
			return
		}
	}
	f.Message = fmt.Sprintf("for cross-core flag %d, which no core has set for it", id)
	f.Remedy = fmt.Sprintf("call CrossCoreSetFlag(mode, pipe, %d) on every core of the other side, before it waits in turn", id)
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprint(n, " times")
}

func (c *Cross) setsOf(id int, mode isa.CrossMode) int {
	if c.past == nil {
		return 0
	}
	return c.past.sets[id][mode]
}

// slowest gives the cores that have set a flag least often, among those that the mode joins on c's side or on the other.
func (c *Cross) slowest(id int, mode isa.CrossMode, ownSide bool) (cores []isa.Core, sets int) {
	for _, other := range c.launch.cores {
		if (other.id.Kind == c.id.Kind) != ownSide || mode != isa.CrossAll && other.id.Group != c.id.Group {
			continue
		}
		if n := other.setsOf(id, mode); cores == nil || n < sets {
			cores, sets = []isa.Core{other.id}, n
		} else if n == sets {
			cores = append(cores, other.id)
		}
	}
	return cores, sets
}

func (c *Cross) waitSite() *diag.Site { return c.past.waitAt[c.past.id] }

func (l *launchCross) otherParties(c *Cross, hung []*Cross, waiters map[string][]isa.Core) (related []diag.Related) {
	add := func(message string, at *diag.Site) {
		seen := func(r diag.Related) bool { return r.Site.String() == at.String() }
		if at != nil && at.String() != c.waitSite().String() && !slices.ContainsFunc(related, seen) {
			related = append(related, diag.Related{Message: message, Site: at})
		}
	}
	for _, other := range hung {
		add(coreList(waiters[other.waitSite().String()])+" will wait here", other.waitSite())
	}
	for _, other := range l.cores {
		if other != nil && other.past != nil {
			add(other.name+" last set that flag here", other.past.setAt[c.past.id])
		}
	}
	return related
}

// checkCounters reports the counters that overflowed, or were left above zero.
func (l *launchCross) checkCounters(stats *pipeline.Stats) {
	for i, c := range l.cores {
		for id := range crosscore.IDs {
			overflowed, left := stats.Cores[i].Overflowed>>id&1 == 1, l.hazards.Unconsumed(i, id)
			if overflowed {
				c.reportOverflow(id, stats.Cores[i].HighestCount[id])
			} else if left > 0 {
				c.Report(diag.Finding{Kind: diag.FlagUnpaired, Site: l.setterOf(id),
					Message: fmt.Sprintf("cross-core flag %d of %s still counts %d when the kernel ends", id, c.name, left),
					Remedy:  "give every set a CrossCoreWaitFlag"}, nil)
			} else if !l.InRounds() {
				c.checkRoundsComplete(id)
			}
		}
	}
}

func (c *Cross) reportOverflow(id, count int) {
	f := diag.Finding{Kind: diag.CrossFlagRange, Site: c.launch.setterOf(id), Remedy: "signal back with a second flag, and let the setter wait for it",
		Message: fmt.Sprintf("%s's counter of cross-core flag %d passed %d, which stops the chip: it reached %d", c.name, id, crosscore.MaxCount, count)}
	if at := c.history().waitAt[id]; at != nil {
		f.Related = []diag.Related{{Message: c.name + " waits here, and falls behind", Site: at}}
	} else {
		f.Message += ", since that core never waits for it"
		f.Remedy = "give every set a CrossCoreWaitFlag on each core that it reaches"
	}
	c.Report(f, nil)
}

// checkRoundsComplete reports sets that raised no counter, because another core on the same side made fewer.
func (c *Cross) checkRoundsComplete(id int) {
	for mode := range isa.CrossGroup + 1 {
		own := c.setsOf(id, mode)
		if own == 0 {
			continue
		}
		if behind, sets := c.slowest(id, mode, true); sets < own {
			c.Report(diag.Finding{Kind: diag.FlagUnpaired, Site: c.past.setAt[id],
				Message: fmt.Sprintf("%s set cross-core flag %d %s and %s %s, so a set is left over when the kernel ends",
					c.name, id, times(own), coreList(behind), times(sets)),
				Remedy: "make the same sets on every core that the mode joins"}, nil)
		}
	}
}

func (l *launchCross) setterOf(id int) *diag.Site {
	for _, c := range l.cores {
		if c.past != nil && c.past.setAt[id] != nil {
			return c.past.setAt[id]
		}
	}
	return nil
}
