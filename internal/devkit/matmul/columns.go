package matmul

import (
	"slices"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/nz"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// columns are buffers of L1 for what each column of a tile has one of: its bias, or its scale.
type columns struct {
	buffers []cubeBuffer
	held    []span
	turn    int
}

// A span is one tile's values.
type span struct {
	first devkit.View
	count int
}

func spanOf(values devkit.View, t tile) span { return span{values.At(t.column), t.n} }

func (c *cube) newColumns(count, elementBytes int, event devkit.Event) columns {
	// Not in shared memory, above whose first layout the kernel may have buffers by now.
	bytes := devkit.AlignUp(c.tiling.BaseN*elementBytes, isa.FB.CopyUnitBytes())
	buffers := c.newBuffers(c.pipe.Reserve, devkit.C1, tensor.Int8, count, bytes, event)
	for i := range buffers {
		buffers[i].takeIDs(c.pipe)
	}
	return columns{buffers: buffers, held: make([]span, count)}
}

// fetch finds the values in a buffer, or starts to load them.
func (c *columns) fetch(s span) *cubeBuffer {
	if i := slices.Index(c.held, s); i >= 0 {
		return &c.buffers[i]
	}
	dst, bytes := &c.buffers[c.turn], s.first.DType().Bytes(s.count)
	c.held[c.turn] = s
	c.turn = (c.turn + 1) % len(c.buffers)
	dst.dropUnread()
	dst.awaitEmpty()
	// Unlike a plain copy, this one reads no byte beyond the last.
	nz.Copy(dst.View, s.first.As(tensor.Int8), &isa.Nd2NzParams{
		NdNum: 1, NValue: 1, DValue: bytes, SrcDValue: bytes, DstNzC0Stride: 1, DstNzNStride: 1,
	})
	dst.setFull()
	return dst
}

// read gives use the values in L1.
func (c *columns) read(s span, use func(l1 devkit.View)) {
	if inL1(s.first) {
		use(s.first)
		return
	}
	buffer := c.fetch(s)
	buffer.awaitFull()
	use(buffer.As(s.first.DType()))
	buffer.setEmpty()
}

func (c *columns) forget() {
	for i := range c.buffers {
		c.buffers[i].dropUnread()
	}
	clear(c.held)
}

// A bias goes through L1 to the bias table, which shares the flags of L0A.
type bias struct {
	columns
	table   devkit.View
	inTable span
	// readAt is the step whose Mmad last read the table.
	readAt int
}

func (b *bias) forget() {
	b.columns.forget()
	b.inTable = span{}
}

// prefetchBias starts to load that of a product's tile, which may be the next product's first.
func (c *cube) prefetchBias(p *product, tile int) {
	if tile == p.tiles() {
		p, tile = p.next, 0
	}
	if p == nil || !p.bias.IsSet() {
		return
	}
	if !c.bias.table.IsSet() {
		c.bias.columns = c.newColumns(1, accumulatorBytes, devkit.MTE2_MTE1)
		table := c.reserve("Matmul C2", devkit.C2, 1, devkit.AlignUp(c.tiling.BaseN, 2*isa.FractalRows)*accumulatorBytes)
		c.bias.table = c.core.ViewOf(&table[0], c.config.accumulator())
	}
	if !inL1(p.bias) {
		c.bias.fetch(spanOf(p.bias, p.tile(tile)))
	}
}

// loadBiasTable is for the step in progress, which is the first of a tile.
func (c *cube) loadBiasTable(p *product) devkit.View {
	b := &c.bias
	if values := spanOf(p.bias, c.tile); values != b.inTable {
		c.prefetchBias(p, p.done)
		if c.steps-b.readAt < len(c.l0a) {
			c.l0a[b.readAt%len(c.l0a)].awaitEmpty()
		}
		units := devkit.CeilDiv(p.bias.DType().Bytes(values.count), isa.BT.CopyUnitBytes())
		b.read(values, func(l1 devkit.View) {
			devkit.DataCopy(b.table, l1, devkit.DataCopyParams{BlockCount: 1, BlockLen: units})
		})
		b.inTable = values
	}
	b.readAt = c.steps
	c.prefetchBias(p, p.done+1)
	return b.table
}

// prefetchScales starts to load those of the tile in progress. Where L1 has room for two buffers, it need not wait
// for the last Fixpipe.
func (c *cube) prefetchScales(to *destination) {
	scales := to.scaling.byColumn
	if !c.config.quantises() || !scales.IsSet() || inL1(scales) {
		return
	}
	if c.scales.buffers == nil {
		room := c.core.Chip().L1Bytes - c.core.Machine().Local(isa.L1).Top()
		c.scales = c.newColumns(min(max(room/(c.tiling.BaseN*isa.ScaleBytes), 1), 2), isa.ScaleBytes, devkit.MTE2_FIX)
	}
	c.scales.fetch(spanOf(scales, c.tile))
}
