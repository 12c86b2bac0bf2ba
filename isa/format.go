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
	if sizes := forms[in.Op.Form()].sizes(in); sizes != "" {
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
