package ascendc

import (
	"unsafe"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
	"github.com/aicoresim/aicoresim/internal/devkit/softmax"
)

// This file takes Go's types off the arguments of a call, for package devkit, which has all the behaviour.

func (k *Core) kit() *devkit.Core   { return (*devkit.Core)(k) }
func (p *TPipe) kit() *devkit.Pipe  { return (*devkit.Pipe)(p) }
func (s Scalar) kit() devkit.Scalar { return devkit.Scalar(s) }

func (p SoftMaxParams) kit() softmax.Params {
	return softmax.Params{
		ShapeInfo:      softmax.ShapeInfo(p.ShapeInfo),
		Tmp:            tmpOf(p.SharedTmpBuffer),
		IsReuseSource:  p.IsReuseSource,
		IsBasicBlock:   p.IsBasicBlock,
		IsDataFormatNZ: p.IsDataFormatNZ,
	}
}

func (v *VdeqInfo) kit() (lanes [16]devkit.Dequant) {
	for i := range lanes {
		lanes[i] = devkit.Dequant{Scale: scalarOf(v.Scale[i]), Offset: v.Offset[i], SignMode: v.SignMode[i]}
	}
	return lanes
}

func (t TCubeTiling) kit() matmul.Tiling {
	return matmul.Tiling{
		M: t.M, N: t.N, K: t.K, UsedCoreNum: t.UsedCoreNum,
		SingleCoreM: t.SingleCoreM, SingleCoreN: t.SingleCoreN, SingleCoreK: t.SingleCoreK,
		BaseM: t.BaseM, BaseN: t.BaseN, BaseK: t.BaseK,
		StepM: t.StepM, StepN: t.StepN, StepKa: t.StepKa, StepKb: t.StepKb, DepthA1: t.DepthA1, DepthB1: t.DepthB1,
		DbL0AB: t.DbL0AB, DbL0C: t.DbL0C,
		IterateOrder: matmul.IterateOrder(t.IterateOrder), UnitFlag: t.UnitFlag, Constant: t.Constant,
	}
}

func tilingOf(t matmul.Tiling) TCubeTiling {
	return TCubeTiling{
		M: t.M, N: t.N, K: t.K, UsedCoreNum: t.UsedCoreNum,
		SingleCoreM: t.SingleCoreM, SingleCoreN: t.SingleCoreN, SingleCoreK: t.SingleCoreK,
		BaseM: t.BaseM, BaseN: t.BaseN, BaseK: t.BaseK,
		StepM: t.StepM, StepN: t.StepN, StepKa: t.StepKa, StepKb: t.StepKb, DepthA1: t.DepthA1, DepthB1: t.DepthB1,
		DbL0AB: t.DbL0AB, DbL0C: t.DbL0C,
		IterateOrder: IterateOrder(t.IterateOrder), UnitFlag: t.UnitFlag, Constant: t.Constant,
	}
}

// extentOf takes a pointer, so that a Repeat is neither copied nor allocated.
func extentOf[E Extent](e *E) devkit.Extent {
	count, isCount := any(e).(*int)
	if isCount {
		return devkit.Count(*count)
	}
	// The two Repeats have one layout, which a test holds them to. Go will not convert them,
	// for each names its own Strides.
	return devkit.Repeats((*devkit.Repeat)(unsafe.Pointer(any(e).(*Repeat))))
}

func repeatOf(r Repeat) devkit.Repeat {
	_, repeat := extentOf(&r).Parts()
	return *repeat
}

func (l *MrgSortSrcList[T]) kit() [4]devkit.View {
	return [...]devkit.View{l[0].view, l[1].view, l[2].view, l[3].view}
}

func scalarOf[S ScalarArg](s S) devkit.Scalar {
	switch v := any(s).(type) {
	case Scalar:
		return v.kit()
	case float64:
		return devkit.Float(v)
	case float32:
		return devkit.Float(float64(v))
	case Half:
		return devkit.Float(float64(v.Float32()))
	case BFloat16:
		return devkit.Float(float64(v.Float32()))
	case int:
		return devkit.Int(int64(v))
	}
	return devkit.Int(integerOf(s))
}

func integerOf(s any) int64 {
	switch v := s.(type) {
	case int8:
		return int64(v)
	case uint8:
		return int64(v)
	case int16:
		return int64(v)
	case uint16:
		return int64(v)
	case int32:
		return int64(v)
	case uint32:
		return int64(v)
	case uint64:
		return int64(v)
	}
	return s.(int64)
}

func viewsOf[T Element](tensors [16]LocalTensor[T]) [16]devkit.View {
	var views [16]devkit.View
	for i, t := range tensors {
		views[i] = t.view
	}
	return views
}

func patternOf[P GatherPattern](pattern P) devkit.GatherPattern {
	switch p := any(pattern).(type) {
	case LocalTensor[uint8]:
		return devkit.GatherPattern{Bits: p.view}
	case LocalTensor[uint16]:
		return devkit.GatherPattern{Bits: p.view}
	case LocalTensor[uint32]:
		return devkit.GatherPattern{Bits: p.view}
	}
	return devkit.GatherPattern{BuiltIn: any(pattern).(int)}
}

// paddingOf takes the optional argument of a DataCopyPad into dst, which Go lets a kernel give more than once.
func paddingOf(dst devkit.View, optional []DataCopyPadExtParams) devkit.Padding {
	if len(optional) == 0 {
		return devkit.Padding{}
	}
	if len(optional) > 1 && dst.IsSet() {
		dst.Core().Fail(diag.Parameter, "", "DataCopyPad takes one set of padding parameters, not %d", len(optional))
	}
	p := optional[0]
	return devkit.Padding{IsPad: p.IsPad, Left: p.LeftPadding, Right: p.RightPadding, Value: p.PaddingValue.kit()}
}
