package core

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// The ids that SyncAll takes.
const (
	syncAmongCubes = 11 + iota
	syncToCube
	syncToVectors
	syncAmongVectors
)

const syncAll = "SyncAll"

// waitState is a core's last cross-core wait and sets, for reports.
type waitState struct {
	id            int
	call          string
	setAt, waitAt [crosscore.IDs]*diag.Site
	// sets counts the kernel's own sets.
	sets [crosscore.IDs][isa.CrossGroup + 1]int
}

func (c *Core) crossState() *waitState {
	if c.waiting == nil {
		c.waiting = &waitState{}
	}
	return c.waiting
}

func (c *Core) needCrossFlags(what string, at *diag.Site) {
	if !c.Chip.CrossCoreFlags {
		f := isa.Lacks(c.Chip, what, func(other *chip.Chip) bool { return other.CrossCoreFlags })
		f.Site = at
		c.Fail(*f)
	}
}

// crossID checks an id that the kernel chose, and returns what the chip makes of it.
func (c *Core) crossID(id int, at *diag.Site) int {
	c.needCrossFlags("cross-core flags", at)
	kept := id & (crosscore.IDs - 1)
	if id != kept {
		c.Report(diag.Finding{Kind: diag.CrossFlagRange, Site: at, Remedy: "use the ids 0 to 10",
			Message: fmt.Sprintf("cross-core flag id %d is not 0 to 15, and acts as %d", id, kept)}, nil)
	}
	if kept >= syncAmongCubes && kept <= syncAmongVectors {
		c.reservedIDAt = at
		c.checkReservedIDs()
	}
	return kept
}

func (c *Core) checkReservedIDs() {
	if c.reservedIDAt != nil && c.syncAllAt != nil {
		c.Report(diag.Finding{Kind: diag.CrossFlagRange, Site: c.reservedIDAt, Remedy: "use the ids 0 to 10",
			Message: "the cross-core flag ids 11 to 14 belong to SyncAll, which this kernel calls",
			Related: []diag.Related{{Message: "SyncAll is called here", Site: c.syncAllAt}}}, nil)
	}
}

// CrossCoreSetFlag signals other cores once a pipe has finished its work so far.
func (c *Core) CrossCoreSetFlag(mode isa.CrossMode, pipe isa.Pipe, id int, at *diag.Site) {
	f := isa.Flag{Src: pipe, Mode: mode, ID: c.crossID(id, at)}
	c.validate(c.sync(isa.CrossCoreSetFlag, pipe, f, "", at))
	c.crossState().sets[f.ID][mode]++
	c.crossSet(f, "", at)
}

func (c *Core) crossSet(f isa.Flag, call string, at *diag.Site) {
	c.crossState().setAt[f.ID] = at
	c.order.CrossSet(f)
	c.stream.Add(c.sync(isa.CrossCoreSetFlag, f.Src, f, call, at), nil)
	c.count(at)
}

// CrossCoreWaitFlag parks the kernel until the timing engine has passed the wait.
func (c *Core) CrossCoreWaitFlag(id int, at *diag.Site) { c.crossWait(c.crossID(id, at), "", at) }

func (c *Core) crossWait(id int, call string, at *diag.Site) {
	w := c.crossState()
	w.id, w.call, w.waitAt[id] = id, call, at
	in := c.sync(isa.CrossCoreWaitFlag, isa.S, isa.Flag{ID: id}, call, at)
	c.stream.Add(in, nil)
	c.park()
	if !c.order.CrossWait(id) {
		f := about(in, diag.CrossFlagRange)
		f.Severity = diag.Warning
		c.Report(f, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("nothing keeps the other cores from setting flag %d more than %d times ahead of this wait",
				id, crosscore.MaxCount)
			f.Remedy = "signal back with a second flag, and let the setter wait for it"
		})
	}
	c.count(at)
}

// SyncAll is a barrier among the launch's cores of this kind or, with mixed, among all of them.
func (c *Core) SyncAll(mixed bool, at *diag.Site) {
	c.needCrossFlags("the hardware SyncAll", at)
	c.syncAllAt = at
	c.checkReservedIDs()
	c.meet(mixed && c.Mixed, at)
}

