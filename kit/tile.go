package kit

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// LineBytes is the unit in which GM is moved. Tiles that meet within a line each pay for all of it.
const LineBytes = 512

// The widths of a copy's fields, and the size of a line of the scalar unit's cache.
const (
	maxBursts      = 1<<12 - 1
	maxGapBlocks   = 1<<16 - 1
	maxGapBytes    = 1<<32 - 1
	cacheLineBytes = 64
)

// A Tile is a rectangle of a GM tensor: Rows runs of Cols elements, the first at Offset and the others Stride apart.
// In UB each row starts on a block, so rows are [Pitch] apart.
type Tile struct{ Offset, Rows, Cols, Stride int }

// Span is the tile of n contiguous elements.
func Span(offset, n int) Tile { return Tile{Offset: offset, Rows: 1, Cols: n, Stride: n} }

// PerBlock is the number of elements in 32 B.
func PerBlock[T Element]() int { return isa.BlockBytes / SizeOf[T]() }

// Pitch is cols rounded up to whole blocks.
func Pitch(dtype tensor.DType, cols int) int { return AlignUp(cols, isa.BlockBytes/dtype.Size()) }

// RowGrain is the number of contiguous rows of cols elements that must stay on one core for [Store] to be safe. It
// is 1 unless rows shorter than a block go through the scalar cache, whose lines cores must not share.
func RowGrain(c *chip.Chip, dtype tensor.DType, cols int) int {
	rowBytes := cols * dtype.Size()
	if c.DataCopyPad || rowBytes >= isa.BlockBytes {
		return 1
	}
	return cacheLineBytes / (rowBytes & -rowBytes)
}

// Load copies a tile of src into dst on MTE2. What follows a row in its last block is arbitrary. Without DataCopyPad
// that is what follows it in GM, so no other core may be writing there.
func Load[T Element](k *Core, dst LocalTensor[T], src GlobalTensor[T], t Tile) {
	t.eachCopy(k, SizeOf[T](), func(c burstCopy) {
		if c.padded {
			DataCopyPad(dst.At(c.local), src.At(c.global),
				DataCopyExtParams{BlockCount: c.count, BlockLen: c.length, SrcStride: c.gap})
		} else {
			DataCopy(dst.At(c.local), src.At(c.global), DataCopyParams{BlockCount: c.count, BlockLen: c.length, SrcGap: c.gap})
		}
	})
}

// LoadExactly is [Load] for one run, with no element beyond it read: for a tensor that is updated in place. It mirrors
// [StoreExactly].
func LoadExactly[T Element](k *Core, dst LocalTensor[T], src GlobalTensor[T], offset, n int) {
	block := PerBlock[T]()
	whole := n / block * block
	switch {
	case k.Chip().DataCopyPad || n == whole:
		Load(k, dst, src, Span(offset, n))
	case n < block:
		for i := range n {
			dst.SetValue(i, src.GetValue(offset+i))
		}
	default:
		DataCopy(dst, src.At(offset), whole)
		DataCopy(dst.At(whole), src.At(offset+n-block), block)
		k.SetWaitFlag(MTE2_S)
		for i := whole; i < n; i++ {
			dst.SetValue(i, dst.GetValue(i+whole+block-n))
		}
	}
}

// Store copies src, which pipe V has written and MTE3 has waited for, into a tile of dst, and changes no other element.
// dst is a whole tensor. Without DataCopyPad, src is spoilt, and cores must share out short rows by [RowGrain].
func Store[T Element](k *Core, dst GlobalTensor[T], src LocalTensor[T], t Tile) {
	if t.Rows == 1 && t.Offset%PerBlock[T]() == 0 && t.Offset+t.Cols == dst.GetSize() {
		storeBursts(k, dst, src, t) // a tensor owns the rest of its last block
		return
	}
	StoreExactly(k, dst, src, t)
}

// StoreExactly is [Store] for rows that come in any order. It never copies a row shorter than a block, which the
// scalar cache would undo when it writes back a neighbour.
func StoreExactly[T Element](k *Core, dst GlobalTensor[T], src LocalTensor[T], t Tile) {
	switch block := PerBlock[T](); {
	case k.Chip().DataCopyPad || t.Cols%block == 0:
		storeBursts(k, dst, src, t)
	case t.Cols < block:
		storeByElement(k, dst, src, t)
	default:
		storeMovedBack(k, dst, src, t)
	}
}

