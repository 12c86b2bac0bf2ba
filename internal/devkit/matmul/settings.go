package matmul

import (
	"cmp"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// An Input is a tensor that a setter is given. One in UB is copied to GM at once, and Elements is its size.
type Input struct {
	Tensor   devkit.View
	Elements int
}

// InputOf is a local tensor to the end of its buffer.
func InputOf(local devkit.View) Input {
	if !local.IsSet() {
		return Input{}
	}
	return Input{local, local.Size()}
}

// edit ends an iteration, as the setters of operands and shapes do.
func (mm *Matmul) edit() *product {
	mm.breakOff()
	return &mm.setup
}

// SetTensorA says where this core's part of A starts. A is stored M x K, or K x M if it is transposed.
func (mm *Matmul) SetTensorA(a Input, isTransposed bool) {
	if isTransposed && (mm.config.A.DType == tensor.Int4 || mm.config.A.Format == Vector) {
		mm.refuse("", "an A of int4, or one that is a vector, cannot be transposed")
	}
	p := mm.edit()
	p.a, p.transposeA = mm.reachable("A", a), isTransposed
}

// SetTensorB says where this core's part of B starts. B is stored K x N, or N x K if it is transposed.
func (mm *Matmul) SetTensorB(b Input, isTransposed bool) {
	p := mm.edit()
	p.b, p.transposeB = mm.reachable("B", b), isTransposed
}

// SetBias gives a value for each column of the single shape, from which every row's sum starts.
func (mm *Matmul) SetBias(bias Input) {
	needsFixpipe(mm.core, "a bias")
	has, sums := bias.Tensor.DType(), mm.config.accumulator()
	switch {
	case !bias.Tensor.IsSet():
		mm.refuse("", "the bias is not set")
	case has != sums && (has != tensor.Float16 || sums != tensor.Float32):
		mm.refuse("make it "+sums.String(), "a bias of %s does not suit %s", has, mm.config.A.DType)
	}
	mm.edit().bias = mm.reachable("the bias", bias)
}

// DisableBias holds until the next SetBias.
func (mm *Matmul) DisableBias() { mm.setup.bias = devkit.View{} }

// SetQuantScalar gives the scale of every element, for a C that is quantised.
func (mm *Matmul) SetQuantScalar(scale isa.Scale) {
	mm.setup.to.scaling = scaling{isSet: true, all: scale}
}

// SetQuantVector gives an [isa.Scale] for each column of the single shape, in GM or L1.
func (mm *Matmul) SetQuantVector(scales devkit.View) {
	if !scales.IsSet() || inUB(scales) || scales.DType().Size() != isa.ScaleBytes {
		mm.refuse("", "SetQuantVector takes a tensor of uint64 in GM or L1")
	}
	mm.setup.to.scaling = scaling{isSet: true, byColumn: scales}
}

// SetSingleShape replaces the tiling's SingleCoreM, SingleCoreN and SingleCoreK.
func (mm *Matmul) SetSingleShape(m, n, k int) {
	if min(m, n, k) < 1 {
		mm.refuse("skip a product that is empty",
			"the single shape has M = %d, N = %d and K = %d; each must be 1 or more", m, n, k)
	}
	p := mm.edit()
	p.m, p.n, p.k = m, n, k
}

// SetTail is SetSingleShape for the last core's smaller part. A size of -1 stays as it is.
func (mm *Matmul) SetTail(m, n, k int) {
	sizeOr := func(size, otherwise int) int {
		if size == -1 {
			return otherwise
		}
		return size
	}
	mm.SetSingleShape(sizeOr(m, mm.setup.m), sizeOr(n, mm.setup.n), sizeOr(k, mm.setup.k))
}

// SetOrgShape replaces the tiling's M, N and K, which give the row lengths of A and B, and sets that of C. A and B
// each have a K of their own. A rowC of 0 means n.
func (mm *Matmul) SetOrgShape(m, n, ka, kb, rowC int) {
	rowC = cmp.Or(rowC, n)
	if min(m, n, ka, kb, rowC) < 1 {
		mm.refuse("", "the whole matrices have M = %d, N = %d, Ka = %d and Kb = %d, and C has rows of %d; "+
			"each must be 1 or more", m, n, ka, kb, rowC)
	}
	p := mm.edit()
	p.orgM, p.orgN, p.orgKa, p.orgKb, p.to.rowLength = m, n, ka, kb, rowC
}

// product is the present settings, once they are complete.
func (mm *Matmul) product() product {
	p, c := mm.setup, &mm.config
	switch {
	case !p.a.IsSet() || !p.b.IsSet():
		mm.refuse("call SetTensorA and SetTensorB first", "A or B is not set")
	case inL1(p.a) != c.A.InPlace || inL1(p.b) != c.B.InPlace:
		mm.refuse("", "A or B is in L1 though its type says that it is not, or the reverse")
	case c.A.Format == Vector && p.m != 1:
		mm.refuse("", "A is a vector, and M is %d", p.m)
	}
	p.check(mm.core)
	p.plan()
	return p
}

// destination is where the cube is to put C.
func (mm *Matmul) destination(out Output) destination {
	to := mm.setup.to
	switch {
	case !out.C.IsSet():
		mm.refuse("", "C is not set")
	case out.C.DType() != mm.config.C.DType:
		mm.refuse("", "C is a tensor of %s, not %s", out.C.DType(), mm.config.C.DType)
	case out.Atomic > isa.AtomicMin || out.Atomic != isa.AtomicNone && out.C.Buffer().Space != isa.GM:
		mm.refuse("", "enAtomic is %d; it must be 0 to 3 for a C in GM, and otherwise 0", out.Atomic)
	case mm.config.quantises() && !to.scaling.isSet:
		mm.refuse("call SetQuantScalar or SetQuantVector first",
			"a C of %s is scaled on its way out, and no scale is set", mm.config.C.DType)
	}
	to.c, to.atomic, to.sequential = out.C, out.Atomic, out.Sequential
	to.rows, to.n = mm.setup.orgM, mm.setup.n
	switch {
	case inUB(out.C):
		to.c = mm.mirrorOf("C", out.C, out.Elements)
	case inL1(out.C):
		to.rows = devkit.AlignUp(mm.setup.m, isa.FractalRows)
	case mm.config.C.Format == NDAlign:
		to.rowLength = devkit.AlignUp(to.rowLength, c0(out.C.DType()))
	}
	return to
}

func inUB(v devkit.View) bool { return v.IsSet() && v.Buffer().Space == isa.UB }
func inL1(v devkit.View) bool { return v.IsSet() && v.Buffer().Space == isa.L1 }
