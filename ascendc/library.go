package ascendc

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/formula"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/tensor"
)

// LibraryParams stand for what Ascend C's overloads and template flags add to most library calls. Each may be left out.
type LibraryParams struct {
	// SharedTmpBuffer is the scratch. Without it, the call takes the UB that the kernel has left free.
	SharedTmpBuffer LocalTensor[uint8]
	// IsReuseSource lets the call overwrite its source, which saves some calls scratch.
	IsReuseSource bool
}

func (p LibraryParams) formula() formula.Params {
	return formula.Params{Tmp: tmpOf(p.SharedTmpBuffer), IsReuseSource: p.IsReuseSource}
}

// GeluParams are [LibraryParams] for [Gelu] and its faster forms.
type GeluParams struct {
	SharedTmpBuffer LocalTensor[uint8]
	// HighPrecision computes half in float32.
	HighPrecision bool
	// HighPerformance multiplies by the estimate of [Reciprocal], and does not divide.
	HighPerformance bool
}

func (p GeluParams) formula() formula.Params {
	return formula.Params{Tmp: tmpOf(p.SharedTmpBuffer), HighPrecision: p.HighPrecision, HighPerformance: p.HighPerformance}
}

func runFormula[P interface{ formula() formula.Params }](name string, a formula.Args, p []P) {
	formula.Run(name, a, optional(a.Dst, p).formula())
}

func formulaSizes(name string, srcShape tensor.Shape, typeSize int, isReuseSource bool) frame.Sizes {
	return formula.Sizes(name, formula.Query{Elements: srcShape.Elements(), TypeSize: typeSize, IsReuseSource: isReuseSource})
}

func tmpOf(shared LocalTensor[uint8]) frame.Tmp { return frame.Tmp{Buffer: shared.view} }

// optional takes the last argument of a call into dst, which Go lets a kernel leave out, or give more than once.
func optional[P any](dst devkit.View, given []P) (p P) {
	if len(given) > 1 && dst.IsSet() {
		dst.Core().Fail(diag.Parameter, "", "the call takes one %T, not %d", p, len(given))
	}
	if len(given) > 0 {
		p = given[0]
	}
	return p
}
