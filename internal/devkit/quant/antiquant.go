package quant

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// AntiQuantArgs are the operands of AscendAntiQuant: Count weights, as K rows of channels or, if IsTranspose is set, as
// a row of K for each channel.
type AntiQuantArgs struct {
	Dst, Src      devkit.View
	Offset, Scale Factor
	HasOffset     bool
	Count, K      int
	// Groups divides K into stretches with scales of their own. 0 is 1.
	Groups      int
	IsTranspose bool
}

// An antiQuant is one use of AscendAntiQuant.
type antiQuant struct {
	AntiQuantArgs
	call     *frame.Call
	tmp      frame.Tmp
	channels int
	// isHalf computes in dst itself, and bfloat16 in float32.
	isHalf bool
}

// AntiQuant is AscendAntiQuant. With scratch and a shape that allow it, it works on strips of all rows at once.
func AntiQuant(a AntiQuantArgs, tmp frame.Tmp) {
	c := frame.Begin("AscendAntiQuant", a.Dst, a.Src.DType())
	a.Groups = max(1, a.Groups)
	q := antiQuant{AntiQuantArgs: a, call: c, tmp: tmp, isHalf: a.Dst.DType() == tensor.Float16}
	q.check()
	switch {
	case !a.Scale.IsTensor:
		q.run(0, a.Count, a.Offset, a.Scale)
	case q.takesStrips():
		q.byStrips()
	case a.IsTranspose:
		q.byScalars()
	default:
		for row := range a.K {
			group := row / (a.K / a.Groups) * q.channels
			q.run(row*q.channels, q.channels, a.Offset.at(group), a.Scale.at(group))
		}
	}
	c.End()
}

func (q *antiQuant) check() {
	c, dtype := q.call, q.Dst.DType()
	if !q.isHalf && dtype != tensor.BFloat16 {
		c.Refuse("", "dst holds %s; it must be float16 or bfloat16", dtype)
	}
	c.Operands(frame.Out("dst", q.Dst, q.Count), frame.In("src", q.Src, q.Count))
	if q.HasOffset && q.Offset.IsTensor != q.Scale.IsTensor {
		c.Refuse("", "the offset and the scale must both be tensors, or both be scalars")
	}
	if !q.Scale.IsTensor {
		q.Offset.Value, q.Scale.Value = c.AsElement(q.Offset.Value, dtype), c.AsElement(q.Scale.Value, dtype)
		return
	}
	if q.K <= 0 || q.Count%q.K != 0 || q.K%q.Groups != 0 {
		c.Refuse("", "k is %d; it must divide the source's %d elements, and be a multiple of the scale's %d groups",
			q.K, q.Count, q.Groups)
	}
	q.channels = q.Count / q.K
	q.Scale.check(c, "scale", q.channels*q.Groups, dtype)
	q.Offset.check(c, "offset", q.channels*q.Groups, dtype)
	if q.Groups > 1 && (q.takesStrips() || q.HasOffset && !q.IsTranspose) {
		c.Refuse("call it once for each group", "with these arguments a chip takes only the first of the scale's %d groups",
			q.Groups)
	}
}

// run goes through contiguous weights, from the one at start.
func (q *antiQuant) run(start, count int, offset, scale Factor) {
	tmpBytes := 2 * floatBytes
	if q.isHalf {
		tmpBytes = 0
	} else {
		q.checkChunks(count, tmpBytes, scale)
	}
	q.call.Chunks(count, q.tmp, tmpBytes, func(v frame.Vector, first int) {
		dst := q.Dst.At(start + first)
		y := dst.As(tensor.Float16)
		v.Convert(y, q.Src.At(start+first))
		var wide devkit.View
		if !q.isHalf {
			y, wide = v.Temp(tensor.Float32), v.Temp(tensor.Float32)
			v.Convert(y, dst.As(tensor.Float16))
		}
		apply := func(f Factor, ofTensor, ofScalar isa.Op) {
			if f = f.at(first); f.IsTensor && !q.isHalf {
				v.Convert(wide, f.Channels)
				f.Channels = wide
			}
			f.apply(v, ofTensor, ofScalar, y, y)
		}
		if q.HasOffset {
			apply(offset, isa.Add, isa.Adds)
		}
		apply(scale, isa.Mul, isa.Muls)
		if !q.isHalf {
			v.Convert(dst, y)
		}
	})
}

// checkChunks refuses what the vendor's gets wrong. Its chunks take all of the scratch, whether or not they then start
// on blocks, and each begins with the first scale.
func (q *antiQuant) checkChunks(count, tmpBytes int, scale Factor) {
	scratch := q.call.Scratch(q.tmp)
	switch room := scratch.Bytes() / tmpBytes; {
	case count <= room:
	case scale.IsTensor:
		scratch.Need(count * tmpBytes)
	case room%isa.BlockBytes != 0:
		q.call.Fail(diag.Misaligned, "pass a sharedTmpBuffer of a multiple of 256 B",
			"%s: %d B of scratch make chunks of %d elements, which start within blocks", q.call.Name, scratch.Bytes(), room)
	}
}

