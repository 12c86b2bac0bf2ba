package matmul

import (
	"slices"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/nz"
	"github.com/aicoresim/aicoresim/isa"
)

// An l1Part is what one load brings to L1: a tile's rows of A or columns of B, over some steps along K.
type l1Part struct {
	gm        devkit.View
	rowLength int
	// width is the size along M or N, and depth that along K.
	width, depth int
	// kDown says that K runs down the stored matrix, and not along its rows.
	kDown bool
}

func (p *l1Part) stored() (rows, columns int) {
	if p.kDown {
		return p.depth, p.width
	}
	return p.width, p.depth
}

// An l1Cursor is a place in the sequence of parts that the products need.
type l1Cursor struct {
	product    *product
	tile, from int
}

// An l1Operand takes A or B from GM through L1 to L0. Its loads run ahead of the cube, across tiles and products.
type l1Operand struct {
	mm      *Matmul
	partOf  func(p *product, t tile, from, depth int) l1Part
	depth   int // of a whole part
	buffers []cubeBuffer
	// parts has the contents of each buffer. Turns go round, so the next to be loaded is the oldest.
	parts []l1Part
	turn  int
	ahead l1Cursor
	// due lists the buffers in the order in which the cube will read them, and read how far it is into the first.
	due  []int
	read int
}

func newL1Operand(mm *Matmul, partOf func(*product, tile, int, int) l1Part, steps int, buffers []cubeBuffer) l1Operand {
	return l1Operand{mm: mm, partOf: partOf, depth: steps * mm.tiling.BaseK, buffers: buffers,
		parts: make([]l1Part, len(buffers))}
}

// prefetch finds the next part in L1 or starts to load it, and reports whether it could.
func (o *l1Operand) prefetch() bool {
	at := &o.ahead
	if len(o.due) > len(o.buffers) || at.tile == at.product.tiles() && at.product.next == nil {
		return false
	}
	if at.tile == at.product.tiles() {
		*at = l1Cursor{product: at.product.next}
	}
	p := at.product
	part := o.partOf(p, p.tile(at.tile), at.from, min(o.depth, p.k-at.from))
	i := slices.Index(o.parts, part)
	if i < 0 {
		i = o.turn
		if slices.Contains(o.due, i) {
			return false
		}
		o.parts[i] = part
		o.turn = (i + 1) % len(o.buffers)
		o.loadL1(&o.buffers[i], &part)
	}
	o.due = append(o.due, i)
	at.from += o.depth
	if at.from >= p.k {
		at.tile, at.from = at.tile+1, 0
	}
	return true
}

func (o *l1Operand) loadL1(dst *cubeBuffer, part *l1Part) {
	rows, columns := part.stored()
	p := isa.Nd2NzParams{
		NdNum: 1, NValue: rows, DValue: columns, SrcDValue: part.rowLength,
		DstNzC0Stride: devkit.AlignUp(rows, isa.FractalRows), DstNzNStride: 1,
	}
	o.mm.core.ChargeScalar(o.mm.work.perLoad)
	dst.awaitEmpty()
	switch {
	case o.mm.staging != nil:
		nz.CopyThroughUB(dst.View, part.gm, &p, o.mm.staging.in)
	case part.rowLength <= nz.MaxRowLength:
		nz.Copy(dst.View, part.gm, &p)
	default:
		p.NValue, p.SrcDValue = 1, columns
		for row := range rows {
			nz.Copy(dst.AtBlock(row), part.gm.At(row*part.rowLength), &p)
		}
	}
	dst.setFull()
}

// loadL0 moves the next base block, which is k1 fractals deep, to L0. There its fractals are widthStride apart along
// M or N, and depthStride apart along K.
func (o *l1Operand) loadL0(dst devkit.View, k1, widthStride, depthStride int) {
	src, part := &o.buffers[o.due[0]], &o.parts[o.due[0]]
	rows, _ := part.stored()
	across := fractalAxis{count: fractalsOf(part.width), dst: widthStride, src: 1}
	along := fractalAxis{count: k1, dst: depthStride, src: fractalsOf(rows)}
	if part.kDown {
		across.src, along.src = along.src, across.src
	}
	src.awaitFull()
	loadFractals(dst, atFractal(src.View, o.read*along.src), across, along, part.kDown)
	o.read += k1
	if o.read < fractalsOf(part.depth) {
		return
	}
	done := o.due[0]
	o.due = slices.Delete(o.due, 0, 1)
	o.read = 0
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

// A fractalAxis is one side of a block of fractals, with its strides in the destination and in the source.
type fractalAxis struct{ count, dst, src int }

// loadFractals moves a block of fractals with the fewest LoadData calls.
func loadFractals(dst, src devkit.View, outer, inner fractalAxis, transpose bool) {
	if outer.dst < inner.dst {
		outer, inner = inner, outer
	}
	if outer.src == inner.count*inner.src && outer.dst == inner.count*inner.dst {
		outer.count, inner.count = 1, outer.count*inner.count
	} else if outer.count > inner.count && (outer.dst == 1 || isa.Has(dst.Core().Chip(), isa.LoadDataGap)) {
		outer, inner = inner, outer
	}
	for i := range outer.count {
		for j := 0; j < inner.count; j += isa.MaxRepeat {
			to := atFractal(dst, i*outer.dst+j*inner.dst)
			from := atFractal(src, i*outer.src+j*inner.src)
			devkit.LoadData(isa.LoadData, to, from, isa.LoadDataParams{
				RepeatTimes: min(isa.MaxRepeat, inner.count-j),
				SrcStride:   inner.src,
				DstGap:      inner.dst - 1,
				IfTranspose: transpose,
			})
		}
	}
}

func atFractal(v devkit.View, fractals int) devkit.View { return v.AtBlock(fractals * isa.FractalRows) }
