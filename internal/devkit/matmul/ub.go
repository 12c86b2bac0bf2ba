package matmul

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/tensor"
)

// The cube core cannot reach a vector core's UB. So a tensor there goes through a mirror in the system workspace.

// A mirror is a stretch of GM.
type mirror struct {
	devkit.View
	bytes int
}

// mirrorOf gives each role of an object one mirror, which grows as it must.
func (mm *Matmul) mirrorOf(role string, local devkit.View, elements int) devkit.View {
	if mm.client == nil {
		mm.refuse("call it on the vector cores of a mixed kernel, or go through GM",
			"%s is in UB, which aicoresim's Matmul reaches only from a core that the cube core serves", role)
	}
	return mm.client.connection.mirror(mirrorKey{mm.client, role}, local.DType(), elements)
}

// A mirrorKey names a mirror's user.
type mirrorKey struct {
	client *client
	role   string
}

func (c *Connection) mirror(key mirrorKey, dtype tensor.DType, elements int) devkit.View {
	if !c.spare.IsSet() {
		c.core.Fail(diag.Parameter, "give one: in C++, with __kfc_workspace__ on its parameter, or SetSysWorkspace",
			"Matmul: %s goes between UB and the cube core through the system workspace, and there is none", key.role)
	}
	m := c.mirrors[key]
	if bytes := devkit.AlignUp(dtype.Bytes(elements), memory.LineBytes); !m.IsSet() || bytes > m.bytes {
		if bytes > c.spare.bytes {
			c.core.Fail(diag.Capacity, "", "Matmul: %s needs %d B of this core's share of the system workspace, which has %d left",
				key.role, bytes, c.spare.bytes)
		}
		m = mirror{c.spare.View, bytes}
		c.mirrors[key], c.spare = m, mirror{c.spare.At(bytes), c.spare.bytes - bytes}
	}
	return m.As(dtype)
}

// reachable is an input where the cube can read it.
func (mm *Matmul) reachable(role string, in Input) devkit.View {
	if !inUB(in.Tensor) {
		return in.Tensor
	}
	gm := mm.mirrorOf(role, in.Tensor, in.Elements)
	mm.client.connection.fillMirror(gm, in)
	mm.client.readsMirror = true
	return gm
}

func (c *Connection) fillMirror(gm devkit.View, in Input) {
	c.await(c.mirrorsFreeAt)
	c.core.Handshake(isa.V, isa.MTE3, call)
	copyBytes(gm, in.Tensor, in.Tensor.DType().Bytes(in.Elements))
}

func copyBytes(dst, src devkit.View, bytes int) {
	if bytes%isa.BlockBytes == 0 {
		devkit.DataCopy(dst, src, devkit.DataCopyParams{BlockCount: 1, BlockLen: bytes / isa.BlockBytes})
	} else {
		devkit.DataCopyPad(dst, src, devkit.DataCopyExtParams{BlockCount: 1, BlockLen: bytes}, devkit.Padding{})
	}
}

// copyToUB brings a result of adjacent rows from GM, if UB is where the kernel wants it.
func (mm *Matmul) copyToUB(out Output, src devkit.View, rows, columns int) {
	if inUB(out.C) {
		mm.copyRowsToUB(out, src, rows, columns, columns)
	}
}

// copyRowsToUB stops at the end of the kernel's tensor, as the vendor's copy does.
func (mm *Matmul) copyRowsToUB(out Output, src devkit.View, rows, columns, rowLength int) {
	k, t := mm.core, src.DType()
	if !inUB(out.C) {
		mm.refuse("", "an asynchronous result is copied only to UB")
	}
	if mm.config.C.Format == NZ {
		rows, columns = devkit.AlignUp(rows, isa.FractalRows), devkit.AlignUp(columns, squareOf(t))
		rowLength = columns
	}
	padding := -columns & (c0(t) - 1)
	if rowLength == columns && (padding == 0 || mm.config.C.Format != NDAlign) {
		copyBytes(out.C, src, t.Bytes(min(out.Elements, rows*columns)))
	} else {
		devkit.DataCopyPad(out.C, src,
			devkit.DataCopyExtParams{BlockCount: rows, BlockLen: t.Bytes(columns), SrcStride: t.Bytes(rowLength - columns)},
			devkit.Padding{IsPad: true, Right: padding, Value: devkit.Int(0)})
	}
	k.Handshake(isa.MTE2, isa.V, call)
	mm.client.connection.readingMirror = true
}

// A cache is the workspace in which the cube core leaves results, as far ahead of the vector core as it can get.
type cache struct {
	workspace devkit.View
	results   []cached
}

type cached struct {
	at    devkit.View
	tile  tile
	reply int
}

func (c *cache) active() bool { return len(c.results) > 0 }

// SetWorkspace gives the GM for the results of IterateAsync and IterateNBatch.
func (mm *Matmul) SetWorkspace(gm devkit.View) { mm.cache.workspace = gm.As(mm.config.C.DType) }

func (mm *Matmul) workspace() devkit.View {
	if !mm.cache.workspace.IsSet() {
		mm.refuse("call SetWorkspace first", "this call leaves its results in a workspace, and there is none")
	}
	return mm.cache.workspace
}

// IterateAsync is Iterate<false>. On a vector core its first call asks for all tiles, each of which gets a base block
// of the workspace; GetTensorC then takes them in order. On the cube core it is Iterate.
func (mm *Matmul) IterateAsync(partialSum bool) bool {
	if mm.client == nil {
		return mm.Iterate(partialSum)
	}
	if partialSum {
		mm.refuse("", "an asynchronous Iterate has no partial sum")
	}
	more := mm.advance()
	if !more || mm.begun > 1 {
		return more
	}
	mm.checkTaken()
	p, slot := *mm.iterated, mm.tiling.BaseM*mm.tiling.BaseN
	p.to = mm.destination(Output{C: mm.workspace(), Sequential: true})
	p.to.slot = slot
	first := mm.client.runTileByTile(p)
	mm.cache.results = mm.cache.results[:0]
	for i := range p.results() {
		mm.cache.results = append(mm.cache.results, cached{p.to.c.At(i * slot), p.tileOfResult(i), first + i})
	}
	return true
}

// NextCached waits for the next result of IterateAsync or IterateNBatch, and returns its place in the workspace.
func (mm *Matmul) NextCached() devkit.View {
	if !mm.cache.active() {
		mm.refuse("call it once for each result of an asynchronous Iterate or IterateNBatch",
			"the workspace has no result to take")
	}
	next := mm.cache.results[0]
	mm.cache.results, mm.tile = mm.cache.results[1:], next.tile
	mm.client.connection.await(next.reply)
	return next.at
}

// CopyResult fills a tensor in UB from the GM that GetTensorC has just written to.
func (mm *Matmul) CopyResult(out Output, gm devkit.View) {
	if mm.client == nil {
		mm.refuse("", "only a vector core can have a result in both GM and UB")
	}
	mm.copyToUB(out, gm, 1, out.Elements)
}
