package matmul

import (
	"cmp"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
)

// Setters describe the next product, of a [Matmul] or of a [Client].
type Setters interface {
	SetTensorA(a devkit.View, isTransposed bool)
	SetTensorB(b devkit.View, isTransposed bool)
	SetSingleShape(m, n, k int)
	SetTail(m, n, k int)
	SetOrgShape(m, n, k, rowC int)
	SetOrgKb(k int)
}

// settings are what the setters have said.
type settings struct {
	core  *devkit.Core
	setup product
	// beforeEdit ends an iteration, as every setter does.
	beforeEdit func()
}

func newSettings(k *devkit.Core, t *Tiling, beforeEdit func()) settings {
	return settings{core: k, beforeEdit: beforeEdit, setup: product{
		tiling: t,
		orgM:   t.M, orgN: t.N, orgKa: t.K, orgKb: t.K, rowC: t.N,
		m: t.SingleCoreM, n: t.SingleCoreN, k: t.SingleCoreK,
	}}
}

func (s *settings) edit() *product {
	s.beforeEdit()
	return &s.setup
}

func (s *settings) checkOperands() {
	if !s.setup.a.IsSet() || !s.setup.b.IsSet() {
		s.core.Fail(diag.Parameter, "call SetTensorA and SetTensorB first", "Matmul: A or B is not set")
	}
}

// SetTensorA says where this core's part of A starts. A is stored M x K, or K x M if it is transposed.
func (s *settings) SetTensorA(a devkit.View, isTransposed bool) {
	p := s.edit()
	p.a, p.transposeA = a, isTransposed
}

// SetTensorB says where this core's part of B starts. B is stored K x N, or N x K if it is transposed.
func (s *settings) SetTensorB(b devkit.View, isTransposed bool) {
	p := s.edit()
	p.b, p.transposeB = b, isTransposed
}

// SetSingleShape replaces the tiling's SingleCoreM, SingleCoreN and SingleCoreK.
func (s *settings) SetSingleShape(m, n, k int) {
	if min(m, n, k) < 1 {
		s.core.Fail(diag.Parameter, "skip a product that is empty",
			"Matmul: the single shape has M = %d, N = %d and K = %d; each must be 1 or more", m, n, k)
	}
	p := s.edit()
	p.m, p.n, p.k = m, n, k
}

// SetTail is SetSingleShape for the last core's smaller part. A size of -1 stays as it is.
func (s *settings) SetTail(m, n, k int) {
	sizeOr := func(size, otherwise int) int {
		if size == -1 {
			return otherwise
		}
		return size
	}
	s.SetSingleShape(sizeOr(m, s.setup.m), sizeOr(n, s.setup.n), sizeOr(k, s.setup.k))
}

// SetOrgShape replaces the tiling's M, N and K, which give the row lengths of A and B, and sets that of C.
// A rowC of 0 means n.
func (s *settings) SetOrgShape(m, n, k, rowC int) {
	rowC = cmp.Or(rowC, n)
	if min(m, n, k, rowC) < 1 {
		s.core.Fail(diag.Parameter, "",
			"Matmul: SetOrgShape is given %d, %d, %d and %d; each must be 1 or more", m, n, k, rowC)
	}
	p := s.edit()
	p.orgM, p.orgN, p.orgKa, p.orgKb, p.rowC = m, n, k, k, rowC
}

// SetOrgKb gives B a K of its own, which is the length of its rows if it is transposed.
func (s *settings) SetOrgKb(k int) {
	if k < 1 {
		s.core.Fail(diag.Parameter, "", "Matmul: Kb is %d; it must be 1 or more", k)
	}
	s.edit().orgKb = k
}
