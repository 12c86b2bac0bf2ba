package machine

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

const autoSync = "auto-sync"

var raceKinds = []diag.Kind{diag.RacePipes, diag.RaceInPipe, diag.RaceCores}

// checkOrder finds the earlier accesses that nothing orders before this instruction. The compiler's auto-sync cures
// some of them, at their usual cost; the rest are races.
func (c *Core) checkOrder(in *isa.Instr) {
	if !c.checks.races && !c.autoSynced() {
		return
	}
	contested := false
	switch unordered := c.order.Unordered(in, c.accesses); {
	case unordered == 1<<isa.V && in.Pipe == isa.V && c.autoSynced():
		c.addVectorBarrier(in)
	case unordered != 0:
		races := c.order.Races(in, c.accesses)
		if c.autoSynced() && c.cure(in, races) {
			races = c.order.Races(in, c.accesses)
		}
		for i := range races {
			if races[i].Overwrites() {
				contested = true
			} else {
				c.reportRace(&races[i], races, false)
			}
		}
	}
	var store hazard.Store
	if in.Dst.Buffer != nil && in.Dst.Buffer.Space == isa.GM && c.checks.races {
		store = c.storeOf(in)
		c.findRivals(in, store, contested)
	}
	c.order.Record(in, c.accesses, store)
}

func (c *Core) addVectorBarrier(before *isa.Instr) {
	c.order.Barrier(isa.V)
	c.stream.Add(c.sync(isa.PipeBarrier, isa.V, isa.Flag{Src: isa.V}, autoSync, before.Site))
}

// autoSynced reports whether the compiler adds anything on this core. It leaves cube cores alone.
func (c *Core) autoSynced() bool { return c.AutoSync && c.ID.Kind != isa.AIC }

func (c *Core) cure(in *isa.Instr, races []hazard.Race) (cured bool) {
	vectorSide := func(p isa.Pipe) bool { return p == isa.V || p == isa.MTE2 || p == isa.MTE3 }
	for i := range races {
		switch first := races[i].First.Pipe; {
		case slices.ContainsFunc(races[:i], func(r hazard.Race) bool { return r.First.Pipe == first }):
			continue
		case first == isa.V && in.Pipe == isa.V:
			c.addVectorBarrier(in)
		case first == isa.S && vectorSide(in.Pipe), in.Pipe == isa.S && vectorSide(first):
			c.Handshake(first, in.Pipe, autoSync, in.Site)
		default:
			continue
		}
		cured = true
	}
	return cured
}

func hazardName(r *hazard.Race) string {
	switch {
	case r.Second.Mode == isa.Read:
		return "RAW"
	case r.First.Mode == isa.Read:
		return "WAR"
	}
	return "WAW"
}

// reportRace reports a race of the instruction in progress, which has all those. equal is for two stores of the same values.
func (c *Core) reportRace(r *hazard.Race, all []hazard.Race, equal bool) {
	first, second := &r.First, &r.Second
	f := diag.Finding{Kind: diag.RacePipes, Site: second.Site, Pipe: second.Pipe.String(), Instruction: second.Op.String()}
	if first.Pipe == second.Pipe {
		f.Kind = diag.RaceInPipe
	}
	c.grade(&f, r, equal)
	c.Report(f, func(f *diag.Finding) {
		bytes, before := span(second.Buffer, r.Shared), span(first.Buffer, r.Shared)
		f.Message = fmt.Sprintf("%s on %s: %s on %s %s what an earlier %s on %s %s, and nothing orders them", hazardName(r),
			bytes, second.Op, second.Pipe, verb(second.Mode), first.Op, first.Pipe, verb(first.Mode))
		if before != bytes {
			before += ", the same bytes,"
		}
		f.Related = []diag.Related{{Message: fmt.Sprintf("%s %s %s here", first.Op, verb(first.Mode), before), Site: first.Site}}
		c.adviseWithinCore(f, r, all)
		describeStores(f, r, fmt.Sprintf("%s on %s and an earlier %s on %s", second.Op, second.Pipe, first.Op, first.Pipe), bytes)
	})
}

