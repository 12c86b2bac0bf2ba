package matmul

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/nz"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A result passes through UB in panels of this many rows.
const panelRows = 32

// ubStaging is the UB through which chips without Fixpipe take A and B to L1, and C to GM.
type ubStaging struct {
	in devkit.View
	// A panel is zN in fractals, and row-major in rows. ends has a block for the ragged end of each row.
	fractals, rows, ends devkit.View
	panelColumns         int
}

func newUBStaging(k *devkit.Core, reserveBuffers reserver, in, out tensor.DType) *ubStaging {
	reserve := func(name string, t tensor.DType, bytes int) devkit.View {
		return k.ViewOf(&reserveBuffers("Matmul "+name, devkit.VECCALC, 1, bytes)[0], t)
	}
	// Each buffer shrinks with a UB of less than 256 KB.
	strips := min(max(k.Chip().UBTilingBytes/(16<<10), 1), 16)
	inBytes := strips * (4 << 10)
	skewBytes := strips * isa.BlockBytes
	panelColumns := strips * isa.FractalRows
	panelBytes := panelRows * panelColumns * out.Size()
	return &ubStaging{
		in:       reserve("ND2NZ", in, inBytes),
		fractals: reserve("CO2", out, panelBytes+skewBytes),
		rows:     reserve("rows", out, panelBytes),
		ends:     reserve("row ends", out, panelRows*isa.BlockBytes),

		panelColumns: panelColumns,
	}
}

func (s *ubStaging) copyOut(d *destination, t tile, l0c devkit.View) {
	const fractalElements = isa.FractalRows * isa.FractalRows
	k, m1, size := l0c.Core(), fractalsOf(t.m), s.rows.DType().Size()
	stripBlocks := isa.FractalRows * size / isa.BlockBytes
	for row := 0; row < t.m; row += panelRows {
		for column := 0; column < t.n; column += s.panelColumns {
			panel := tile{t.row + row, t.column + column, min(panelRows, t.m-row), min(s.panelColumns, t.n-column)}
			down, strips := fractalsOf(panel.m), fractalsOf(panel.n)
			// The gap of one block puts the strips in different banks.
			bursts := devkit.DataCopyParams{BlockCount: strips, BlockLen: down, SrcGap: m1 - down, DstGap: 1}
			firstFractal := fractalsOf(column)*m1 + fractalsOf(row)
			devkit.DataCopyMatrix(s.fractals, l0c.At(firstFractal*fractalElements), bursts, false)
			k.PipeBarrier(isa.V)
			nz.HandOver(k, isa.MTE3, isa.V)
			asRows := nz.Steps{Block: stripBlocks, Row: strips * stripBlocks}
			asStrips := nz.Steps{Block: down*isa.FractalRows*stripBlocks + 1, Row: stripBlocks}
			for block := range stripBlocks {
				nz.MoveBlocks(s.rows.AtBlock(block), s.fractals.AtBlock(block), panel.m, strips, asRows, asStrips)
			}
			nz.HandOver(k, isa.V, isa.MTE3)
			pitch, whole := strips*isa.FractalRows, panel.n*size/isa.BlockBytes
			if whole > 0 {
				to := d.c.At(panel.row*d.rowLength + panel.column)
				nz.CopyRows(to, s.rows, panel.m, whole, d.rowLength*size, pitch*size)
			}
			stored := whole * isa.BlockBytes / size
			if stored < panel.n {
				ends := tile{row: panel.row, column: panel.column + stored, m: panel.m, n: panel.n - stored}
				s.storeEnds(d, ends, s.rows.At(stored), pitch)
			}
		}
	}
}

// storeEnds stores the columns of a panel that fill no block. For each row it loads a block of C that covers them,
// has the scalar unit put them in, and stores it again. An atomic add starts from zeros instead.
func (s *ubStaging) storeEnds(d *destination, t tile, src devkit.View, pitch int) {
	k, batch := src.Core(), t.m
	if d.n*src.DType().Size() < isa.BlockBytes {
		batch = 1 // the blocks of two rows may overlap
	}
	bits := tensor.Int16
	if src.DType().Size() == 4 {
		bits = tensor.Int32
	}
	for first := 0; first < t.m; first += batch {
		nz.HandOver(k, isa.MTE3, isa.S)
		nz.HandOver(k, isa.V, isa.S)
		for i := range batch {
			block, _ := d.blockAround(t.row+first+i, t.column, t.n)
			if d.atomic != isa.AtomicNone {
				oneBlock := devkit.Repeat{Mask: isa.BlockBytes / bits.Size(), Times: 1}
				k.KeepingMask(func() { devkit.Duplicate(s.ends.AtBlock(i), devkit.Int(0), devkit.Repeats(&oneBlock)) })
			} else {
				nz.CopyRows(s.ends.AtBlock(i), block, 1, 1, 0, 0)
			}
		}
		nz.HandOver(k, isa.MTE2, isa.S)
		nz.HandOver(k, isa.V, isa.S)
		for i := range batch {
			_, offset := d.blockAround(t.row+first+i, t.column, t.n)
			for j := range t.n {
				value := src.At((first+i)*pitch + j).As(bits).GetValue()
				s.ends.AtBlock(i).At(offset + j).As(bits).SetValue(value)
			}
		}
		nz.HandOver(k, isa.S, isa.MTE3)
		for i := range batch {
			block, _ := d.blockAround(t.row+first+i, t.column, t.n)
			nz.CopyRows(block, s.ends.AtBlock(i), 1, 1, 0, 0)
		}
	}
}

// blockAround returns 32 B of C that hold the last n elements of a row, and where those start in it. It stays within
// the product's own elements if they are enough, and always within the tensor.
func (d *destination) blockAround(row, column, n int) (block devkit.View, offset int) {
	size, own := d.c.DType().Size(), d.c.At(row*d.rowLength)
	if d.n == d.rowLength {
		own = d.c
	}
	first := d.c.At(row*d.rowLength + column).Addr()
	end := first + n*size
	tensorEnd := d.c.Buffer().Addr + devkit.AlignUp(d.c.Buffer().Bytes, isa.BlockBytes)
	start := max(own.Addr(), end-isa.BlockBytes)
	if end <= tensorEnd {
		start = min(start, tensorEnd-isa.BlockBytes)
	}
	return d.c.WithAddr(start), (first - start) / size
}
