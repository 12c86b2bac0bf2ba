package layout

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/nz"
	"github.com/aicoresim/aicoresim/isa"
)

// Nz2NdParams are Nz2NdParamsFull: NdNum matrices of NValue rows and DValue columns, which lie in strips of 16 columns.
type Nz2NdParams struct {
	NdNum, NValue, DValue int
	// Matrices start SrcNdMatrixStride times 256 elements apart, and strips SrcNStride times 16.
	SrcNdMatrixStride, SrcNStride int
	// These count elements, from row to row and from matrix to matrix.
	DstDStride, DstNdMatrixStride int
}

// CopyNZ2ND stores matrices from UB by rows, with a copy for each strip.
func CopyNZ2ND(dst, src devkit.View, p Nz2NdParams) {
	c := frame.BeginUnmasked("DataCopyNZ2ND", dst, src.DType())
	for _, field := range [...]struct {
		name               string
		value, least, most int
	}{
		{"ndNum", p.NdNum, 0, 4095}, {"nValue", p.NValue, 0, 8192}, {"dValue", p.DValue, 0, 8192},
		{"srcNdMatrixStride", p.SrcNdMatrixStride, 0, 512}, {"srcNStride", p.SrcNStride, 0, 4096},
		{"dstDStride", p.DstDStride, side, 65535}, {"dstNdMatrixStride", p.DstNdMatrixStride, 0, 65535},
	} {
		if field.value < field.least || field.value > field.most {
			c.Refuse("", "%s is %d; it must be %d to %d", field.name, field.value, field.least, field.most)
		}
	}
	if p.DValue%side != 0 {
		c.Refuse("", "dValue is %d; it must be a multiple of %d", p.DValue, side)
	}
	const mostBursts = 4095
	size := src.DType().Size()
	rowBytes, gapBytes := side*size, (p.DstDStride-side)*size
	for matrix := range p.NdNum {
		for column := 0; column < p.DValue; column += side {
			for row, rows := range frame.Pieces(p.NValue, mostBursts) {
				to := dst.At(matrix*p.DstNdMatrixStride + row*p.DstDStride + column)
				from := src.At(matrix*p.SrcNdMatrixStride*tileElements + column*p.SrcNStride + row*side)
				if c.Chip().DataCopyPad {
					devkit.DataCopyPad(to, from, devkit.DataCopyExtParams{BlockCount: rows, BlockLen: rowBytes, DstStride: gapBytes}, devkit.Padding{})
				} else {
					nz.CopyRows(to, from, rows, rowBytes/isa.BlockBytes, rowBytes+gapBytes, rowBytes)
				}
			}
		}
	}
}
