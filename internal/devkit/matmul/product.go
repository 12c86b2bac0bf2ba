package matmul

import "github.com/aicoresim/aicoresim/internal/devkit"

// A product is the work of one IterateAll.
type product struct {
	tiling                 *Tiling
	a, b, c                devkit.View
	transposeA, transposeB bool
	atomic                 bool
	// The single shape, and the whole matrices' sizes, which give their row lengths.
	m, n, k                        int
	orgM, orgN, orgKa, orgKb, rowC int
	done                           int // tiles
	next                           *product
}

// A tile is a part of a product's C that L0C holds at once.
type tile struct{ row, column, m, n int }

func (p *product) tiles() int {
	return devkit.CeilDiv(p.m, p.tiling.BaseM) * devkit.CeilDiv(p.n, p.tiling.BaseN)
}

func (p *product) tile(i int) tile {
	t := p.tiling
	down, across := devkit.CeilDiv(p.m, t.BaseM), devkit.CeilDiv(p.n, t.BaseN)
	row, column := i%down*t.BaseM, i/down*t.BaseN
	if t.IterateOrder == OrderN {
		row, column = i/across*t.BaseM, i%across*t.BaseN
	}
	return tile{row, column, min(t.BaseM, p.m-row), min(t.BaseN, p.n-column)}
}

func (p *product) partOfA(t tile, from, depth int) l1Part {
	if p.transposeA {
		return l1Part{p.a.At(from*p.orgM + t.row), p.orgM, t.m, depth, true}
	}
	return l1Part{p.a.At(t.row*p.orgKa + from), p.orgKa, t.m, depth, false}
}

func (p *product) partOfB(t tile, from, depth int) l1Part {
	if p.transposeB {
		return l1Part{p.b.At(t.column*p.orgKb + from), p.orgKb, t.n, depth, false}
	}
	return l1Part{p.b.At(from*p.orgN + t.column), p.orgN, t.n, depth, true}
}
