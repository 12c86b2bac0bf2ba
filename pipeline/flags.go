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
func (s *Stream) AddSet(p *FlagPlan, call string, at *diag.Site) {
	if s.tracer != nil {
		s.keepFlag(isa.SetFlag, p.set.pipe(), p, call, at)
	}
	if p.overlap != nil {
		p.overlap.set(p.id)
	}
	s.work.Instructions++
	s.add(p.set, s.model.issue, 0)
}

// AddWait is [Stream.AddSet] for a WaitFlag.
func (s *Stream) AddWait(p *FlagPlan, call string, at *diag.Site) {
	if s.tracer != nil {
		s.keepFlag(isa.WaitFlag, p.wait.pipe(), p, call, at)
	}
	if p.overlap != nil {
		p.overlap.wait(p.id)
	}
	s.work.Instructions++
	s.add(p.wait, s.model.issue, 0)
}

func (s *Stream) keepFlag(op isa.Op, pipe isa.Pipe, p *FlagPlan, call string, at *diag.Site) {
	f := isa.Flag{Src: p.set.pipe(), Dst: p.wait.pipe(), ID: p.id}
	s.tracer.keep(pipe, &isa.Instr{Op: op, Pipe: pipe, Site: at, Call: call, Flag: f})
}
