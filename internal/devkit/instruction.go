package devkit

import (
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
)

// Begin starts an instruction on the core of dst. A source that it lacks is the zero View. The caller fills in the
// parameters of its form and calls [Core.Exec], with no other instruction in between: a core has one in progress.
func Begin(op isa.Op, dst, src0, src1 View) *isa.Instr {
	in := dst.core.begin(op)
	dst.put(&in.Dst)
	src0.put(&in.Src0)
	src1.put(&in.Src1)
	return in
}

// begin starts an instruction that has no operands yet.
func (k *Core) begin(op isa.Op) *isa.Instr {
	if k == nil {
		panic("the tensor that " + op.String() + " works on was never assigned")
	}
	k.instr = isa.Instr{}
	k.instr.Op = op
	k.instr.Site = k.Here()
	k.machine.Doubt = machine.Doubt{}
	return &k.instr
}

// Exec executes the instruction in progress.
func (k *Core) Exec() { k.machine.Exec(&k.instr) }
