package ascendc

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// copyOut takes the tile in L0C to its place in the product's C.
func (mm *matmul) copyOut(p *product) {
	k, t, result := mm.k, mm.tile, mm.result
	mm.result = nil
	fixpipe := FixpipeParams{MSize: t.m, NSize: t.n, SrcStride: AlignUp(t.m, isa.FractalRows), DstStride: p.rowC}
	if mm.tiling.UnitFlag {
		fixpipe.UnitFlag = 3
	} else {
		result.setFull()
		result.awaitFull()
	}
	if p.atomic {
		k.core.SetAtomic(isa.AtomicAdd, p.c.dtype, k.core.Here())
	}
	if mm.staging != nil {
		mm.staging.copyOut(p, t, result.view)
	} else {
		transfer(isa.Fixpipe, p.c.at(t.row*p.rowC+t.column), result.view).in.Fixpipe = fixpipe
		k.exec()
	}
	if p.atomic {
		SetAtomicNone(k)
	}
	if !mm.tiling.UnitFlag {
		result.setEmpty()
	}
}

// A result passes through UB in panels of this many rows.
const panelRows = 32

// ubStaging is the UB through which chips without Fixpipe take A and B to L1, and C to GM.
type ubStaging struct {
	in view
	// A panel is zN in fractals, and row-major in rows. ends has a block for the ragged end of each row.
	fractals, rows, ends view
	panelColumns         int
}

func newUBStaging(pipe *TPipe, in, out tensor.DType) *ubStaging {
	reserve := func(name string, t tensor.DType, bytes int) view {
		return pipe.k.viewOfBuffer(&pipe.initBuffer("Matmul "+name, VECCALC, 1, bytes)[0], t)
	}
	// Each buffer shrinks with a UB of less than 256 KB.
	strips := min(max(pipe.k.Chip().UBTilingBytes/(16<<10), 1), 16)
	inBytes, skewBytes, panelColumns := strips*(4<<10), strips*isa.BlockBytes, strips*isa.FractalRows
	panelBytes := panelRows * panelColumns * out.Size()
	return &ubStaging{
		in:       reserve("ND2NZ", in, inBytes),
		fractals: reserve("CO2", out, panelBytes+skewBytes),
		rows:     reserve("rows", out, panelBytes),
		ends:     reserve("row ends", out, panelRows*isa.BlockBytes),

		panelColumns: panelColumns,
	}
}

func (s *ubStaging) copyOut(p *product, t cubeTile, l0c view) {
	const fractalElements = isa.FractalRows * isa.FractalRows
	k, m1, size := l0c.k, fractalsOf(t.m), s.rows.dtype.Size()
	stripBlocks := isa.FractalRows * size / isa.BlockBytes
	for row := 0; row < t.m; row += panelRows {
		for column := 0; column < t.n; column += s.panelColumns {
			panel := cubeTile{t.row + row, t.column + column, min(panelRows, t.m-row), min(s.panelColumns, t.n-column)}
			down, strips := fractalsOf(panel.m), fractalsOf(panel.n)
			// The gap of one block puts the strips in different banks.
			copyBursts(isa.DataCopyMatrix, s.fractals, l0c.at((fractalsOf(column)*m1+fractalsOf(row))*fractalElements),
				DataCopyParams{BlockCount: strips, BlockLen: down, SrcGap: m1 - down, DstGap: 1}).exec()
			k.PipeBarrier(PIPE_V)
			k.handOver(MTE3_V)
			for block := range stripBlocks {
				moveBlocks(s.rows.atBlock(block), s.fractals.atBlock(block), panel.m, strips,
					Stride(stripBlocks, strips*stripBlocks), Stride(down*isa.FractalRows*stripBlocks+1, stripBlocks))
			}
			k.handOver(V_MTE3)
			pitch, whole := strips*isa.FractalRows, panel.n*size/isa.BlockBytes
			if whole > 0 {
				copyRows(p.c.at(panel.row*p.rowC+panel.column), s.rows, panel.m, whole, p.rowC*size, pitch*size)
			}
			if stored := whole * isa.BlockBytes / size; stored < panel.n {
				s.storeEnds(p, cubeTile{panel.row, panel.column + stored, panel.m, panel.n - stored}, s.rows.at(stored), pitch)
			}
		}
	}
}

// storeEnds stores the columns of a panel that fill no block. For each row it loads a block of C that covers them,
// has the scalar unit put them in, and stores it again. An atomic add starts from zeros instead.
func (s *ubStaging) storeEnds(p *product, t cubeTile, src view, pitch int) {
	k, batch := src.k, t.m
	if p.n*src.dtype.Size() < isa.BlockBytes {
		batch = 1 // the blocks of two rows may overlap
	}
	bits := tensor.Int16
	if src.dtype.Size() == 4 {
		bits = tensor.Int32
	}
	for first := 0; first < t.m; first += batch {
		k.handOver(MTE3_S)
		k.handOver(V_S)
		for i := range batch {
			if block, _ := p.blockAround(t.row+first+i, t.column, t.n); p.atomic {
				runKeepingMask(withScalar(isa.Duplicate, s.ends.atBlock(i), view{}, Int(0)),
					Repeat{Mask: isa.BlockBytes / bits.Size(), Times: 1})
			} else {
				copyRows(s.ends.atBlock(i), block, 1, 1, 0, 0)
			}
		}
		k.handOver(MTE2_S)
		k.handOver(V_S)
		for i := range batch {
			_, offset := p.blockAround(t.row+first+i, t.column, t.n)
			for j := range t.n {
				s.ends.atBlock(i).at(offset + j).as(bits).set(src.at((first+i)*pitch + j).as(bits).get())
			}
		}
		k.handOver(S_MTE3)
		for i := range batch {
			block, _ := p.blockAround(t.row+first+i, t.column, t.n)
			copyRows(block, s.ends.atBlock(i), 1, 1, 0, 0)
		}
	}
}

// blockAround returns 32 B of C that hold the last n elements of a row, and where those start in it. It stays within
// the product's own elements if they are enough, and always within the tensor.
func (p *product) blockAround(row, column, n int) (block view, offset int) {
	size, own := p.c.dtype.Size(), p.c.at(row*p.rowC)
	if p.n == p.rowC {
		own = p.c
	}
	block = p.c.at(row*p.rowC + column)
	first, tensorEnd := block.addr, block.buffer.Addr+AlignUp(block.buffer.Bytes, isa.BlockBytes)
	if block.addr = max(own.addr, first+n*size-isa.BlockBytes); first+n*size <= tensorEnd {
		block.addr = min(block.addr, tensorEnd-isa.BlockBytes)
	}
	return block, (first - block.addr) / size
}
