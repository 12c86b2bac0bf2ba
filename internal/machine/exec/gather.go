package exec

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// These instructions move elements or blocks from or to the places that offsets name.
func gatherEffects() map[isa.Op]effect {
	return map[isa.Op]effect{
		isa.Gather:  {compute: exact((*Unit).gather), moves: gatherMoves},
		isa.Gatherb: byMoves(gatherMoves),
		isa.Scatter: {compute: exact((*Unit).scatter), moves: gatherMoves},
	}
}

// GatherOffset is the byte of the indexed operand that one of the offsets names.
func (u *Unit) GatherOffset(in *isa.Instr, number int) int {
	return in.BaseBytes + int(num.LoadInt(num.U32, u.Bytes(&in.Src1)[number*isa.OffsetBytes:]))
}

// GatherRange gives the least and the largest of those bytes for a Gather or Scatter, and all their bits together. It
// declines a mask that leaves gaps among the offsets.
func (u *Unit) GatherRange(in *isa.Instr) (least, largest, bits int, ok bool) {
	lanes, ok := gatheredLanes(in)
	if !ok {
		return 0, 0, 0, false
	}
	lo, hi, all := num.OffsetRange(u.Bytes(&in.Src1), lanes)
	return in.BaseBytes + int(lo), in.BaseBytes + int(hi), in.BaseBytes | int(all), true
}

// gatheredLanes counts the offsets of a Gather or Scatter that uses its first ones, without a gap.
func gatheredLanes(in *isa.Instr) (lanes int, ok bool) {
	p := in.Passes()
	lanes = p[0].Repeats*p[0].Lanes + p[1].Lanes
	return lanes, in.Op != isa.Gatherb && in.Mask.Form != isa.MaskBitwise && lanes > 0 && (p[0].Lanes == in.Lanes() || p[0].Repeats == 1)
}

func (u *Unit) gather(in *isa.Instr) {
	lanes, ok := gatheredLanes(in)
	if !ok {
		u.makeMoves(in, gatherMoves)
		return
	}
	size := in.Dst.Type.Size()
	u.row = slices.Grow(u.row[:0], lanes*size)[:lanes*size]
	num.Gather(size, u.row, u.Bytes(&in.Src0)[in.BaseBytes:], u.Bytes(&in.Src1), lanes)
	for repeat := 0; repeat*isa.RepeatBytes < len(u.row); repeat++ {
		u.putLanes(&in.Dst, repeat, u.row[repeat*isa.RepeatBytes:min(len(u.row), (repeat+1)*isa.RepeatBytes)])
	}
}

// scatter reads everything first, as makeMoves does.
func (u *Unit) scatter(in *isa.Instr) {
	lanes, ok := gatheredLanes(in)
	if !ok {
		u.makeMoves(in, gatherMoves)
		return
	}
	size, src := in.Src0.Type.Size(), u.Bytes(&in.Src0)
	u.row = append(u.row[:0], u.Bytes(&in.Src1)[:lanes*isa.OffsetBytes]...)
	for at, left := 0, lanes*size; left > 0; at, left = at+in.Src0.RepStride*isa.BlockBytes, left-isa.RepeatBytes {
		u.row = append(u.row, src[at:][:min(left, isa.RepeatBytes)]...)
	}
	num.Scatter(size, u.Bytes(&in.Dst)[in.BaseBytes:], u.row[lanes*isa.OffsetBytes:], u.row, lanes)
}

// ScatteredRuns lists in order the runs of bytes that a Scatter writes, and reports whether its offsets all differ.
// Those must be aligned, with least and largest from [Unit.GatherRange]. The list is valid until the unit's next call.
func (u *Unit) ScatteredRuns(in *isa.Instr, least, largest int) (runs []isa.Region, differ bool) {
	lanes, _ := gatheredLanes(in)
	shift := bits.TrailingZeros(uint(in.Dst.Type.Size())) // from bytes to elements
	elements := (largest-least)>>shift + 1
	u.hit = slices.Grow(u.hit[:0], elements+1)[:elements+1] // so the last run ends too
	hit, base := u.hit, in.BaseBytes-least
	for offsets := u.Bytes(&in.Src1)[:lanes*isa.OffsetBytes]; len(offsets) >= isa.OffsetBytes; offsets = offsets[isa.OffsetBytes:] {
		hit[(base+int(binary.LittleEndian.Uint32(offsets)))>>(shift&3)] = 1
	}
	runs = u.places[:0]
	for at := 0; at < elements; {
		at += indexOf(hit[at:], 1)
		n := indexOf(hit[at:], 0)
		runs = append(runs, isa.Span(in.Dst.Addr+least+at<<shift, n<<shift))
		at, lanes = at+n, lanes-n
	}
	clear(hit)
	u.places = runs
	return runs, lanes == 0
}

// indexOf finds a byte that is there, and likely to be among the first.
func indexOf(list []byte, b byte) int {
	for i, x := range list[:min(len(list), 4)] {
		if x == b {
			return i
		}
	}
	return bytes.IndexByte(list, b)
}

func gatherMoves(u *Unit, in *isa.Instr, move Mover) {
	indexed, bytes := in.Indexed()
	in.EachOffset(func(number, inOrder int) {
		if named := indexed.Addr + u.GatherOffset(in, number); in.Op == isa.Scatter {
			move(named, inOrder, bytes)
		} else {
			move(inOrder, named, bytes)
		}
	})
}
