package isa

import "math/bits"

// MaskForm is the way a [Mask] picks lanes.
type MaskForm uint8

// The forms of mask.
const (
	MaskContinuous MaskForm = iota // the first Count lanes of every repeat
	MaskBitwise                    // the lanes whose bit is set
	MaskCounter                    // Count elements in all, however many repeats that takes
	MaskPerRepeat                  // Count elements in every repeat, even more than 256 bytes
)

// A Mask picks the lanes of a vector instruction. Lanes that are off leave the destination unchanged.
type Mask struct {
	Form  MaskForm
	Count int
	Bits  [2]uint64
}

// On reports whether a lane within a [Pass] is on.
func (m *Mask) On(lane int) bool { return m.Form != MaskBitwise || m.Bits[lane/64]>>(lane%64)&1 == 1 }

// A Pass is a run of repeats that use the same lanes: those below Lanes that the mask has on.
type Pass struct{ First, Repeats, Lanes int }

// Lanes is the number of lanes in a repeat. The widest operand decides it.
func (in *Instr) Lanes() int {
	widest := max(in.Dst.Type.Size(), in.Src0.Type.Size()) // an absent operand has size 0
	return RepeatBytes >> bits.TrailingZeros(uint(widest))
}

// Passes resolves the mask of a vector instruction into whole repeats and a partial one. Either may have no repeats.
func (in *Instr) Passes() [2]Pass {
	lanes, m := in.Lanes(), &in.Mask
	switch m.Form {
	case MaskCounter:
		whole, rest := m.Count>>bits.TrailingZeros(uint(lanes)), m.Count&(lanes-1)
		return [2]Pass{{0, whole, lanes}, {whole, min(rest, 1), rest}}
	case MaskBitwise:
		if m.Bits[1] != 0 && lanes > 64 {
			lanes = 64 + bits.Len64(m.Bits[1])
		} else {
			lanes = bits.Len64(m.Bits[0] & (1<<min(lanes, 64) - 1))
		}
	case MaskPerRepeat:
		lanes = m.Count
	default:
		lanes = min(lanes, m.Count)
	}
	if lanes == 0 {
		return [2]Pass{}
	}
	return [2]Pass{{0, in.Repeat, lanes}}
}

// Reduction gives the shape of a reduction's output: the lanes behind one result, that result's size, and the bytes
// that one step of Dst.RepStride stands for.
func (in *Instr) Reduction() (groupLanes, resultBytes, unitBytes int) {
	size := in.Src0.Type.Size()
	switch in.Op {
	case BlockReduceSum, BlockReduceMax, BlockReduceMin:
		return BlockBytes / size, size, blocksPerRepeat * size
	case PairReduceSum:
		return 2, size, RepeatBytes / 2
	case WholeReduceMax, WholeReduceMin:
		resultBytes = [...]int{2 * size, 2 * size, size, 4}[in.Order]
		return RepeatBytes / size, resultBytes, resultBytes
	}
	return RepeatBytes / size, size, size
}
