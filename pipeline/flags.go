package pipeline

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// A FlagPlan is a [Plan] for the sets and waits of one flag, on the stream that made it.
type FlagPlan struct {
	set, wait class
	// overlap, if not nil, follows the flag.
	overlap *overlap
	id      int
}

// PlanFlag makes the plan of a valid flag between two pipes.
func (s *Stream) PlanFlag(src, dst isa.Pipe, id int) FlagPlan {
	slot := flagSlot(src, dst, 2*id)
	p := FlagPlan{set: classOf(set, src, slot), wait: classOf(wait, dst, slot), id: id}
	switch {
	case src == isa.MTE2 && dst == isa.MTE1:
		p.overlap = &s.l1Writes
	case src == isa.V && dst == isa.MTE2:
		p.overlap = &s.ubWrites
	}
	return p
}

// AddFlag is a faster [Stream.Add], for a SetFlag or a WaitFlag, which most instructions are.
func (s *Stream) AddFlag(op isa.Op, src, dst isa.Pipe, id int, call string, at *diag.Site) {
	if p := s.PlanFlag(src, dst, id); op == isa.SetFlag {
		s.AddSet(&p, call, at)
	} else {
		s.AddWait(&p, call, at)
	}
}

// AddSet is faster still, for a SetFlag whose plan is known.
func (s *Stream) AddSet(p *FlagPlan, call string, at *diag.Site) { s.addFlag(p.set, p, call, at) }

// AddWait is [Stream.AddSet] for a WaitFlag.
func (s *Stream) AddWait(p *FlagPlan, call string, at *diag.Site) { s.addFlag(p.wait, p, call, at) }

func (s *Stream) addFlag(c class, p *FlagPlan, call string, at *diag.Site) {
	if s.tracer != nil {
		s.keepFlag(c, p, call, at)
	}
	if p.overlap != nil {
		p.overlap.flag(c.kind(), p.id)
	}
	s.work.Instructions++
	s.add(c, s.model.issue, 0)
}

func (s *Stream) keepFlag(c class, p *FlagPlan, call string, at *diag.Site) {
	in := isa.Instr{Op: isa.SetFlag, Pipe: c.pipe(), Site: at, Call: call, Flag: isa.Flag{Src: p.set.pipe(), Dst: p.wait.pipe(), ID: p.id}}
	if c.kind() == wait {
		in.Op = isa.WaitFlag
	}
	s.tracer.keep(in.Pipe, &in)
}