func storeBursts[T Element](k *Core, dst GlobalTensor[T], src LocalTensor[T], t Tile) {
	t.eachCopy(k, SizeOf[T](), func(c burstCopy) {
		if c.padded {
			DataCopyPad(dst.At(c.global), src.At(c.local),
				DataCopyExtParams{BlockCount: c.count, BlockLen: c.length, DstStride: c.gap})
		} else {
			DataCopy(dst.At(c.global), src.At(c.local), DataCopyParams{BlockCount: c.count, BlockLen: c.length, DstGap: c.gap})
		}
	})
}

// storeMovedBack stores each row's whole blocks, and then one more that ends on its last element. Only the scalar unit
// can shift elements within a block, so it builds that one, in the place of the row's partial block.
func storeMovedBack[T Element](k *Core, dst GlobalTensor[T], src LocalTensor[T], t Tile) {
	block := PerBlock[T]()
	whole := t.Cols / block * block
	pitch := whole + block
	k.SetWaitFlag(V_S)
	for r := range t.Rows {
		row := src.At(r * pitch)
		for i := block - 1; i >= 0; i-- {
			row.SetValue(whole+i, row.GetValue(t.Cols-block+i))
		}
	}
	k.SetWaitFlag(S_MTE3)
	for r := range t.Rows {
		DataCopy(dst.At(t.Offset+r*t.Stride), src.At(r*pitch), whole)
	}
	k.PipeBarrier(PIPE_MTE3) // the two copies of a row overlap
	for r := range t.Rows {
		DataCopy(dst.At(t.Offset+r*t.Stride+t.Cols-block), src.At(r*pitch+whole), block)
	}
}

// storeByElement is for rows shorter than the shortest copy.
func storeByElement[T Element](k *Core, dst GlobalTensor[T], src LocalTensor[T], t Tile) {
	k.SetWaitFlag(V_S)
	for r := range t.Rows {
		for i := range t.Cols {
			dst.SetValue(t.Offset+r*t.Stride+i, src.GetValue(r*PerBlock[T]()+i))
		}
	}
	if isa.Has(k.Chip(), isa.CacheFlush) { // or else the end of the kernel writes them back
		DataCacheCleanAndInvalid(dst, ENTIRE_DATA_CACHE)
	}
}

// A burstCopy is one instruction's part of a tile. Offsets are in elements. The length of a burst and the gap in GM
// are in bytes for DataCopyPad, and else in blocks.
type burstCopy struct {
	local, global      int
	count, length, gap int
	padded             bool
}

// eachCopy covers the tile with as few copies as the chip allows. Without DataCopyPad, rows are rounded up to blocks.
func (t Tile) eachCopy(k *Core, size int, do func(burstCopy)) {
	if t.Cols == t.Stride && t.Cols*size%isa.BlockBytes == 0 {
		t = Span(t.Offset, t.Rows*t.Cols)
	}
	bytes, gap := t.Cols*size, (t.Stride-t.Cols)*size
	blocks := CeilDiv(bytes, isa.BlockBytes)
	c, rowsPerCopy := burstCopy{length: blocks}, 1
	switch {
	case t.Rows > 1 && (bytes|gap)%isa.BlockBytes == 0 && gap/isa.BlockBytes <= maxGapBlocks:
		c.gap, rowsPerCopy = gap/isa.BlockBytes, maxBursts
	case !k.Chip().DataCopyPad:
	case t.Rows > 1 && gap <= maxGapBytes:
		c, rowsPerCopy = burstCopy{length: bytes, gap: gap, padded: true}, maxBursts
	case bytes%isa.BlockBytes != 0:
		c = burstCopy{length: bytes, padded: true}
	}
	for row := 0; row < t.Rows; row += rowsPerCopy {
		c.local, c.global, c.count = row*blocks*isa.BlockBytes/size, t.Offset+row*t.Stride, min(rowsPerCopy, t.Rows-row)
		do(c)
	}
}
