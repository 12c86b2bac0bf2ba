package matmul

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// A destination is where a product's tiles go.
type destination struct {
	// c is where the single shape starts, and n is its width.
	c devkit.View
	n int
	// rowLength is that of the whole C, and rows is its height, which in NZ is that of a strip.
	rowLength, rows int
	atomic          isa.AtomicMode
	// sequential puts a tile at c, with no gaps. c then moves on by slot elements.
	sequential bool
	slot       int
	scaling    scaling
	copyOut    func(Result)
	// stored, if not nil, follows each tile.
	stored func()
}

// scaling is how a C that is quantised gets there from the sums.
type scaling struct {
	isSet    bool
	all      isa.Scale
	byColumn devkit.View
}

func (d destination) on(k *devkit.Core) destination {
	d.c, d.scaling.byColumn = d.c.On(k), d.scaling.byColumn.On(k)
	return d
}

// copyOut takes the tile in L0C to its place in C.
func (c *cube) copyOut(to *destination) {
	k, t, d := c.core, c.tile, *to
	c.unstored = false
	if d.sequential {
		t.row, t.column = 0, 0
		d.n, d.rowLength, d.rows = t.n, t.n, devkit.AlignUp(t.m, isa.FractalRows)
		if d.slot > 0 {
			to.c = to.c.At(d.slot)
		}
	}
	if !c.tiling.UnitFlag {
		c.result.setFull()
		c.result.awaitFull()
	}
	// With one buffer, its flags order a plain store and a later addition to it.
	if d.c == c.storedTo && d.atomic != c.storedAs && c.staging == nil && (c.tiling.UnitFlag || len(c.l0c) > 1) {
		k.PipeBarrier(isa.FIX)
	}
	c.storedTo, c.storedAs = d.c, d.atomic
	if d.atomic != isa.AtomicNone {
		k.SetAtomic(d.atomic, d.c.DType())
	}
	if c.staging != nil {
		c.staging.copyOut(&d, t, c.result.View)
	} else {
		c.fixpipe(&d, t)
	}
	if d.atomic != isa.AtomicNone {
		k.SetAtomicNone()
	}
	if !c.tiling.UnitFlag {
		c.result.setEmpty()
	}
	if d.stored != nil {
		d.stored()
	}
}

func (c *cube) fixpipe(d *destination, t tile) {
	p := isa.FixpipeParams{
		MSize: t.m, NSize: t.n, SrcStride: devkit.AlignUp(t.m, isa.FractalRows), DstStride: d.rowLength,
		DeqScalar: d.scaling.all,
	}
	if c.tiling.UnitFlag {
		p.UnitFlag = unitFlagLast
	}
	offset := t.row*d.rowLength + t.column
	if c.config.C.Format == NZ {
		strip, rows := squareOf(d.c.DType()), d.rows
		if c.config.ChannelSplit {
			strip, rows = c0(d.c.DType()), devkit.AlignUp(rows, isa.FractalRows)
		}
		p.NZ, p.ChannelSplit = true, c.config.ChannelSplit
		p.NSize = devkit.AlignUp(t.n, min(strip, isa.FractalRows))
		p.DstStride = d.c.DType().Bytes(rows*strip) / isa.BlockBytes
		offset = t.column*rows + t.row*strip
	}
	dst, l0c := d.c.At(offset), c.result.View
	if inL1(dst) { // the next product may read it, as the last may have
		c.core.Handshake(isa.MTE1, isa.FIX, call)
		defer c.core.Handshake(isa.FIX, isa.MTE1, call)
	}
	switch {
	case d.copyOut != nil:
		d.copyOut(Result{dst, l0c, c.tile.row / c.tiling.BaseM, c.tile.column / c.tiling.BaseN, p})
	case c.config.quantises() && d.scaling.byColumn.IsSet():
		c.prefetchScales(d)
		c.scales.read(spanOf(d.scaling.byColumn, c.tile), func(l1 devkit.View) { devkit.FixpipeWithScales(dst, l0c, l1, p) })
	default:
		devkit.Fixpipe(dst, l0c, p)
	}
}
