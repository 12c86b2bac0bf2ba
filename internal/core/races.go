package core

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

const autoSync = "auto-sync"

// checkOrder finds the earlier accesses that nothing orders before this instruction. The compiler's auto-sync cures
// some of them, at their usual cost; the rest are races.
func (c *Core) checkOrder(in *isa.Instr) {
	if !c.checks.races && !c.AutoSync {
		return
	}
	races := c.order.Races(in, c.accesses)
	if len(races) > 0 && c.AutoSync && c.cure(in, races) {
		races = c.order.Races(in, c.accesses)
	}
	for i := range races {
		c.reportRace(in, &races[i])
	}
	c.order.Record(in, c.accesses)
}

func (c *Core) cure(in *isa.Instr, races []hazard.Race) (cured bool) {
	vectorSide := func(p isa.Pipe) bool { return p == isa.V || p == isa.MTE2 || p == isa.MTE3 }
	for i := range races {
		switch first := races[i].First.Pipe; {
		case first == isa.V && in.Pipe == isa.V:
			c.order.Barrier(isa.V)
			c.stream.Add(c.sync(isa.PipeBarrier, isa.V, isa.Flag{Src: isa.V}, autoSync, in.Site), nil)
		case c.ID.Kind != isa.AIC && (first == isa.S && vectorSide(in.Pipe) || in.Pipe == isa.S && vectorSide(first)):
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

func (c *Core) reportRace(in *isa.Instr, r *hazard.Race) {
	first, kind := &r.First, diag.RacePipes
	if first.Pipe == in.Pipe {
		kind = diag.RaceInPipe
	}
	c.Report(about(in, kind), func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s on %s: %s on %s %s what %s on %s %s, and nothing orders them", hazardName(r),
			span(r.Second.Buffer, r.Shared), in.Op, in.Pipe, verb(r.Second.Mode), first.Op, first.Pipe, verb(first.Mode))
		f.Related = []diag.Related{{Message: fmt.Sprintf("%s %s %s here", first.Op, verb(first.Mode), span(first.Buffer, r.Shared)), Site: first.Site}}
		if kind == diag.RaceInPipe {
			f.Remedy = fmt.Sprintf("call PipeBarrier(PIPE_%s) between the two", in.Pipe)
			return
		}
		if at := c.flags.orderedAt[first.Pipe][in.Pipe]; at != nil {
			f.Related = append(f.Related, diag.Related{Site: at,
				Message: fmt.Sprintf("%s last waited for %s here, for work that came before that", in.Pipe, first.Pipe)})
		}
		f.Remedy = fmt.Sprintf("set and wait %s between the two; a barrier on one pipe orders only that pipe",
			isa.Flag{Src: first.Pipe, Dst: in.Pipe})
	})
}

func (l *Launch) reportRaceOfCores(r hazard.Race) {
	first, second := &r.First, &r.Second
	if second.Mode != isa.Read && first.Mode == isa.Read {
		first, second = second, first
	}
	name := func(p *hazard.Party) string {
		if l.Mixed || l.BlockDim <= len(l.Cores) {
			return p.Core.String()
		}
		return fmt.Sprint("block ", p.Block)
	}
	f := diag.Finding{Kind: diag.RaceCores, Site: second.Site, Core: second.Core.String(), Pipe: second.Pipe.String(),
		Instruction: second.Op.String()}
	l.Log.Add(f, func(f *diag.Finding) {
		bytes := span(second.Buffer, r.Shared)
		f.Message = fmt.Sprintf("%s reads %s, which %s writes, and nothing orders them", name(second), bytes, name(first))
		f.Remedy = fmt.Sprintf("put a SyncAll between the two, or a cross-core flag that is set on PIPE_%s after the write; "+
			"before the bytes are written again, signal back", first.Pipe)
		if second.Mode != isa.Read {
			f.Message = fmt.Sprintf("%s and %s both write %s, and whichever is later wins", name(first), name(second), bytes)
			f.Remedy = "give each core bytes of its own, in whole blocks of 32 B if it stores with DataCopy; or make the stores atomic"
		}
		f.Related = []diag.Related{{Message: fmt.Sprintf("%s on %s writes them here", first.Op, name(first)), Site: first.Site}}
	})
}
