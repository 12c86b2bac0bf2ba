package exec

import (
	"math/bits"
	"slices"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// patterns has the lanes that each of GatherMask's built-in patterns keeps, of every eight.
var patterns = [...]byte{1: 0x55, 2: 0xaa, 3: 0x11, 4: 0x22, 5: 0x44, 6: 0x88, 7: 0xff}

// gatherMask leaves the count of what it keeps in in.Scalar.
func (u *Unit) gatherMask(in *isa.Instr) {
	u.row = u.row[:0] // the destination may be the source
	if in.Mask.Form == isa.MaskBitwise {
		gatherMaskMoves(u, in, func(_, from, bytes int) { u.row = append(u.row, u.At(in.Src0.Buffer, from)[:bytes]...) })
	} else {
		eachPassRepeat(in, func(index, lanes int) { u.pack(in, index, lanes) })
	}
	copy(u.Bytes(&in.Dst), u.row)
	num.StoreInt(num.U64, in.Scalar[:], int64(len(u.row)/in.Src0.Type.Size()))
}

// pack appends to u.row what a repeat keeps. In counter mode a repeat may be of any length.
func (u *Unit) pack(in *isa.Instr, index, lanes int) {
	picks, src, size, most := u.picks(in, index, lanes), in.Src0, in.Src0.Type.Size(), lanes
	if src.BlkStride != 1 {
		most = in.Lanes() // what can be put aside
	}
	u.row = slices.Grow(u.row, lanes*size)
	for lane := 0; lane < lanes; lane += most {
		part := repeat{lanes: min(most, lanes-lane)}
		src.Addr = in.Src0.LaneAddr(index, lane)
		kept := num.Pack(size, u.row[len(u.row):cap(u.row)], u.blocksOf(&src, &part, &u.src0), picks[lane/8:], part.lanes)
		u.row = u.row[:len(u.row)+kept*size]
	}
}

// picks has a bit for each lane of a repeat, which is set if the pattern keeps it.
func (u *Unit) picks(in *isa.Instr, repeat, lanes int) []byte {
	if in.Src1.Buffer != nil {
		return u.Bytes(&in.Src1)[repeat*in.Src1.RepStride*isa.BlockBytes:]
	}
	u.pattern = u.pattern[:0]
	for range (lanes + 7) / 8 {
		u.pattern = append(u.pattern, patterns[in.Pattern])
	}
	return u.pattern
}

// KeptBytes is how much a GatherMask writes.
func (u *Unit) KeptBytes(in *isa.Instr) (bytes int) {
	if in.Mask.Form == isa.MaskBitwise {
		gatherMaskMoves(u, in, func(_, _, size int) { bytes += size })
		return bytes
	}
	eachPassRepeat(in, func(index, lanes int) { bytes += num.CountBits(u.picks(in, index, lanes), lanes) })
	return bytes * in.Src0.Type.Size()
}

// MayKeep reports whether a GatherMask may keep any of the bytes that marked lists in a range of its source.
// Their strides are whole elements.
func (u *Unit) MayKeep(in *isa.Instr, marked func(from, to int) []isa.Region) (may bool) {
	if in.Src0.BlkStride != 1 {
		return true
	}
	shift := bits.TrailingZeros(uint(in.Src0.Type.Size())) // from bytes to lanes
	eachPassRepeat(in, func(index, lanes int) {
		picks, first := u.picks(in, index, lanes), in.Src0.LaneAddr(index, 0)
		for _, r := range marked(first, first+lanes<<shift) {
			from, to := (r.Addr-first)>>shift, (r.Addr-first+r.Bytes-1)>>shift+1
			may = may || num.AnyBitInRows(picks, from, to-from, r.Count, r.Stride>>shift)
		}
	})
	return may
}

func gatherMaskMoves(u *Unit, in *isa.Instr, move Mover) {
	size, dst := in.Src0.Type.Size(), in.Dst.Addr
	eachPassRepeat(in, func(index, lanes int) {
		picks := u.picks(in, index, lanes)
		for lane := range lanes {
			if picks[lane/8]>>(lane%8)&1 == 1 && in.Mask.On(lane) {
				move(dst, in.Src0.LaneAddr(index, lane), size)
				dst += size
			}
		}
	})
}
