package core

import (
	"encoding/binary"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// tail returns b from an offset on. A copy of whole blocks may pass the end of a GM tensor, where there is nothing.
func tail(b []byte, offset int) []byte { return b[min(offset, len(b)):] }

func (c *Core) copy(in *isa.Instr) (finite bool) {
	b, dst, src := in.Bursts(), c.bytes(&in.Dst), c.bytes(&in.Src0)
	finite = true
	for i := range b.Count {
		to, from := tail(dst, i*b.DstStride), tail(src, i*b.SrcStride)
		from = from[:min(len(from), b.SrcBytes)]
		switch {
		case in.Op == isa.DataCopyMatrix:
			finite = c.convert(in, to, from, in.Copy.Relu) && finite
		case in.Atomic != isa.AtomicNone:
			finite = c.combine(in, to, from) && finite
		case b.DstBytes > b.SrcBytes:
			pad(in, to[:b.DstBytes], from)
		default:
			copy(to, from)
		}
	}
	return finite
}

// pad loads one burst of DataCopyPad. Padding that has no stated value keeps what was there, which is arbitrary.
func pad(in *isa.Instr, dst, src []byte) {
	p, size := &in.Copy, in.Dst.Type.Size()
	left := p.LeftPad * size
	if p.LeftPad|p.RightPad == 0 {
		fill(dst[len(dst)-isa.BlockBytes:], src[:size])
	} else if p.IsPad {
		fill(dst, in.Scalar[:size])
	}
	copy(dst[left:], src)
}

// fill repeats an element over whole blocks.
func fill(dst, element []byte) {
	var word uint64
	for i, b := range element {
		word |= uint64(b) << (8 * i)
	}
	for bits := 8 * len(element); bits < 64; bits *= 2 {
		word |= word << bits
	}
	for i := 0; i < len(dst); i += 8 {
		binary.LittleEndian.PutUint64(dst[i:], word)
	}
}

// convert moves elements out of L0C, into the destination's type.
func (c *Core) convert(in *isa.Instr, dst, src []byte, relu bool) (finite bool) {
	to, from := num.Type(in.Dst.Type), num.Type(in.Src0.Type)
	n := len(src) / from.Size()
	if dst = dst[:n*to.Size()]; to == from {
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
func (c *Core) combine(in *isa.Instr, dst, src []byte) (finite bool) {
	t, n := num.Type(in.Dst.Type), min(len(dst), len(src))
	op := [...]isa.Op{isa.AtomicAdd: isa.Add, isa.AtomicMax: isa.Max, isa.AtomicMin: isa.Min}[in.Atomic]
	done := 0
	finite = true
	if (t == num.F32 || t == num.F16) && n >= isa.BlockBytes {
		done = n / isa.BlockBytes * isa.BlockBytes
		gm, local := num.Operand{Mem: dst, BlkStride: isa.BlockBytes}, num.Operand{Mem: src, BlkStride: isa.BlockBytes}
		finite = num.Apply(floatOps[op].op, t, num.Walk{Repeats: 1, Lanes: done / t.Size()}, gm, gm, local)
	}
	for i := done; i < n; i += t.Size() {
		if !t.IsFloat() {
			num.StoreInt(t, dst[i:], c.integer(op, t, num.LoadInt(t, dst[i:]), num.LoadInt(t, src[i:]), 0))
			continue
		}
		a, b := num.LoadFloat(t, dst[i:]), num.LoadFloat(t, src[i:])
		finite = c.storeFloat(t, dst[i:], [...]float64{isa.Add: a + b, isa.Max: max(a, b), isa.Min: min(a, b)}[op]) && finite
	}
	return finite
}

func (c *Core) nd2nz(in *isa.Instr) {
	p, size := &in.Nd2Nz, in.Dst.Type.Size()
	dst, src := c.bytes(&in.Dst), c.bytes(&in.Src0)
	whole, rest, stripBytes := p.DValue*size/isa.BlockBytes, p.DValue*size%isa.BlockBytes, p.DstNzC0Stride*isa.BlockBytes
	for matrix := range p.NdNum {
		for row := range p.NValue {
			from := src[(matrix*p.SrcNdMatrixStride+row*p.SrcDValue)*size:]
			to := dst[matrix*p.DstNzMatrixStride*size+row*p.DstNzNStride*isa.BlockBytes:]
			num.ScatterBlocks(to, stripBytes, from, isa.BlockBytes, whole)
			if rest > 0 {
				last := to[whole*stripBytes:][:isa.BlockBytes]
				clear(last[copy(last, from[whole*isa.BlockBytes:][:rest]):])
			}
		}
	}
}
