package pipeline

import "github.com/aicoresim/aicoresim/isa"

// A Plan is the part of an instruction's time that follows from the instruction alone. It serves again, on any core
// of the launch, for one that differs only in its scalar, or in a GM address by whole blocks.
type Plan struct {
	issue Time
	work  Work
	// global picks between cost and transfer, whose address counts from the operand's.
	global, vector bool
	cost           localCost
	transfer       transfer
}

// Plan fills in the plan of a valid instruction, from its footprint.
func (s *Stream) Plan(p *Plan, in *isa.Instr, footprint []isa.Access) {
	form := in.Op.Form()
	p.issue, p.work = s.model.issueTime(in), Work{}
	p.global, p.vector = inGM(&in.Src0) || inGM(&in.Dst), in.Pipe == isa.V && form != isa.FormRegister
	switch {
	case in.Pipe == isa.S:
	case p.global:
		s.model.describe(&p.transfer, in, footprint)
		p.transfer.region.Addr -= gmOperand(in).Addr
	default:
		p.cost = s.model.localCost(in, &p.work)
	}
}

func inGM(o *isa.Operand) bool { return o.Buffer != nil && o.Buffer.Space == isa.GM }

func gmOperand(in *isa.Instr) *isa.Operand {
	if in.Dst.Buffer.Space == isa.GM {
		return &in.Dst
	}
	return &in.Src0
}
