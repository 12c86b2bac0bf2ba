package isa

import (
	"fmt"
	"strings"
)

// Name is the instruction's label in a trace, such as "Add" or "WaitFlag MTE2_V".
func (in *Instr) Name() string {
	switch in.Op {
	case SetFlag, WaitFlag:
		return fmt.Sprint(in.Op, " ", in.Flag)
	case PipeBarrier:
		return fmt.Sprint(in.Op, " ", in.Flag.Src)
	case QueueCall:
		return in.Call
	}
	return in.Op.String()
}

// String names the operand's buffer and the byte offset within it.
func (o Operand) String() string {
	if o.Addr == o.Buffer.Addr {
		return o.Buffer.Name
	}
	return fmt.Sprintf("%s+%d", o.Buffer.Name, o.Addr-o.Buffer.Addr)
}

// Detail gives the operands and sizes in one line.
func (in *Instr) Detail() string {
	var parts []string
	for i, o := range []Operand{in.Dst, in.Src0, in.Src1, in.Src2} {
		if o.Buffer != nil {
			role := [...]string{"dst", "src0", "src1", "src2"}[i]
			parts = append(parts, fmt.Sprintf("%s=%s (%s %s)", role, o, o.Buffer.Space, o.Type))
		}
	}
	if sizes := in.sizes(); sizes != "" {
		parts = append(parts, sizes)
	}
	if in.Atomic != AtomicNone {
		parts = append(parts, "atomic "+in.Atomic.String())
	}
	if in.Call != "" && in.Op != QueueCall {
		parts = append(parts, "from "+in.Call)
	}
	return strings.Join(parts, ", ")
}

func (in *Instr) sizes() string {
	switch in.Op.Form() {
	case FormCopy:
		b := in.Bursts()
		return fmt.Sprintf("%d x %d B", b.Count, b.SrcBytes)
	case FormND2NZ:
		return fmt.Sprintf("%d x %d x %d", in.Nd2Nz.NdNum, in.Nd2Nz.NValue, in.Nd2Nz.DValue)
	case FormLoad:
		return fmt.Sprintf("%d fractals", in.Load.RepeatTimes*in.LoadFractals())
	case FormMmad:
		return fmt.Sprintf("m=%d n=%d k=%d", in.Mmad.M, in.Mmad.N, in.Mmad.K)
	case FormFixpipe:
		return fmt.Sprintf("%d x %d", in.Fixpipe.MSize, in.Fixpipe.NSize)
	case FormBrcb, FormTranspose:
		return fmt.Sprintf("repeat=%d", in.Repeat)
	case FormSync:
		if in.Op == PipeBarrier {
			return ""
		}
		return fmt.Sprintf("id=%d", in.Flag.ID)
	case FormRegister, FormValue, FormScalar:
		return ""
	}
	switch m := in.Mask; m.Form {
	case MaskCounter:
		return fmt.Sprintf("count=%d", m.Count)
	case MaskBitwise:
		return fmt.Sprintf("mask=%#x,%#x repeat=%d", m.Bits[0], m.Bits[1], in.Repeat)
	default:
		return fmt.Sprintf("mask=%d repeat=%d", m.Count, in.Repeat)
	}
}
