package norm

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Moments are running means, and sums of squared distances from them, as float32.
type Moments struct{ Mean, Variance devkit.View }

// A WelfordUpdateParam has AbLength lanes, of which the first AbComputeLength get a sample. NRec is 1 over the number
// of that sample. RnLength is 1.
type WelfordUpdateParam struct {
	RnLength, AbLength, AbComputeLength int
	NRec                                float32
}

// WelfordUpdate adds a sample to each lane. With copiesRest, out also gets the lanes that have none.
func WelfordUpdate(out, in Moments, x devkit.View, para WelfordUpdateParam, copiesRest bool, p Params) {
	c, count := frame.Begin("WelfordUpdate", out.Mean, x.DType()), para.AbComputeLength
	c.NeedsWholeBlocks("abLength", x, para.AbLength)
	switch {
	case para.RnLength != 1 || count < 1 || count > para.AbLength:
		c.Refuse("", "rnLength is %d and abComputeLength %d; they must be 1, and 1 to abLength", para.RnLength, count)
	case out.Mean.DType() != tensor.Float32:
		c.Refuse("", "the mean and the variance must be float32")
	}
	lanes, reuses := count, p.IsReuseSource && x.DType() == tensor.Float32
	if copiesRest {
		lanes = para.AbLength
	}
	c.Operands(frame.Out("outputMean", out.Mean, lanes).InPlace(!reuses), frame.Out("outputVariance", out.Variance, lanes).InPlace(true),
		frame.In("inputMean", in.Mean, lanes), frame.In("inputVariance", in.Variance, lanes), frame.In("inputX", x, count))
	if rest := count - count%floatsPerBlock; lanes > count {
		devkit.DataCopyCount(out.Mean.At(rest), in.Mean.At(rest), lanes-rest)
		devkit.DataCopyCount(out.Variance.At(rest), in.Variance.At(rest), lanes-rest)
	}
	c.Barrier()
	scratch, temps := c.Scratch(p.Tmp), welfordTemps(x.DType().Size(), reuses)
	scratch.Need(temps * isa.RepeatBytes)
	c.Chunks(count, p.Tmp, floatBytes*temps, func(v frame.Vector, first int) {
		sample, mean, earlier := x.At(first), out.Mean.At(first), in.Mean.At(first)
		if halves := sample; x.DType() == tensor.Float16 {
			sample = v.Temp(tensor.Float32)
			v.Convert(sample, halves)
		}
		after, before := v.Temp(tensor.Float32), sample
		if !reuses {
			before = v.Temp(tensor.Float32)
			v.Sub(before, sample, earlier)
			v.Muls(after, before, float64(para.NRec))
		} else { // there is no room to keep the distance, so it is taken again below
			v.Sub(after, sample, earlier)
			v.Muls(after, after, float64(para.NRec))
		}
		v.Add(mean, after, earlier)
		v.Sub(after, sample, mean)
		if reuses {
			v.Sub(before, sample, earlier)
		}
		v.Mul(after, before, after)
		v.Add(out.Variance.At(first), after, in.Variance.At(first))
	})
	c.End()
}

func welfordTemps(elementBytes int, isReuseSource bool) int {
	switch {
	case elementBytes != floatBytes:
		return 3
	case isReuseSource:
		return 1
	}
	return 2
}

// WelfordUpdateSizes is the scratch of [WelfordUpdate] for the shape [RnLength, AbLength].
func WelfordUpdateSizes(shape tensor.Shape, elementBytes int, isReuseSource bool) frame.Sizes {
	if leading(shape, 2, elementBytes) == nil {
		return frame.Sizes{}
	}
	return frame.SizesOf(welfordTemps(elementBytes, isReuseSource), floatBytes*devkit.AlignUp(shape.Elements(), floatsPerRepeat))
}

// A WelfordFinalizePara has AbLength lanes. The first HeadCountLength had HeadCount samples each, and the other
// TailCountLength had TailCount. If there are no others, all had RnLength. AbRec is 1 over the lanes, and RRec 1 over
// all samples.
type WelfordFinalizePara struct {
	RnLength, AbLength         int
	HeadCount, HeadCountLength int
	TailCount, TailCountLength int
	AbRec, RRec                float32
}

// A finalize is one use of [WelfordFinalize].
type finalize struct {
	*frame.Call
	WelfordFinalizePara
	counts devkit.View
	// terms and spare have room for a chunk of that many lanes.
	terms, spare devkit.View
	room         int
}