// byScalars has the scalar unit fetch the factors of each group of each channel.
func (q *antiQuant) byScalars() {
	q.call.Handshake(isa.V, isa.S, q.call.Name)
	size := q.K / q.Groups
	for group := range q.channels * q.Groups {
		var offset Factor
		if q.HasOffset {
			offset.Value = q.Offset.Channels.At(group).GetValue()
		}
		q.run(group*size, size, offset, Factor{Value: q.Scale.Channels.At(group).GetValue()})
	}
}

func (q *antiQuant) takesStrips() bool {
	const longHalfRow = 4096
	scratch := q.call.Scratch(q.tmp)
	switch {
	case q.IsTranspose && q.isHalf:
		return q.K < longHalfRow && scratch.Bytes() >= len(q.terms())*q.channels*isa.BlockBytes
	case q.IsTranspose:
		return q.K <= isa.MaxRepeat*floatsPerBlock && q.K%floatsPerRepeat == 0
	}
	return q.HasOffset && (q.isHalf || scratch.Bytes() >= stripBytes(q.channels, q.K, false))
}

// stripBytes is the scratch of bfloat16: the factors as float32, and one strip.
func stripBytes(channels, k int, isTranspose bool) int {
	if isTranspose {
		return floatBytes * channels * (2*floatsPerBlock + floatsPerRepeat)
	}
	return floatBytes * (2*channels + floatsPerRepeat*k)
}

// A term is an instruction, and the tensor that it takes.
type term struct {
	op     isa.Op
	values devkit.View
}

func (q *antiQuant) terms() []term {
	if q.HasOffset {
		return []term{{isa.Add, q.Offset.Channels}, {isa.Mul, q.Scale.Channels}}
	}
	return []term{{isa.Mul, q.Scale.Channels}}
}

func (q *antiQuant) byStrips() {
	c, rows, columns, combine := q.call, q.K, q.channels, strip.byColumn
	if q.IsTranspose {
		rows, columns, combine = q.channels, q.K, strip.byRow
	}
	dst, src, halves := matrix{q.Dst, columns}, matrix{q.Src, columns}, matrix{q.Dst.As(tensor.Float16), columns}
	walked := src
	if q.isHalf {
		walked = dst
	}
	if walked.DType().Bytes(columns)%isa.BlockBytes != 0 {
		c.Refuse("pad the rows", "a row of %d elements of %s is no multiple of 32 B", columns, walked.DType())
	}

	scratch, lanes := c.Scratch(q.tmp), floatsPerRepeat
	var floats matrix
	if q.isHalf {
		lanes *= 2
		c.Over(q.Count).Convert(q.Dst, q.Src)
	} else {
		scratch.Need(stripBytes(q.channels, q.K, q.IsTranspose))
		floats = matrix{scratch.Take(tensor.Float32, rows*lanes), lanes}
	}
	terms := q.terms()
	for i := range terms {
		terms[i].values = q.prepare(terms[i].values, &scratch, floats.View)
	}

	cast := func(s strip, dst, src matrix, mode isa.RoundMode) {
		s.cast(dst, src, mode)
		c.Barrier()
	}
	for _, s := range stripsOf(rows, columns, lanes) {
		y := s.of(halves)
		if !q.isHalf {
			cast(s, y, s.of(src), isa.CastNone)
			cast(s, floats, y, isa.CastNone)
			y = floats
		}
		for _, t := range terms {
			combine(s, t.op, y, t.values)
			c.Barrier()
		}
		if !q.isHalf {
			cast(s, s.of(dst), y, isa.CastRint)
		}
	}
}

// prepare gives factors the type that is computed in and, if each is for a row, a block each.
func (q *antiQuant) prepare(values devkit.View, scratch *frame.Scratch, spare devkit.View) devkit.View {
	if !q.isHalf {
		if !q.IsTranspose {
			spare = scratch.Take(tensor.Float32, q.channels)
		}
		q.call.Over(q.channels).Convert(spare, values)
		values = spare
	}
	if !q.IsTranspose {
		return values
	}
	const perRepeat = isa.RepeatBytes / isa.BlockBytes
	if q.channels%perRepeat != 0 {
		q.call.Refuse("pad the source and its scales", "the transposed source has %d rows; it must be a multiple of %d",
			q.channels, perRepeat)
	}
	blocks := scratch.Take(tensor.Uint8, q.channels*isa.BlockBytes).As(values.DType())
	devkit.Brcb(blocks, values, q.channels/perRepeat, devkit.Strides{})
	q.call.Barrier()
	return blocks
}

// AntiQuantSizes gives the scratch of AscendAntiQuant, for a source of two dimensions.
func AntiQuantSizes(srcShape, scaleShape tensor.Shape, isTranspose bool, output tensor.DType) frame.Sizes {
	switch scales := scaleShape.Elements(); {
	case output == tensor.Float16 || len(srcShape) == 0:
		return frame.Sizes{}
	case scales == 1:
		return frame.Sizes{MaxBytes: floatBytes * srcShape.Elements(), MinBytes: 4 * isa.RepeatBytes, LiveNodes: 1}
	default:
		bytes := stripBytes(scales, srcShape[0], isTranspose)
		return frame.Sizes{MaxBytes: bytes, MinBytes: bytes, ExtraBytes: bytes}
	}
}
