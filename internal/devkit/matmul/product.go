package matmul

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A product is the work of one IterateAll.
type product struct {
	tiling                 *Tiling
	config                 *Config
	a, b, bias             devkit.View
	transposeA, transposeB bool
	// The single shape, and the whole matrices' sizes, which give their row lengths.
	m, n, k                  int
	orgM, orgN, orgKa, orgKb int
	// terms is 1, unless C is the sum of several products. Their matrices are so many elements apart.
	terms, termA, termB int
	to                  destination
	copyA, copyB        func(Part)
	// triangle has the tiles, if some are left out.
	triangle []tile

	// The rest is the cube's.

	// firstStep is where along K each tile starts.
	firstStep int
	// done counts whole tiles, and doneSteps the steps of the next.
	done, doneSteps int
	next            *product
}

// A tile is a part of a product's C that L0C holds at once.
type tile struct{ row, column, m, n int }

// on is the product as another core sees it.
func (p product) on(k *devkit.Core) *product {
	p.a, p.b, p.bias, p.to = p.a.On(k), p.b.On(k), p.bias.On(k), p.to.on(k)
	return &p
}

func (p *product) grid() (down, across int) {
	return devkit.CeilDiv(p.m, p.tiling.BaseM), devkit.CeilDiv(p.n, p.tiling.BaseN)
}

// plan picks the tiles of a triangle.
func (p *product) plan() {
	if p.config.Triangle == Whole {
		return
	}
	down, across := p.grid()
	for i := range down * across {
		t := p.tileOfGrid(i)
		below := t.row/p.tiling.BaseM - t.column/p.tiling.BaseN
		if below == 0 || (below > 0) == (p.config.Triangle == Lower) {
			p.triangle = append(p.triangle, t)
		}
	}
}

func (p *product) tiles() int {
	if p.triangle != nil {
		return len(p.triangle)
	}
	down, across := p.grid()
	return down * across
}

func (p *product) tile(i int) tile {
	if p.triangle != nil {
		return p.triangle[i]
	}
	return p.tileOfGrid(i)
}

func (p *product) tileOfGrid(i int) tile {
	t := p.tiling
	down, across := p.grid()
	row, column := placeInBands(i, down, across, t.StepN)
	if t.IterateOrder == OrderN {
		column, row = placeInBands(i, across, down, t.StepM)
	}
	row, column = row*t.BaseM, column*t.BaseN
	return tile{row, column, min(t.BaseM, p.m-row), min(t.BaseN, p.n-column)}
}

// placeInBands goes through a grid in bands of some tiles, each for the grid's whole length.
func placeInBands(i, length, breadth, band int) (along, across int) {
	band = max(band, 1)
	first := i / (length * band) * band
	i -= first * length
	band = min(band, breadth-first)
	return i / band, first + i%band
}

// steps is the Mmads of one tile.
func (p *product) steps() int { return p.terms * devkit.CeilDiv(p.k, p.tiling.BaseK) }

// step gives the term of one of them, and where along K it starts.
func (p *product) step(i int) (term, from int) {
	each := devkit.CeilDiv(p.k, p.tiling.BaseK)
	return i / each, (i + p.firstStep) % each * p.tiling.BaseK
}

// stepsOfResult is the Mmads of one Iterate.
func (p *product) stepsOfResult() int {
	if p.config.PartialOutput {
		return 1
	}
	return p.steps()
}

func (p *product) results() int { return p.tiles() * p.steps() / p.stepsOfResult() }

func (p *product) tileOfResult(i int) tile { return p.tile(i * p.stepsOfResult() / p.steps()) }

// A matrix is A or B as it is stored. Its width is along M or N, and its depth along K.
type matrix struct {
	devkit.View
	format Format
	// kDown says that K runs down the stored matrix, and not along its rows.
	kDown bool
	// pitch is the length of a row, or in NZ the rows of a strip.
	pitch int
}

// A side is one operand's view of a product.
type side struct {
	matrix
	width, base int
	copy        func(Part)
}

func (p *product) sideA(term int) side {
	a := p.stored(p.a.At(term*p.termA), &p.config.A, p.transposeA, p.m, p.orgM, p.orgKa)
	return side{a, p.m, p.tiling.BaseM, p.copyA}
}

func (p *product) sideB(term int) side {
	b := p.stored(p.b.At(term*p.termB), &p.config.B, !p.transposeB, p.n, p.orgN, p.orgKb)
	return side{b, p.n, p.tiling.BaseN, p.copyB}
}

func (p *product) stored(v devkit.View, t *Type, kDown bool, width, orgWidth, orgDepth int) matrix {
	m := matrix{View: v, format: t.Format, kDown: kDown}
	// As in the vendor's library, a matrix in L1 is only the single shape, unless the tiling is constant.
	if t.InPlace && !p.tiling.Constant {
		orgWidth, orgDepth = width, p.k
	}
	rows, columns := m.upright(orgWidth, orgDepth)
	switch {
	case t.InPlace && t.Format != Vector:
		m.format, m.pitch = NZ, m.rowsInL1(rows)
	case t.Format == NZ:
		m.pitch = devkit.AlignUp(rows, isa.FractalRows)
	default:
		m.pitch = columns
	}
	return m
}

// upright turns a width and a depth, or places along them, into the stored matrix's rows and columns.
func (m *matrix) upright(across, along int) (row, column int) {
	if m.kDown {
		return along, across
	}
	return across, along
}

// rowsInL1 pads a strip to whole fractals, or to whole squares if they are to be transposed.
func (m *matrix) rowsInL1(rows int) int {
	if m.kDown {
		return devkit.AlignUp(rows, squareOf(m.DType()))
	}
	return devkit.AlignUp(rows, isa.FractalRows)
}

// from is the matrix from a place on, which in NZ is the start of a strip.
func (m matrix) from(across, along int) matrix {
	row, column := m.upright(across, along)
	if m.format == NZ {
		m.View = m.At(column*m.pitch + row*c0(m.DType()))
	} else {
		m.View = m.At(row*m.pitch + column)
	}
	return m
}

// check wants every tile to start on a byte, and in NZ on a strip.
func (p *product) check(k *devkit.Core) {
	if c := &p.config.C; c.Format == NZ && p.n > p.tiling.BaseN && p.tiling.BaseN%squareOf(c.DType) != 0 {
		k.Fail(diag.Parameter, "", "Matmul: the strips of C have %d columns, and its base block %d",
			squareOf(c.DType), p.tiling.BaseN)
	}
	for i, s := range [...]side{p.sideA(0), p.sideB(0)} {
		_, columns := s.upright(s.width, p.k)
		switch strip := c0(s.DType()); {
		case s.DType() == tensor.Int4 && (columns%2 != 0 || s.pitch%2 != 0 && s.format != NZ):
			k.Fail(diag.Parameter, "pad it with zeros", "Matmul: the rows of %c hold an odd number of int4", 'A'+i)
		case s.format == NZ && s.kDown && s.width > s.base && s.base%strip != 0:
			k.Fail(diag.Parameter, "", "Matmul: the strips of %c have %d columns, and its base block %d", 'A'+i, strip, s.base)
		}
	}
}
