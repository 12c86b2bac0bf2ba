package matmul

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Batch is several products of the single shape. An operand with fewer matrices than the other is broadcast.
type Batch struct {
	A, B, C Batched
	// SharesBias gives all products the first one's bias.
	SharesBias bool
}

// Batched says where one operand's matrices are.
type Batched struct {
	Layout BatchLayout
	// Count is the matrices of A or B. That of C follows from them.
	Count int
	// Stride, unless 0, is the elements from one matrix of A or B to the next.
	Stride int
	// B, N and G are the sizes of the axes that count matrices, and D is the last axis.
	B, N, G, D int
}

// A BatchLayout is the order of a tensor's axes. S and D are those of one matrix.
type BatchLayout uint8

// The layouts.
const (
	Normal BatchLayout = iota // one matrix after another, as in BNGS1S2 too
	BSNGD
	SBNGD
	BNGS1S2
)

func (b *Batched) isInterleaved() bool { return b.Layout == BSNGD || b.Layout == SBNGD }

// rowLength is the elements from one row of a matrix to its next.
func (b *Batched) rowLength(columns int) int {
	switch b.Layout {
	case BSNGD:
		return b.N * b.G * b.D
	case SBNGD:
		return b.B * b.N * b.G * b.D
	}
	return columns
}

// offset is the elements from the first matrix to another.
func (b *Batched) offset(i, rows, columns int) int {
	switch {
	case b.Stride != 0:
		return i * b.Stride
	case b.Layout == BSNGD:
		heads := b.N * b.G
		return i/heads*rows*b.rowLength(columns) + i%heads*columns
	case b.Layout == SBNGD:
		return i * columns
	}
	return i * rows * columns
}

// pick is the matrix for one of so many products. Along G, or without axes, it serves neighbours.
func (b *Batched) pick(i, products int) int {
	if b.Layout == Normal || b.G == 1 {
		return i / (products / b.Count)
	}
	return i % b.Count
}

// terms is the products that are summed into one C: those along G, if C has no such axis.
func (b *Batch) terms() int {
	if b.C.Layout == Normal || b.C.G != 1 {
		return 1
	}
	return max(b.A.G, b.B.G, 1)
}

func (b *Batch) products() int { return max(b.A.Count, b.B.Count) }

// IterateBatch is IterateAll for each product of a batch. If the output is sequential, so are the matrices of C.
func (mm *Matmul) IterateBatch(b Batch, out Output) {
	to := mm.destination(out)
	if out.Sequential {
		b.C.Layout = BNGS1S2
	}
	mm.run(mm.batchProducts(&b, 0, to, inUB(out.C)), out)
	if inUB(out.C) {
		mm.copyBatchToUB(&b, out, to.c)
	}
}

// IterateNBatch is IterateBatch for so many batches in a row, into the workspace. If it is asynchronous and the kernel
// does not wait, GetBatchTensorC takes them one by one.
func (mm *Matmul) IterateNBatch(batches int, b Batch, out Output) {
	out.C = mm.workspace()
	if batches < 1 {
		mm.refuse("", "IterateNBatch is given %d batches", batches)
	}
	var products []product
	for i := range batches {
		products = append(products, mm.batchProducts(&b, i, mm.destination(out), false)...)
	}
	if !out.Async || out.WillWait || mm.client == nil {
		mm.run(products, out)
		return
	}
	mm.breakOff()
	mm.checkTaken()
	each := len(products) / batches
	for i := range batches {
		batch := products[i*each:][:each]
		mm.cache.results = append(mm.cache.results, cached{at: batch[0].to.c, reply: mm.client.runForReply(batch)})
	}
}

// GetBatchTensorC copies the next batch of an asynchronous IterateNBatch to UB.
func (mm *Matmul) GetBatchTensorC(b Batch, out Output) { mm.copyBatchToUB(&b, out, mm.NextCached()) }

// copyBatchToUB keeps the order of C's axes, and leaves out the matrices that are not the batch's.
func (mm *Matmul) copyBatchToUB(b *Batch, out Output, src devkit.View) {
	p, count := &mm.setup, b.products()/b.terms()
	if !b.C.isInterleaved() {
		mm.copyToUB(out, src, count*p.m, p.n)
		return
	}
	mm.copyRowsToUB(out, src, p.m, count*p.n, b.C.rowLength(p.n))
}