func (c *Core) adviseWithinCore(f *diag.Finding, r *hazard.Race, all []hazard.Race) {
	first, pipe := &r.First, r.Second.Pipe
	if first.Pipe == pipe {
		f.Remedy = fmt.Sprintf("call PipeBarrier(PIPE_%s) between the two", pipe)
		if i := slices.IndexFunc(all, func(o hazard.Race) bool { return c.order.Awaited(o.First.Pipe, first) }); i >= 0 {
			f.Remedy = fmt.Sprintf("the %s flag that this line also lacks would order these too", isa.Flag{Src: all[i].First.Pipe, Dst: pipe})
		}
		return
	}
	if c.blameFlag(f, r) {
		return
	}
	f.Related = append(f.Related, c.nearMisses(first, pipe)...)
	missing := isa.Flag{Src: first.Pipe, Dst: pipe}
	f.Remedy = c.flagRemedy(missing)
	if b := r.Second.Buffer; b.Owed == missing {
		f.Remedy = fmt.Sprintf("pass %q through EnQue and DeQue between the two, or %s", b.Name, f.Remedy)
	}
}

// judgeRaceOfCores takes what the race checker's sweeps find.
func (l *Launch) judgeRaceOfCores(r hazard.Race) (reported bool) {
	if l.Values && r.Overwrites() || l.excuse(r) {
		return false
	}
	l.reportRaceOfCores(r, false)
	return true
}

func (l *Launch) reportRaceOfCores(r hazard.Race, equal bool) {
	// The finding goes to the reader, or else to the atomic store, or else to the later block.
	first, second := &r.First, &r.Second
	if first.Mode == isa.Read || first.Mode == isa.Atomic && second.Mode == isa.Write || first.Mode == second.Mode && first.Block > second.Block {
		r.First, r.Second = r.Second, r.First
	}
	f := diag.Finding{Kind: diag.RaceCores, Site: second.Site, Core: second.Core.String(), Pipe: second.Pipe.String(),
		Instruction: second.Op.String()}
	l.grade(&f, &r, equal)
	l.Log.Add(f, func(f *diag.Finding) {
		bytes, writer, other := span(second.Buffer, r.Shared), l.nameOf(first), l.nameOf(second)
		f.Related = []diag.Related{{Message: fmt.Sprintf("%s on %s writes them here", first.Op, writer), Site: first.Site}}
		switch second.Mode {
		case isa.Read:
			f.Message = fmt.Sprintf("%s reads %s, which %s writes, and nothing orders them", other, bytes, writer)
		case isa.Atomic:
			f.Message = fmt.Sprintf("%s stores atomically to %s, which %s overwrites, and nothing orders them", other, bytes, writer)
		default:
			f.Message = fmt.Sprintf("%s and %s both write %s, and whichever is later wins", writer, other, bytes)
			f.Remedy = "give each core bytes of its own, in whole blocks of 32 B if it stores with DataCopy; or make the stores atomic"
		}
		if f.Remedy == "" && f.Kind == diag.RaceCores && !l.blameSignal(f, first, second) && !l.blameSignal(f, second, first) {
			f.Remedy = l.crossRemedy(first, second)
		}
		describeStores(f, &r, writer+" and "+other, bytes)
	})
}

// inRounds reports whether the launch has more blocks than cores, so that some run after others.
func (l *Launch) inRounds() bool { return !l.Mixed && l.BlockDim > len(l.Cores) }

func (l *Launch) nameOf(p *hazard.Party) string {
	if l.inRounds() {
		return fmt.Sprint("block ", p.Block)
	}
	return p.Core.String()
}

// crossRemedy names the means that this launch has to order a write and another core's access.
func (l *Launch) crossRemedy(write, other *hazard.Party) string {
	const ownBytes = "give each block bytes of its own, or split the work into two launches"
	switch {
	case l.inRounds():
		return "with more blocks than cores nothing can order them: " + ownBytes
	case !l.Chip.CrossCoreFlags && isa.Has(l.Chip, isa.SoftwareSyncAll):
		return "call SoftSyncAll between the two"
	case !l.Chip.CrossCoreFlags:
		return "this chip cannot order its cores: " + ownBytes
	case write.Core.Kind != other.Core.Kind && write.Core.Group != other.Core.Group:
		return "call SyncAllMixed between the two"
	case write.Core.Kind == other.Core.Kind:
		return "call SyncAll between the two"
	}
	setOn := func(p isa.Pipe) string {
		if p == isa.S {
			return "any pipe"
		}
		return "PIPE_" + p.String()
	}
	return fmt.Sprintf("whichever should be first calls CrossCoreSetFlag in mode 2 afterwards (%s on %s, or %s on %s), "+
		"and the other calls CrossCoreWaitFlag before", write.Core, setOn(write.Pipe), other.Core, setOn(other.Pipe))
}