// SoftSyncAll is the barrier that polls a GM area. Its time is that of the hardware's, plus a write and a read there.
func (c *Core) SoftSyncAll(area *isa.Operand, at *diag.Site) {
	c.touched[area.Buffer.Index] = true
	in := c.sync(isa.Scalar, isa.S, isa.Flag{}, syncAll, at)
	c.stream.AddCacheMiss(in, isa.Span(area.Addr, isa.BlockBytes))
	c.meet(false, at)
	in = c.sync(isa.Scalar, isa.S, isa.Flag{}, syncAll, at)
	c.stream.AddCacheMiss(in, isa.Span(area.Addr, c.BlockDim*isa.BlockBytes))
}

func (c *Core) meet(mixed bool, at *diag.Site) {
	if c.inRounds() {
		c.Fail(diag.Finding{Kind: diag.BarrierMismatch, Site: at, Remedy: "launch no more blocks than there are cores",
			Message: fmt.Sprintf("SyncAll waits for %d blocks, but only %d cores can run at a time", c.BlockDim, len(c.Cores))})
	}
	c.PipeBarrier(isa.All, syncAll, at)
	set := func(mode isa.CrossMode, id int) { c.crossSet(isa.Flag{Src: isa.MTE3, Mode: mode, ID: id}, syncAll, at) }
	wait := func(id int) { c.crossWait(id, syncAll, at) }
	switch {
	case !mixed && c.ID.Kind == isa.AIC:
		set(isa.CrossAll, syncAmongCubes)
		wait(syncAmongCubes)
	case !mixed:
		set(isa.CrossAll, syncAmongVectors)
		wait(syncAmongVectors)
	case c.ID.Kind == isa.AIV:
		set(isa.CrossGroup, syncToCube)
		wait(syncToVectors)
	default:
		wait(syncToCube)
		set(isa.CrossAll, syncAmongCubes)
		wait(syncAmongCubes)
		set(isa.CrossGroup, syncToVectors)
	}
}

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
		if c.waiting.call == syncAll {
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
		if other.ID.Kind == c.ID.Kind || c.waiting.id == syncToCube || c.waiting.id == syncToVectors {
			missing = append(missing, other.ID)
		}
	}
	if len(missing) > 0 {
		f.Message += fmt.Sprintf("; %s ended without reaching it", coreList(missing))
	}
}

// explainWait names the cores whose set is missing. The wait has no mode, so it takes the one that the sets have.
func (c *Core) explainWait(f *diag.Finding) {
	id := c.waiting.id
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
	if c.waiting == nil {
		return 0
	}
	return c.waiting.sets[id][mode]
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

func (c *Core) waitSite() *diag.Site { return c.waiting.waitAt[c.waiting.id] }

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
		if other != nil && other.waiting != nil {
			add(other.name+" last set that flag here", other.waiting.setAt[c.waiting.id])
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
				c.Report(diag.Finding{Kind: diag.CrossFlagRange, Site: l.setterOf(id),
					Message: fmt.Sprintf("the counter of cross-core flag %d passed %d, which stops the chip", id, crosscore.MaxCount),
					Remedy:  "signal back with a second flag, and let the setter wait for it"}, nil)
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

// checkRoundsComplete reports sets that raised no counter, because another core on the same side made fewer.
func (c *Core) checkRoundsComplete(id int) {
	for mode := range isa.CrossGroup + 1 {
		own := c.setsOf(id, mode)
		if own == 0 {
			continue
		}
		if behind, sets := c.slowest(id, mode, true); sets < own {
			c.Report(diag.Finding{Kind: diag.FlagUnpaired, Site: c.waiting.setAt[id],
				Message: fmt.Sprintf("%s set cross-core flag %d %s and %s %s, so a set is left over when the kernel ends",
					c.name, id, times(own), coreList(behind), times(sets)),
				Remedy: "make the same sets on every core that the mode joins"}, nil)
		}
	}
}

func (l *Launch) setterOf(id int) *diag.Site {
	for _, c := range l.running {
		if c.waiting != nil && c.waiting.setAt[id] != nil {
			return c.waiting.setAt[id]
		}
	}
	return nil
}
