// Package exec says what each instruction does to bytes. It knows nothing of faults, order or time: an instruction
// reaches it valid, and with its operands inside the chip's memories.
//
// Each file has a family of instructions, and begins with their part of the table of effects.
package exec

import (
	"math"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// An effect is what one instruction does.
type effect struct {
	// compute writes the result, and reports whether all that it calculated is finite.
	compute func(*Unit, *isa.Instr) (finite bool)
	// moves, if set, lists where elements go unchanged or only rounded. The checker's marks go the same way.
	moves func(*Unit, *isa.Instr, Mover)
	// mixes, if set, lists ranges of the result, each of whose bytes may come from anywhere in a range of a source.
	mixes func(in *isa.Instr, mix func(dst, src isa.Region))
}

// A Mover is told of one run of bytes that an instruction moves, by their addresses.
type Mover func(dst, src, srcBytes int)

var effects = func() (all [isa.NumOps]effect) {
	for _, family := range []map[isa.Op]effect{
		elementwiseEffects(), narrowingEffects(), sortEffects(), selectEffects(), reduceEffects(), rearrangeEffects(), gatherEffects(),
		copyEffects(), cubeEffects(), imageEffects(),
	} {
		for op, e := range family {
			all[op] = e
		}
	}
	return all
}()

// A Unit computes for one core.
type Unit struct {
	Chip  *chip.Chip
	Local [isa.NumSpaces]*memory.Local
	GM    *memory.Global
	*Scratch
	// Clamped is set when a value is saturated as it is stored. Others saturate afterwards, in [Unit.Saturate].
	Clamped bool
	// Overflow is the mode that the kernel has chosen.
	Overflow Overflow
	extreme  extremeRegister
	cmpMask  [isa.CmpMaskBytes]byte
}

// Reset gives the unit the state in which a kernel finds it.
func (u *Unit) Reset() { u.Overflow, u.extreme.reduction.Src0.Buffer = OverflowAsChip, nil }

// Scratch is working memory, which the cores of a launch can share.
type Scratch struct {
	cube         num.Scratch
	row, pattern []byte
	places       []isa.Region
	hit          []byte                // a 1 for each element that a Scatter writes; all 0 between calls
	filled       [isa.BlockBytes]byte  // a scalar operand, as a block
	aside        [isa.RepeatBytes]byte // one repeat
	repeatScratch
}

// Compute applies an instruction, and reports whether all that it calculated is finite. A scalar result is left in
// in.Scalar.
func (u *Unit) Compute(in *isa.Instr) (finite bool) { return effects[in.Op].compute(u, in) }

// EachMove lists what an instruction takes where, and reports whether it is of that kind. Gathers and sorts need
// values for that.
func (u *Unit) EachMove(in *isa.Instr, move Mover) (ok bool) {
	moves := effects[in.Op].moves
	if moves != nil {
		moves(u, in, move)
	}
	return moves != nil
}

// EachMix lists the ranges of the result that depend on a range of a source, and reports whether that is known.
func EachMix(in *isa.Instr, mix func(dst, src isa.Region)) (ok bool) {
	mixes := effects[in.Op].mixes
	if mixes != nil {
		mixes(in, mix)
	}
	return mixes != nil
}

// Bytes returns the memory of an operand, from its address on.
func (u *Unit) Bytes(o *isa.Operand) []byte { return u.At(o.Buffer, o.Addr) }

// At returns the memory of a buffer from an address on. It is empty past the end of a GM tensor, and for one whose
// values are not known.
func (u *Unit) At(b *isa.Buffer, addr int) []byte {
	if b.Space != isa.GM {
		return u.Local[b.Space].Bytes()[addr:]
	}
	return tail(u.GM.Tensors[b.Index].Data, addr-b.Addr)
}

// tail returns b from an offset on. A copy of whole blocks may pass the end of a GM tensor, where there is nothing.
func tail(b []byte, offset int) []byte { return b[min(offset, len(b)):] }

// EachBurst visits the memory of a region.
func (u *Unit) EachBurst(b *isa.Buffer, r isa.Region, visit func(addr int, bytes []byte)) {
	for i := range r.Count {
		addr := r.Addr + i*r.Stride
		bytes := u.At(b, addr)
		visit(addr, bytes[:min(len(bytes), r.Bytes)])
	}
}

// Saturate turns the infinities among an instruction's results into the largest finite values, and NaN into 0.
func (u *Unit) Saturate(in *isa.Instr, writes []isa.Access) {
	t := num.Type(in.Dst.Type)
	if !t.IsFloat() || !u.Saturates(t) {
		return
	}
	for _, a := range writes {
		u.EachBurst(a.Buffer, a.Region, func(_ int, bytes []byte) {
			for ; len(bytes) >= t.Size(); bytes = bytes[t.Size():] {
				u.storeFloat(t, bytes, num.LoadFloat(t, bytes))
			}
		})
	}
}

// storeFloat rounds a result as the chip does, and reports whether it is finite.
func (u *Unit) storeFloat(t num.Type, element []byte, v float64) (finite bool) {
	if math.IsNaN(v) {
		v = float64(math.Float32frombits(0x7fc00000)) // the one NaN of package num
	}
	num.StoreFloat(t, element, v)
	finite = num.AllFinite(t, element[:t.Size()])
	if finite || !u.Saturates(t) {
		return finite
	}
	if math.IsNaN(v) {
		v = 0
	}
	num.StoreFloat(t, element, max(-num.MaxFinite(t), min(num.MaxFinite(t), v)))
	u.Clamped = true
	return true
}

// exact makes the compute function of an instruction that calculates nothing.
func exact(apply func(*Unit, *isa.Instr)) func(*Unit, *isa.Instr) bool {
	return func(u *Unit, in *isa.Instr) bool {
		apply(u, in)
		return true
	}
}