// batchProducts lists the products of one batch among several in a row.
func (mm *Matmul) batchProducts(b *Batch, batch int, to destination, toUB bool) []product {
	mm.checkBatch(b)
	p, terms, c := mm.product(), b.terms(), &mm.config
	rowsA, columnsA := mm.matrixInBatch(&c.A, p.transposeA, p.m)
	rowsB, columnsB := mm.matrixInBatch(&c.B, !p.transposeB, p.n)
	p.orgM, p.orgKa = uprightOrg(p.transposeA, rowsA, b.A.rowLength(columnsA))
	p.orgN, p.orgKb = uprightOrg(!p.transposeB, rowsB, b.B.rowLength(columnsB))
	offsetA := func(i int) int { return b.A.offset(batch*b.A.Count+b.A.pick(i, b.products()), rowsA, columnsA) }
	offsetB := func(i int) int { return b.B.offset(batch*b.B.Count+b.B.pick(i, b.products()), rowsB, columnsB) }
	if p.terms = terms; terms > 1 {
		p.termA, p.termB = offsetA(1)-offsetA(0), offsetB(1)-offsetB(0)
	}

	rowsC, columnsC, layoutC := p.m, p.n, b.C
	switch {
	case c.C.Format == NZ:
		rowsC, columnsC = devkit.AlignUp(p.m, isa.FractalRows), devkit.AlignUp(p.n, isa.FractalRows)
	case c.C.Format == NDAlign && !toUB:
		columnsC = devkit.AlignUp(p.n, c0(c.C.DType))
		layoutC.D = devkit.AlignUp(layoutC.D, c0(c.C.DType))
	}
	p.to = to
	p.to.rows, p.to.rowLength, p.to.sequential = rowsC, layoutC.rowLength(columnsC), false

	products := make([]product, b.products()/terms)
	for i := range products {
		one, index := p, batch*len(products)+i
		one.a, one.b = p.a.At(offsetA(i*terms)), p.b.At(offsetB(i*terms))
		one.to.c = to.c.At(layoutC.offset(index, rowsC, columnsC))
		if p.bias.IsSet() && !b.SharesBias {
			one.bias = p.bias.At(index * p.n)
		}
		products[i] = one
	}
	return products
}

// matrixInBatch gives the stored size of one A or B.
func (mm *Matmul) matrixInBatch(t *Type, kDown bool, width int) (rows, columns int) {
	m := matrix{View: mm.setup.a, kDown: kDown}
	rows, columns = m.upright(width, mm.setup.k)
	switch {
	case t.InPlace:
		return m.rowsInL1(rows), devkit.AlignUp(columns, c0(t.DType))
	case t.Format == NZ:
		return devkit.AlignUp(rows, isa.FractalRows), devkit.AlignUp(columns, c0(t.DType))
	}
	return rows, columns
}

func uprightOrg(kDown bool, rows, columns int) (width, depth int) {
	return (&matrix{kDown: kDown}).upright(rows, columns)
}

func (mm *Matmul) checkBatch(b *Batch) {
	const most = 1 << 20
	c, fewer := &mm.config, min(b.A.Count, b.B.Count)
	switch {
	case fewer < 1 || b.products() > most || b.products()%fewer != 0:
		mm.refuse("", "the batch has %d of A and %d of B; one must be a multiple of the other", b.A.Count, b.B.Count)
	case b.products()%b.terms() != 0:
		mm.refuse("", "C sums %d products along G, and the batch has %d", b.terms(), b.products())
	case c.A.DType == tensor.Int4 || c.quantises() || c.PartialOutput:
		mm.refuse("", "a batch has no int4, no C that is quantised, and no partial output")
	}
	for i, t := range [...]*Type{&c.A, &c.B, &c.C} {
		switch o := [...]*Batched{&b.A, &b.B, &b.C}[i]; {
		case o.Layout > BNGS1S2 || o.Layout != Normal && min(o.B, o.N, o.G, o.D) < 1:
			mm.refuse("give them to the tiling, with SetALayout and its relatives",
				"the axes of %c are B = %d, N = %d, G = %d and D = %d", 'A'+i, o.B, o.N, o.G, o.D)
		case o.isInterleaved() && (t.InPlace || t.Format == NZ):
			mm.refuse("", "%c is in NZ, which the layouts BSNGD and SBNGD cannot be", 'A'+i)
		}
	}
}
