package num

import (
	"math"

	"github.com/x448/float16"
)

// Reduce combines each group of lanes of src into one value of t, which is F16 or F32. A group is a whole repeat
// (256 bytes of lanes) or one block (32 bytes); a block with no lane on gives no value. The values of repeat r go
// contiguously to dst[r*dstRepStride:], and dst may start where src does. Of the lanes of w, all are on if bits is nil,
// and else those whose bit is set, as the last one's must be.
//
// op is Max, Min or Add. A sum is a binary tree of neighbours, rounded to t at every level, in which lanes that are
// off count as +0. The result is false if an infinity or a NaN was written.
func Reduce(op Op, t Type, w Walk, bits []byte, group int, dst []byte, dstRepStride int, src Operand) (finite bool) {
	if w.empty() {
		return true
	}
	size := t.Size()
	if t != F16 && t != F32 || op != Add && op != Max && op != Min || dstRepStride < 0 ||
		w.Lanes*size > repeatBytes || group*size != repeatBytes && group*size != blockBytes {
		panic("num: no such reduction")
	}
	src.mustHold(w.Repeats, w.blocks(t))
	_ = rowsOf(dst, dstRepStride, w.Repeats, ceilDiv(w.Lanes, group)*size)
	if finite, done := reduceSIMD(op, t, w, bits, group, dst, dstRepStride, &src); done {
		return finite
	}
	return reducePortable(op, t, w, bits, group, dst, dstRepStride, &src)
}

func reducePortable(op Op, t Type, w Walk, bits []byte, group int, dst []byte, dstRepStride int, src *Operand) (finite bool) {
	var lanes [repeatBytes / 2]float32
	perBlock, results := blockBytes/t.Size(), ceilDiv(w.Lanes, group)
	finite = true
	for r := range w.Repeats {
		for j := range w.blocks(t) {
			loadLanes(t, lanes[j*perBlock:][:perBlock], src.block(r, j))
		}
		for i := range results * group {
			if i >= w.Lanes || bits != nil && !isSet(bits, i) {
				lanes[i] = op.identity()
			}
		}
		for n := results * group; n > results; n /= 2 {
			combineNeighbours(op, t, lanes[:n])
		}
		for i := range results {
			if bits == nil || AnyBit(bits, i*group, min(w.Lanes, (i+1)*group)) {
				finite = storeLanes(t, dst[r*dstRepStride+i*t.Size():], lanes[i:i+1]) && finite
			}
		}
	}
	return finite
}

// combineNeighbours leaves the next level of the tree in the first half of v.
func combineNeighbours(op Op, t Type, v []float32) {
	for i := range len(v) / 2 {
		v[i] = op.eval(0, v[2*i], v[2*i+1])
		if t == F16 && op == Add {
			v[i] = float16.Fromfloat32(v[i]).Float32()
		}
	}
}

// identity returns what a lane that is off counts as.
func (op Op) identity() float32 {
	switch op {
	case Max:
		return float32(math.Inf(-1))
	case Min:
		return float32(math.Inf(1))
	}
	return 0
}
