package exec

import (
	"encoding/binary"
	"math/bits"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

func copyEffects() map[isa.Op]effect {
	bursts := effect{compute: (*Unit).copy, moves: burstMoves}
	return map[isa.Op]effect{
		isa.DataCopy:       bursts,
		isa.DataCopyPad:    bursts,
		isa.DataCopyMatrix: {compute: (*Unit).copyMatrix, moves: matrixMoves},
		isa.DataCopyND2NZ:  {compute: exact((*Unit).nd2nz), moves: nd2nzMoves},
		isa.GetValue:       {compute: exact((*Unit).getValue)},
		isa.SetValue:       {compute: exact((*Unit).setValue)},

		isa.ReadGmByPassDCache:  {compute: exact((*Unit).getValue)},
		isa.WriteGmByPassDCache: {compute: exact((*Unit).setValue)},
	}
}

func (u *Unit) getValue(in *isa.Instr) { copy(in.Scalar[:in.Src0.Type.Size()], u.Bytes(&in.Src0)) }
func (u *Unit) setValue(in *isa.Instr) { copy(u.Bytes(&in.Dst), in.Scalar[:in.Dst.Type.Size()]) }

func burstMoves(_ *Unit, in *isa.Instr, move Mover) {
	b, left := in.Bursts(), in.Copy.LeftPad*in.Dst.Type.Size()
	for i := range b.Count {
		move(in.Dst.Addr+i*b.DstStride+left, in.Src0.Addr+i*b.SrcStride, b.SrcBytes)
	}
}

func (u *Unit) copy(in *isa.Instr) (finite bool) {
	b, dst, src := in.Bursts(), u.Bytes(&in.Dst), u.Bytes(&in.Src0)
	converts := in.Dst.Type != in.Src0.Type
	if !converts && in.Atomic == isa.AtomicNone {
		if b.DstBytes > b.SrcBytes {
			loadPadded(in, b, dst, src)
		} else {
			move(in, b, dst, src)
		}
		return true
	}
	finite = true
	for i := range b.Count {
		to, from := tail(dst, i*b.DstStride), tail(src, i*b.SrcStride)
		from = from[:min(len(from), b.SrcBytes)]
		if converts {
			finite = u.convert(in, to, from, false) && finite
		} else {
			finite = u.combine(in, to, from) && finite
		}
	}
	return finite
}

// hostCacheBytes is about the most that one host core can count on finding in its caches.
const hostCacheBytes = 8 << 20

// move is a copy that changes no bit.
func move(in *isa.Instr, b isa.Bursts, dst, src []byte) {
	last := b.Count - 1
	inside := last*b.DstStride+b.SrcBytes <= len(dst) && last*b.SrcStride+b.SrcBytes <= len(src)
	switch to := in.Dst.Buffer; {
	case !inside || to.Space == in.Src0.Buffer.Space:
	case to.Bytes > hostCacheBytes:
		num.StreamRows(dst, b.DstStride, src, b.SrcStride, b.Count, b.SrcBytes)
		return
	default:
		num.CopyRows(dst, b.DstStride, src, b.SrcStride, b.Count, b.SrcBytes)
		return
	}
	for i := range b.Count {
		from := tail(src, i*b.SrcStride)
		copy(tail(dst, i*b.DstStride), from[:min(len(from), b.SrcBytes)])
	}
}

// loadPadded is a DataCopyPad that pads. Padding that has no stated value keeps what was there, which is arbitrary.
func loadPadded(in *isa.Instr, b isa.Bursts, dst, src []byte) {
	p, size := &in.Copy, in.Dst.Type.Size()
	left, stated := p.LeftPad*size, num.Repeated(in.Scalar[:size])
	if p.LeftPad|p.RightPad == 0 {
		num.FillBlocks(size, dst[b.DstBytes-isa.BlockBytes:], b.DstStride, src, b.SrcStride, b.Count)
	}
	for i := 0; i < b.Count && p.IsPad && p.LeftPad|p.RightPad != 0; i++ {
		burst := dst[i*b.DstStride:][:b.DstBytes]
		fill(burst[:left], stated)
		fill(burst[left+b.SrcBytes:], stated)
	}
	move(in, b, dst[left:], src)
}

// fill repeats a word from the end, since padding may start inside an element.
func fill(dst []byte, word uint64) {
	first := bits.RotateLeft64(word, 8*len(dst))
	if len(dst) < 8 {
		for i := range dst {
			dst[i] = byte(first >> (8 * i))
		}
		return
	}
	binary.LittleEndian.PutUint64(dst, first)
	for end := len(dst); end > 8; end -= 8 {
		binary.LittleEndian.PutUint64(dst[end-8:end], word)
	}
}

// convert moves elements into the destination's type.
func (u *Unit) convert(in *isa.Instr, dst, src []byte, relu bool) (finite bool) {
	to, from := num.Type(in.Dst.Type), num.Type(in.Src0.Type)
	n := len(src) / from.Size()
	dst = dst[:n*to.Size()]
	if to == from {
		copy(dst, src)
		finite = !to.IsFloat() || num.AllFinite(to, dst)
	} else {
		finite = num.Cast(dst, to, src, from, n, num.Rint)
	}
	for i := 0; relu && i < len(dst); i += to.Size() {
		if num.LoadFloat(to, dst[i:]) <= 0 {
			clear(dst[i:][:to.Size()])
		}
	}
	return finite
}

// combine is an atomic store.
func (u *Unit) combine(in *isa.Instr, dst, src []byte) (finite bool) {
	t, n := num.Type(in.Dst.Type), min(len(dst), len(src))
	rule := [...]*laneRule{isa.AtomicAdd: &sum, isa.AtomicMax: &larger, isa.AtomicMin: &smaller}[in.Atomic]
	n -= n % t.Size() // the tensor may end inside an element
	if !t.IsFloat() {
		u.combineIntegers(rule, t, dst[:n], src)
		return true
	}
	done := 0
	finite = true
	if (t == num.F32 || t == num.F16) && n >= isa.BlockBytes {
		done = n / isa.BlockBytes * isa.BlockBytes
		gm, local := num.Operand{Mem: dst, BlkStride: isa.BlockBytes}, num.Operand{Mem: src, BlkStride: isa.BlockBytes}
		finite = num.Apply(rule.floats[0], t, num.Walk{Repeats: 1, Lanes: done / t.Size()}, gm, gm, local)
	}
	for i := done; i < n; i += t.Size() {
		a, b := num.LoadFloat(t, dst[i:]), num.LoadFloat(t, src[i:])
		result := [...]float64{isa.AtomicAdd: a + b, isa.AtomicMax: max(a, b), isa.AtomicMin: min(a, b)}[in.Atomic]
		finite = u.storeFloat(t, dst[i:], result) && finite
	}
	return finite
}

func (u *Unit) combineIntegers(rule *laneRule, t num.Type, dst, src []byte) {
	for len(dst) > 0 {
		n := min(len(dst)/t.Size(), len(u.ints[0]))
		gm, local := u.ints[0][:n], u.ints[1][:n]
		num.LoadInts(t, gm, dst)
		num.LoadInts(t, local, src)
		if rule.integer(t, gm, gm, local); rule.overflows {
			u.clamp(t, gm)
		}
		num.StoreInts(t, dst, gm)
		dst, src = dst[n*t.Size():], src[n*t.Size():]
	}
}

func (u *Unit) nd2nz(in *isa.Instr) {
	p, size := &in.Nd2Nz, in.Dst.Type.Size()
	whole, rest, stripBytes := p.DValue*size/isa.BlockBytes, p.DValue*size%isa.BlockBytes, p.DstNzC0Stride*isa.BlockBytes
	for matrix := range p.NdNum {
		dst := tail(u.Bytes(&in.Dst), matrix*p.DstNzMatrixStride*size)
		src := tail(u.Bytes(&in.Src0), matrix*p.SrcNdMatrixStride*size)
		if p.DstNzNStride == 1 && rest == 0 {
			num.ToStrips(dst, stripBytes, src, p.SrcDValue*size, p.NValue, whole)
			continue
		}
		for row := range p.NValue {
			to, from := dst[row*p.DstNzNStride*isa.BlockBytes:], src[row*p.SrcDValue*size:]
			num.ScatterBlocks(to, stripBytes, from, isa.BlockBytes, whole)
			if rest > 0 {
				last := to[whole*stripBytes:][:isa.BlockBytes]
				clear(last[copy(last, from[whole*isa.BlockBytes:][:rest]):])
			}
		}
	}
}

func nd2nzMoves(_ *Unit, in *isa.Instr, move Mover) {
	p, size := &in.Nd2Nz, in.Dst.Type.Size()
	for matrix := range p.NdNum {
		for row := range p.NValue {
			dst := in.Dst.Addr + matrix*p.DstNzMatrixStride*size + row*p.DstNzNStride*isa.BlockBytes
			src := in.Src0.Addr + (matrix*p.SrcNdMatrixStride+row*p.SrcDValue)*size
			for offset := 0; offset < p.DValue*size; offset += isa.BlockBytes {
				move(dst+offset*p.DstNzC0Stride, src+offset, min(isa.BlockBytes, p.DValue*size-offset))
			}
		}
	}
}
