package machine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// reportHangs explains why some cores wait for ever, and reports whether any do.
func (l *Launch) reportHangs(stats *pipeline.Stats) bool {
	var hung, ended []*Core
	waiters := map[string][]isa.Core{}
	for i, c := range l.running {
		if !stats.Cores[i].Hung {
			ended = append(ended, c)
			continue
		}
		hung = append(hung, c)
		waiters[c.waitSite().String()] = append(waiters[c.waitSite().String()], c.ID)
	}
	for _, c := range hung {
		f := diag.Finding{Kind: diag.Deadlock, Site: c.waitSite(), Pipe: isa.S.String(), Instruction: isa.CrossCoreWaitFlag.String()}
		if c.cross.call == syncAll {
			f.Kind, f.Instruction = diag.BarrierMismatch, syncAll
		}
		c.Report(f, func(f *diag.Finding) {
			if f.Kind == diag.BarrierMismatch {
				c.explainBarrier(f, ended)
			} else {
				c.explainWait(f)
			}
			f.Message = coreList(waiters[f.Site.String()]) + " will wait for ever " + f.Message
			f.Related = l.otherParties(c, hung, waiters)
		})
	}
	return len(hung) > 0
}

func (c *Core) explainBarrier(f *diag.Finding, ended []*Core) {
	f.Message, f.Remedy = "in SyncAll", "let every core make the same SyncAll calls, those with no work too"
	var missing []isa.Core
	for _, other := range ended {
		if other.ID.Kind == c.ID.Kind || c.cross.id == syncToCube || c.cross.id == syncToVectors {
			missing = append(missing, other.ID)
		}
	}
	if len(missing) > 0 {
		f.Message += fmt.Sprintf("; %s ended without reaching it", coreList(missing))
	}
}

// explainWait names the cores whose set is missing. The wait has no mode, so it takes the one that the sets have.
func (c *Core) explainWait(f *diag.Finding) {
	id := c.cross.id
	for mode := range isa.CrossGroup + 1 {
		if !slices.ContainsFunc(c.running, func(o *Core) bool { return o.setsOf(id, mode) > 0 }) {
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

func (c *Core) setsOf(id int, mode isa.CrossMode) int {
	if c.cross == nil {
		return 0
	}
	return c.cross.sets[id][mode]
}

// slowest gives the cores that have set a flag least often, among those that the mode joins on c's side or on the other.
func (c *Core) slowest(id int, mode isa.CrossMode, ownSide bool) (cores []isa.Core, sets int) {
	for _, other := range c.running {
		if (other.ID.Kind == c.ID.Kind) != ownSide || mode != isa.CrossAll && other.ID.Group != c.ID.Group {
			continue
		}
		if n := other.setsOf(id, mode); cores == nil || n < sets {
			cores, sets = []isa.Core{other.ID}, n
		} else if n == sets {
			cores = append(cores, other.ID)
		}
	}
	return cores, sets
}

func (c *Core) waitSite() *diag.Site { return c.cross.waitAt[c.cross.id] }

func (l *Launch) otherParties(c *Core, hung []*Core, waiters map[string][]isa.Core) (related []diag.Related) {
	add := func(message string, at *diag.Site) {
		seen := func(r diag.Related) bool { return r.Site.String() == at.String() }
		if at != nil && at.String() != c.waitSite().String() && !slices.ContainsFunc(related, seen) {
			related = append(related, diag.Related{Message: message, Site: at})
		}
	}
	for _, other := range hung {
		add(coreList(waiters[other.waitSite().String()])+" will wait here", other.waitSite())
	}
	for _, other := range l.running {
		if other != nil && other.cross != nil {
			add(other.name+" last set that flag here", other.cross.setAt[c.cross.id])
		}
	}
	return related
}

// coreList names cores in runs, as in "aic0, aiv0-4".
func coreList(cores []isa.Core) string {
	slices.SortFunc(cores, func(a, b isa.Core) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), a.Index-b.Index) })
	var runs []string
	for i := 0; i < len(cores); i++ {
		first := cores[i]
		for i+1 < len(cores) && cores[i+1].Kind == first.Kind && cores[i+1].Index == cores[i].Index+1 {
			i++
		}
		if runs = append(runs, first.String()); cores[i] != first {
			runs[len(runs)-1] += fmt.Sprint("-", cores[i].Index)
		}
	}
	return strings.Join(runs, ", ")
}

// checkCrossFlags reports the counters that overflowed, or were left above zero.
func (l *Launch) checkCrossFlags(stats *pipeline.Stats) {
	for i, c := range l.running {
		for id := range crosscore.IDs {
			overflowed, left := stats.Cores[i].Overflowed>>id&1 == 1, l.hazards.Unconsumed(i, id)
			if overflowed {
				c.reportOverflow(id, stats.Cores[i].HighestCount[id])
			} else if left > 0 {
				c.Report(diag.Finding{Kind: diag.FlagUnpaired, Site: l.setterOf(id),
					Message: fmt.Sprintf("cross-core flag %d of %s still counts %d when the kernel ends", id, c.name, left),
					Remedy:  "give every set a CrossCoreWaitFlag"}, nil)
			} else if !l.inRounds() {
				c.checkRoundsComplete(id)
			}
		}
	}
}

func (c *Core) reportOverflow(id, count int) {
	f := diag.Finding{Kind: diag.CrossFlagRange, Site: c.setterOf(id), Remedy: "signal back with a second flag, and let the setter wait for it",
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
func (c *Core) checkRoundsComplete(id int) {
	for mode := range isa.CrossGroup + 1 {
		own := c.setsOf(id, mode)
		if own == 0 {
			continue
		}
		if behind, sets := c.slowest(id, mode, true); sets < own {
			c.Report(diag.Finding{Kind: diag.FlagUnpaired, Site: c.cross.setAt[id],
				Message: fmt.Sprintf("%s set cross-core flag %d %s and %s %s, so a set is left over when the kernel ends",
					c.name, id, times(own), coreList(behind), times(sets)),
				Remedy: "make the same sets on every core that the mode joins"}, nil)
		}
	}
}

func (l *Launch) setterOf(id int) *diag.Site {
	for _, c := range l.running {
		if c.cross != nil && c.cross.setAt[id] != nil {
			return c.cross.setAt[id]
		}
	}
	return nil
}
