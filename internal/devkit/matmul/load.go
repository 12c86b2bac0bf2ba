package matmul

import (
	"slices"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/nz"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// An l1Part is what one load brings to L1: some tiles' rows of A or columns of B, over some steps along K.
type l1Part struct {
	// source starts at the part's corner.
	source       matrix
	width, depth int
}

// inL1 is the part as it lies in a buffer.
func (p *l1Part) inL1(buffer devkit.View) matrix {
	m := p.source
	m.View = buffer
	if m.format != Vector {
		rows, _ := m.upright(p.width, p.depth)
		m.format, m.pitch = NZ, m.rowsInL1(rows)
	}
	return m
}

// An l1Cursor is a place in the sequence of parts that the products need.
type l1Cursor struct {
	product    *product
	tile, step int
}

// An l1Operand takes A or B from GM through L1 to L0. Its loads run ahead of the cube, across tiles and products.
type l1Operand struct {
	cube   *cube
	sideOf func(p *product, term int) side
	isLeft bool
	share  l1Share
	// buffers is empty for an operand that the kernel has put in L1.
	buffers []cubeBuffer
	// parts has the contents of each buffer. Turns go round, so the next to be loaded is the oldest.
	parts []l1Part
	turn  int
	ahead l1Cursor
	// due lists the buffers in the order in which the cube will read them.
	due []int
}

func newL1Operand(c *cube, sideOf func(*product, int) side, share l1Share, buffers []cubeBuffer) l1Operand {
	return l1Operand{cube: c, sideOf: sideOf, share: share, buffers: buffers, parts: make([]l1Part, len(buffers))}
}

// prefetch finds the next part in L1 or starts to load it, and reports whether it could.
func (o *l1Operand) prefetch() bool {
	at := &o.ahead
	atEnd := at.tile == at.product.tiles()
	if len(o.buffers) == 0 || len(o.due) > len(o.buffers) || atEnd && at.product.next == nil {
		return false
	}
	if atEnd {
		*at = l1Cursor{product: at.product.next}
	}
	p, t := at.product, at.product.tile(at.tile)
	term, from := p.step(at.step)
	s, across, along := o.sideOf(p, term), t.column, from-from%o.share.depth
	if o.isLeft {
		across = t.row
	}
	across -= across % o.share.width
	part := l1Part{s.from(across, along), min(o.share.width, s.width-across), min(o.share.depth, p.k-along)}
	i := slices.Index(o.parts, part)
	if i < 0 {
		i = o.turn
		if slices.Contains(o.due, i) {
			return false
		}
		o.parts[i] = part
		o.turn = (i + 1) % len(o.buffers)
		dst := &o.buffers[i]
		o.cube.core.ChargeScalar(o.cube.work.perLoad)
		dst.awaitEmpty()
		if s.copy != nil {
			s.copy(Part{dst.View, across / s.base, along / p.tiling.BaseK, part.width, part.depth})
		} else {
			o.loadL1(dst.View, &part)
		}
		dst.setFull()
	}
	o.due = append(o.due, i)
	at.step += devkit.CeilDiv(along+part.depth-from, p.tiling.BaseK)
	if at.step == p.steps() {
		at.tile, at.step = at.tile+1, 0
	}
	return true
}

func (o *l1Operand) loadL1(dst devkit.View, part *l1Part) {
	src, pitch := part.source.View, part.source.pitch
	rows, columns := part.source.upright(part.width, part.depth)
	stripBlocks := 1
	if part.source.format != Vector {
		stripBlocks = part.inL1(dst).pitch
	}
	strips := devkit.CeilDiv(columns, c0(src.DType()))
	if src.DType() == tensor.Int4 { // copies count bytes
		dst, src, columns = dst.As(tensor.Int8), src.As(tensor.Int8), columns/2
		if part.source.format != NZ {
			pitch /= 2
		}
	}
	p := isa.Nd2NzParams{
		NdNum: 1, NValue: rows, DValue: columns, SrcDValue: pitch, DstNzC0Stride: stripBlocks, DstNzNStride: 1,
	}
	staging := o.cube.staging
	switch {
	case part.source.format == NZ:
		if staging != nil { // this buffer's flags are those of MTE3
			nz.HandOver(dst.Core(), isa.MTE3, isa.MTE2)
			defer nz.HandOver(dst.Core(), isa.MTE2, isa.MTE3)
		}
		nz.CopyRows(dst, src, strips, rows, stripBlocks*isa.BlockBytes, pitch*isa.BlockBytes)
	case staging != nil:
		nz.CopyThroughUB(dst, src, &p, staging.in.As(src.DType()))
	case pitch <= nz.MaxRowLength:
		nz.Copy(dst, src, &p)
	default:
		p.NValue, p.SrcDValue = 1, columns
		for row := range rows {
			nz.Copy(dst.AtBlock(row), src.At(row*pitch), &p)
		}
	}
}

// loadL0 moves a base block to L0. Its corner is at across and along in the single shape.
func (o *l1Operand) loadL0(dst devkit.View, p *product, term, across, width, along, depth int) {
	if len(o.buffers) == 0 {
		baseBlock{o.sideOf(p, term).matrix, across, along, width, depth}.moveTo(dst, o.isLeft)
		return
	}
	src, part := &o.buffers[o.due[0]], &o.parts[o.due[0]]
	across, along = across%o.share.width, along%o.share.depth
	src.awaitFull()
	baseBlock{part.inL1(src.View), across, along, width, depth}.moveTo(dst, o.isLeft)
	if along+depth < part.depth {
		return
	}
	done := o.due[0]
	o.due = slices.Delete(o.due, 0, 1)
	if !slices.Contains(o.due, done) {
		src.setEmpty()
	}
}

// forget drops what L1 holds, and what was loaded for an iteration that has been broken off.
func (o *l1Operand) forget() {
	for i := range o.buffers {
		if slices.Contains(o.due, i) {
			o.buffers[i].awaitFull()
			o.buffers[i].setEmpty()
		}
	}
	o.due = o.due[:0]
	clear(o.parts)
}
