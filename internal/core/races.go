package core

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

const autoSync = "auto-sync"

// checkOrder finds the earlier accesses that nothing orders before this instruction. The compiler's auto-sync cures
// some of them, at their usual cost; the rest are races.
func (c *Core) checkOrder(in *isa.Instr) {
	if !c.checks.races && !c.autoSynced() {
		return
	}
	switch unordered := c.order.Unordered(in, c.accesses); {
	case unordered == 1<<isa.V && in.Pipe == isa.V && c.autoSynced():
		c.addVectorBarrier(in)
	case unordered != 0:
		races := c.order.Races(in, c.accesses)
		if c.autoSynced() && c.cure(in, races) {
			races = c.order.Races(in, c.accesses)
		}
		for i := range races {
			c.reportRace(in, &races[i], races)
		}
	}
	c.order.Record(in, c.accesses)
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

func (c *Core) reportRace(in *isa.Instr, r *hazard.Race, all []hazard.Race) {
	first, kind := &r.First, diag.RacePipes
	if first.Pipe == in.Pipe {
		kind = diag.RaceInPipe
	}
	c.Report(about(in, kind), func(f *diag.Finding) {
		bytes, before := span(r.Second.Buffer, r.Shared), span(first.Buffer, r.Shared)
		f.Message = fmt.Sprintf("%s on %s: %s on %s %s what an earlier %s on %s %s, and nothing orders them", hazardName(r),
			bytes, in.Op, in.Pipe, verb(r.Second.Mode), first.Op, first.Pipe, verb(first.Mode))
		if before != bytes {
			before += ", the same bytes,"
		}
		f.Related = []diag.Related{{Message: fmt.Sprintf("%s %s %s here", first.Op, verb(first.Mode), before), Site: first.Site}}
		if kind == diag.RaceInPipe {
			f.Remedy = fmt.Sprintf("call PipeBarrier(PIPE_%s) between the two", in.Pipe)
			if i := slices.IndexFunc(all, func(o hazard.Race) bool { return c.order.Awaited(o.First.Pipe, first) }); i >= 0 {
				f.Remedy = fmt.Sprintf("the %s flag that this line also lacks would order these too",
					isa.Flag{Src: all[i].First.Pipe, Dst: in.Pipe})
			}
			return
		}
		f.Related = append(f.Related, c.nearMisses(first, in.Pipe)...)
		missing := isa.Flag{Src: first.Pipe, Dst: in.Pipe}
		f.Remedy = c.flagRemedy(missing)
		if b := r.Second.Buffer; b.Owed == missing {
			f.Remedy = fmt.Sprintf("pass %q through EnQue and DeQue between the two, or %s", b.Name, f.Remedy)
		}
	})
}

// nearMisses are the lines that an author may have taken to order an access before the work of another pipe.
func (c *Core) nearMisses(first *hazard.Party, second isa.Pipe) (related []diag.Related) {
	if b := c.flags.barriers[first.Pipe]; b.epoch >= first.Epoch {
		related = append(related, diag.Related{Site: b.at, Message: fmt.Sprintf("this barrier orders only %s", first.Pipe)})
	}
	if at := c.flags.orderedAt[first.Pipe][second]; at != nil {
		related = append(related, diag.Related{Site: at,
			Message: fmt.Sprintf("%s last waited for %s here, but only for the work before that %s", second, first.Pipe, first.Op)})
	}
	return related
}

func (c *Core) flagRemedy(f isa.Flag) string {
	if set := (isa.Instr{Op: isa.SetFlag, Flag: f}); set.Validate(c.Chip, c.ID.Kind) != nil {
		return fmt.Sprintf("call PipeBarrier(PIPE_ALL) between the two, since this core has no %s flag", f)
	}
	return fmt.Sprintf("set and wait %s between the two, as SetWaitFlag(%s) does", f, f)
}

func (l *Launch) reportRaceOfCores(r hazard.Race) {
	// The finding goes to the reader, or else to the atomic store.
	first, second := &r.First, &r.Second
	if first.Mode == isa.Read || second.Mode == isa.Write && (first.Mode == isa.Atomic || first.Block > second.Block) {
		first, second = second, first
	}
	f := diag.Finding{Kind: diag.RaceCores, Site: second.Site, Core: second.Core.String(), Pipe: second.Pipe.String(),
		Instruction: second.Op.String()}
	l.Log.Add(f, func(f *diag.Finding) {
		bytes, writer, other := span(second.Buffer, r.Shared), l.nameOf(first), l.nameOf(second)
		switch second.Mode {
		case isa.Read:
			f.Message = fmt.Sprintf("%s reads %s, which %s writes, and nothing orders them", other, bytes, writer)
			f.Remedy = l.crossRemedy(first, second)
		case isa.Atomic:
			f.Message = fmt.Sprintf("%s stores atomically to %s, which %s overwrites, and nothing orders them", other, bytes, writer)
			f.Remedy = l.crossRemedy(first, second)
		default:
			f.Message = fmt.Sprintf("%s and %s both write %s, and whichever is later wins", writer, other, bytes)
			f.Remedy = "give each core bytes of its own, in whole blocks of 32 B if it stores with DataCopy; or make the stores atomic"
		}
		f.Related = []diag.Related{{Message: fmt.Sprintf("%s on %s writes them here", first.Op, writer), Site: first.Site}}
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
