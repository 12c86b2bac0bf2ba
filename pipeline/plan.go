package pipeline

import "github.com/aicoresim/aicoresim/isa"

// A Plan is the part of an instruction's time that follows from the instruction alone. It serves again, on any core
// of the launch, for one that differs only in its scalar, or in a GM address by whole blocks.
type Plan struct {
	issue [2]Time
	work  Work
	// An instruction that reaches GM has a shape, and any other a cost.
	shape *shape
	// offset is from the address of the operand in GM to the first burst.
	offset int
	cost   localCost
	// vector is for those of the vector unit, but for its registers.
	vector bool
}

// Plan fills in the plan of a valid instruction, from its footprint.
func (s *Stream) Plan(p *Plan, in *isa.Instr, footprint []isa.Access) {
	*p = Plan{issue: s.model.issueTimes(in), vector: in.Pipe == isa.V && in.Op.Form() != isa.FormRegister}
	switch {
	case in.Pipe == isa.S:
	case inGM(&in.Src0) || inGM(&in.Dst):
		bursts := regionIn(gmOperand(in).Buffer, footprint)
		p.shape, p.offset = s.model.shapeOf(in, bursts), bursts.Addr-gmOperand(in).Addr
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
