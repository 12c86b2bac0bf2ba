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

// takesPairs reports whether lanes 0 and 1 are on together, and 2 and 3, and so on.
func (m *Mask) takesPairs() bool {
	const evenLanes = 0x5555555555555555
	if m.Form == MaskBitwise {
		return (m.Bits[0]^m.Bits[0]>>1)&evenLanes == 0 && (m.Bits[1]^m.Bits[1]>>1)&evenLanes == 0
	}
	return m.Count%2 == 0
}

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

// EachLane visits the lanes that a vector instruction's mask has on.
func (in *Instr) EachLane(visit func(repeat, lane int)) {
	for _, p := range in.Passes() {
		for repeat := p.First; repeat < p.First+p.Repeats; repeat++ {
			for lane := range p.Lanes {
				if in.Mask.On(lane) {
					visit(repeat, lane)
				}
			}
		}
	}
}

// Joined is [Instr.Passes], but where every operand is contiguous it gives one long repeat.
func (in *Instr) Joined() [2]Pass {
	passes, lanes := in.Passes(), in.Lanes()
	dense := func(o *Operand) bool {
		return o.Buffer == nil || o.BlkStride == 1 && o.RepStride*BlockBytes == o.Type.Bytes(lanes)
	}
	if in.Mask.Form != MaskBitwise && passes[0].Lanes == lanes && dense(&in.Dst) && dense(&in.Src0) && dense(&in.Src1) {
		return [2]Pass{{Repeats: 1, Lanes: passes[0].Repeats*lanes + passes[1].Lanes}}
	}
	return passes
}