// WelfordFinalize joins the lanes into one mean and one variance, each at the start of a block of zeros. counts, if
// set, has each lane's number of samples.
func WelfordFinalize(out, in Moments, counts devkit.View, para WelfordFinalizePara, tmp frame.Tmp) {
	f := finalize{Call: frame.Begin("WelfordFinalize", out.Mean, in.Mean.DType()), WelfordFinalizePara: para, counts: counts}
	lanes := f.Elements(para.AbLength)
	f.NeedsWholeBlocks("abLength", in.Mean, lanes)
	f.Operands(frame.Out("outputMean", out.Mean, floatsPerBlock), frame.Out("outputVariance", out.Variance, floatsPerBlock),
		frame.In("inputMean", in.Mean, lanes), frame.In("inputVariance", in.Variance, lanes))
	if counts.IsSet() {
		f.Operands(frame.In("counts", counts, lanes))
	} else if para.HeadCountLength+para.TailCountLength != lanes || para.TailCount == 0 && para.TailCountLength != 0 {
		f.Refuse("", "the head has %d lanes, and the tail %d of %d samples; they must add up to %d, and a tail have samples",
			para.HeadCountLength, para.TailCountLength, para.TailCount, lanes)
	}
	scratch := f.Scratch(tmp)
	scratch.Need(WelfordFinalizeSizes(tensor.Shape{lanes}).MinBytes)
	mean, variance := scratch.Take(tensor.Float32, floatsPerRepeat), scratch.Take(tensor.Float32, floatsPerRepeat)
	f.room = min(scratch.Bytes()/(2*isa.RepeatBytes)*floatsPerRepeat, lanes)
	f.terms, f.spare = scratch.Take(tensor.Float32, f.room), scratch.Take(tensor.Float32, f.room)

	f.sum(mean, func(v frame.Vector, first int) {
		if !counts.IsSet() && para.TailCountLength == 0 {
			v.Muls(f.terms, in.Mean.At(first), float64(para.AbRec))
			return
		}
		f.weigh(v, first, in.Mean.At(first))
		v.Muls(f.terms, f.terms, float64(para.RRec))
	})
	f.Handshake(isa.V, isa.S, f.Name)
	overall := mean.GetValue()
	f.sum(variance, func(v frame.Vector, first int) {
		v.Duplicate(f.terms, overall)
		v.Sub(f.terms, in.Mean.At(first), f.terms)
		v.Mul(f.terms, f.terms, f.terms)
		f.weigh(v, first, f.terms)
		v.Add(f.terms, f.terms, in.Variance.At(first))
		v.Muls(f.terms, f.terms, float64(para.RRec))
	})
	for _, result := range [][2]devkit.View{{out.Mean, mean}, {out.Variance, variance}} {
		f.Over(floatsPerBlock).Fill(result[0], 0)
		f.Over(1).Adds(result[0], result[1], 0)
	}
	f.End()
}

// weigh sets the terms to values times their lanes' numbers of samples.
func (f *finalize) weigh(v frame.Vector, first int, values devkit.View) {
	switch {
	case f.counts.IsSet():
		v.Convert(f.spare, f.counts.At(first))
		v.Mul(f.terms, values, f.spare)
	case f.TailCountLength == 0:
		v.Muls(f.terms, values, float64(f.RnLength))
	default:
		v.Muls(f.terms, values, float64(f.TailCount))
		if head := min(f.HeadCountLength-first, v.Count()); head > 0 {
			v.Over(head).Muls(f.terms, f.terms, float64(f.HeadCount)/float64(f.TailCount))
		}
	}
}

// sum adds up the terms of every chunk in the first of sums, which has room for a repeat of them.
func (f *finalize) sum(sums devkit.View, makeTerms func(v frame.Vector, first int)) {
	held := 0
	for first, n := range frame.Pieces(f.AbLength, f.room) {
		makeTerms(f.Over(n), first)
		sumByFolding(f.Call, sums.At(held), frame.Rows{View: f.terms, Pitch: n}, 1)
		if held++; held == floatsPerRepeat || first+n == f.AbLength {
			f.Over(held).Unary(isa.WholeReduceSum, sums, sums)
			held = 1
		}
	}
}

// WelfordFinalizeSizes is the scratch of [WelfordFinalize] for the shape [AbLength].
func WelfordFinalizeSizes(shape tensor.Shape) frame.Sizes {
	if leading(shape, 1, floatBytes) == nil {
		return frame.Sizes{}
	}
	return sizesInFloats(2*floatsPerRepeat+2*max(shape[0], floatsPerRepeat), 4*floatsPerRepeat)
}
