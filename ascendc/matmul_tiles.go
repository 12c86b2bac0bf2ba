package ascendc

// A product is the work of one IterateAll.
type product struct {
	tiling                 *TCubeTiling
	a, b, c                view
	transposeA, transposeB bool
	atomic                 bool
	m, n, k                int
	orgM, orgN, orgK, rowC int
	done                   int // tiles
	next                   *product
}

// A cubeTile is a part of a product's C that L0C holds at once.
type cubeTile struct{ row, column, m, n int }

func (p *product) tiles() int { return CeilDiv(p.m, p.tiling.BaseM) * CeilDiv(p.n, p.tiling.BaseN) }

func (p *product) tile(i int) cubeTile {
	t := p.tiling
	down, across := CeilDiv(p.m, t.BaseM), CeilDiv(p.n, t.BaseN)
	row, column := i%down*t.BaseM, i/down*t.BaseN
	if t.IterateOrder == ORDER_N {
		row, column = i/across*t.BaseM, i%across*t.BaseN
	}
	return cubeTile{row, column, min(t.BaseM, p.m-row), min(t.BaseN, p.n-column)}
}

func (p *product) partOfA(t cubeTile, from, depth int) l1Part {
	if p.transposeA {
		return l1Part{p.a.at(from*p.orgM + t.row), p.orgM, t.m, depth, true}
	}
	return l1Part{p.a.at(t.row*p.orgK + from), p.orgK, t.m, depth, false}
}

func (p *product) partOfB(t cubeTile, from, depth int) l1Part {
	if p.transposeB {
		return l1Part{p.b.at(t.column*p.orgK + from), p.orgK, t.n, depth, false}
	}
	return l1Part{p.b.at(from*p.orgN + t.column), p.orgN, t.n, depth, true}
}
