package isa

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
)

// syncForm orders the work of pipes, and of cores.
type syncForm struct{}

// The instructions of [FormSync].
const (
	SetFlag = Op(FormSync)*opsPerForm + iota
	WaitFlag
	PipeBarrier
	CrossCoreSetFlag
	CrossCoreWaitFlag
)

func (syncForm) rows() []row {
	return []row{
		{op: SetFlag, name: "SetFlag", effect: "signals once its pipe's earlier work is done"},
		{op: WaitFlag, name: "WaitFlag", effect: "holds its pipe until the signal"},
		{op: PipeBarrier, name: "PipeBarrier", effect: "holds a pipe until its earlier work is done"},
		{op: CrossCoreSetFlag, name: "CrossCoreSetFlag", effect: "signals other cores"},
		{op: CrossCoreWaitFlag, name: "CrossCoreWaitFlag", effect: "stops issue until other cores signal"},
	}
}

// CrossMode says which cores a cross-core flag joins.
type CrossMode uint8

// The modes, numbered as in Ascend C.
const (
	CrossAll     CrossMode = iota // all cube cores, or all vector cores, among themselves
	CrossVectors                  // the two vector cores of a group
	CrossGroup                    // a cube core to its two vector cores, or both of them to it
)

// A Flag is the operand of a set, a wait or a barrier. Barriers and cross-core sets name their pipe in Src.
type Flag struct {
	Src, Dst Pipe
	Mode     CrossMode
	// Unit marks the hardware's own flag between an Mmad and a Fixpipe that have a UnitFlag.
	Unit bool
	// Among, unless it is 0, narrows [CrossAll] to so many cores of the kind, from the first.
	Among uint8
	ID    int
}

// String gives the event's name, such as "MTE2_V".
func (f Flag) String() string { return f.Src.String() + "_" + f.Dst.String() }

func (syncForm) validate(v validator) *diag.Finding {
	in, f := v.in, v.in.Flag
	in.Pipe = f.Src
	switch in.Op {
	case PipeBarrier:
		if f.Src == S {
			v.fail(diag.Parameter, "remove it: the scalar unit orders itself", "PipeBarrier on PIPE_S is illegal")
		}
	case CrossCoreSetFlag:
		v.within("the mode", int(f.Mode), 0, int(CrossGroup))
		if f.Src == S || f.Src == All || f.Mode == CrossVectors && v.kind != AIV {
			v.fail(diag.Parameter, "name the pipe whose work the other cores wait for; mode 1 is for vector cores",
				"CrossCoreSetFlag cannot use mode %d with PIPE_%s on %s", f.Mode, f.Src, v.kind.described())
		}
	case CrossCoreWaitFlag:
		in.Pipe = S
	default:
		v.flag(f)
	}
	if !v.chip.Fixpipe && (f.Src == FIX || f.Dst == FIX) {
		v.lacks("pipe FIX", func(c *chip.Chip) bool { return c.Fixpipe })
	}
	return v.finding
}

func (v *validator) flag(f Flag) {
	if v.in.Op == WaitFlag {
		v.in.Pipe = f.Dst
	}
	if !f.Unit {
		v.within("the event id", f.ID, 0, v.chip.EventIDs-1)
	}
	joined := f.Src < All && slices.Contains(events[f.Src], f.Dst) && v.kind.HasPipe(f.Src) && v.kind.HasPipe(f.Dst)
	if !joined {
		v.fail(diag.Parameter, wrongCore, "%s has no %s flag", v.kind.described(), f)
	}
}

func (syncForm) footprint(f footprint) []Access { return f.list }

func (syncForm) sizes(in *Instr) string {
	if in.Op == PipeBarrier {
		return ""
	}
	return fmt.Sprintf("id=%d", in.Flag.ID)
}
