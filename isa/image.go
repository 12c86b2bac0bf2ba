package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
)

// imageForm unfolds an image in L1 into a matrix, and loads a part of that: img2col.
//
// The image is NC1HWC0: planes of one block a pixel, and after them a thinner one for the channels that are left. The
// matrix has a row for each place of the filter. Its columns go by plane, then by the filter's row and column, then by
// channel. With a filter of 1 x 1, the image is simply the matrix in zN.
type imageForm struct{}

// The instructions of [FormImage].
const (
	LoadData3D = Op(FormImage)*opsPerForm + iota
	LoadData3DV1
)

func (imageForm) rows() []row {
	return []row{
		{op: LoadData3D, name: "LoadData3D", effect: "loads part of an image's img2col matrix"},
		{op: LoadData3DV1, name: "LoadData3DV1", effect: "loads a row or column of that matrix's fractals"},
	}
}

// An Fmatrix is the size of an image, and the pixels of padding around it.
type Fmatrix struct {
	L1H, L1W int
	// PadList is left, right, top and bottom.
	PadList [4]int
}

// A Filter is the window that slides over an image. None of its fields may be left at 0.
type Filter struct{ W, H, StrideW, StrideH, DilationW, DilationH int }

// LoadData3DParams choose a part of an image's matrix.
type LoadData3DParams struct {
	ChannelSize int
	Filter      Filter
	// The part has MExtension rows from MStartPt, and KExtension columns from KStartPt. It is whole fractals, except
	// where it reaches the end of the matrix. Rows of 32-bit elements may be any number.
	MStartPt, MExtension, KStartPt, KExtension int
	// EnTranspose transposes the part on its way to L0A. For L0B, its rows are always the K of the product.
	EnTranspose bool
}

// LoadDataRepeatParam joins several parts into one.
type LoadDataRepeatParam struct {
	// RepeatStride is from start to start: in 16 rows, or with AlongK in blocks.
	RepeatStride, RepeatTime int
	AlongK                   bool
}

// ImageParams are all that a [FormImage] instruction goes by, apart from the padding's value in its Scalar.
type ImageParams struct {
	LoadData3DParams
	Fmatrix
	LoadDataRepeatParam
	// BoundaryBytes, unless 0, is the address at which reads go on from the start of L1.
	BoundaryBytes int
	// JumpStride is LoadData3DV1's step from one fractal of the destination to the next.
	JumpStride int
}

// Places gives the number of places of the filter, down and across.
func (p *ImageParams) Places() (down, across int) {
	along := func(pixels, filter, stride, dilation int) int {
		return max(0, pixels-(filter-1)*dilation-1+stride) / stride
	}
	f, pad := &p.Filter, &p.PadList
	return along(pad[2]+p.L1H+pad[3], f.H, f.StrideH, f.DilationH), along(pad[0]+p.L1W+pad[1], f.W, f.StrideW, f.DilationW)
}

func (p *ImageParams) isEmpty() bool {
	return min(p.L1H, p.L1W, p.ChannelSize, p.MExtension, p.KExtension, p.Filter.W, p.Filter.H, p.RepeatTime) <= 0
}

// ImageExtent gives the size of what a [FormImage] instruction loads, with all its repeats.
func (in *Instr) ImageExtent() (rows, blocks int) {
	p := in.Image
	if p.isEmpty() {
		return 0, 0
	}
	rows, blocks = p.MExtension, ceilDiv(p.KExtension, in.Src0.Type.Elements(BlockBytes))
	if p.AlongK {
		return rows, blocks * p.RepeatTime
	}
	return (p.RepeatTime-1)*ceilDiv(rows, FractalRows)*FractalRows + rows, blocks
}

// ImageTransposes reports whether the rows of the matrix become the columns of the destination's fractals.
func (in *Instr) ImageTransposes() bool {
	return in.Op == LoadData3D && (in.Image.EnTranspose || in.Dst.Buffer.Space == L0B)
}

// An ImageLayout says where the fractals of a [FormImage] instruction go. A fractal holds Rows x Blocks of the matrix.
type ImageLayout struct {
	Rows, Blocks int
	// Down x Across of them lie at these steps in bytes.
	Down, Across, DownStride, AcrossStride int
}

// ImageLayout is zZ in L0A, and nZ in L0B.
func (in *Instr) ImageLayout() ImageLayout {
	rows, blocks := in.ImageExtent()
	l := ImageLayout{Rows: FractalRows, Blocks: 1}
	if in.ImageTransposes() && in.Src0.Type.Size() == 4 {
		l.Rows, l.Blocks = FractalRows/2, 2
	}
	l.Down, l.Across = ceilDiv(rows, l.Rows), ceilDiv(blocks, l.Blocks)
	switch {
	case in.Op == LoadData3DV1:
		l.DownStride, l.AcrossStride = in.Image.JumpStride*FractalBytes, in.Image.JumpStride*FractalBytes
	case in.ImageTransposes() && in.Dst.Buffer.Space == L0A:
		l.Down = ceilDiv(rows, FractalRows) * l.Blocks // whole squares, which is what KDirectionAlign is for
		l.DownStride, l.AcrossStride = FractalBytes, l.Down*FractalBytes
	default:
		l.DownStride, l.AcrossStride = l.Across*FractalBytes, FractalBytes
	}
	return l
}

func (imageForm) validate(v validator) *diag.Finding {
	if v.transferOperands() {
		v.imageFields(v.in.Image)
		v.imageTypes(v.in.Image)
		if v.finding == nil && !v.in.Image.isEmpty() {
			v.imagePart(v.in.Image)
		}
	}
	return v.finding
}

func (v *validator) imageFields(p *ImageParams) {
	f := &p.Filter
	v.field("L1H", p.L1H, 15)
	v.field("L1W", p.L1W, 15)
	for _, pad := range p.PadList {
		v.field("padding", pad, 8)
	}
	v.field("filter width", f.W, 9)
	v.field("filter height", f.H, 9)
	v.within("the filter's StrideW", f.StrideW, 1, 63)
	v.within("the filter's StrideH", f.StrideH, 1, 63)
	v.within("the filter's DilationW", f.DilationW, 1, 255)
	v.within("the filter's DilationH", f.DilationH, 1, 255)
	v.field("RepeatTime", p.RepeatTime, 8)
	if p.BoundaryBytes != 0 {
		v.within("the boundary", p.BoundaryBytes, max(2*FractalBytes, v.in.Src0.Addr+1), v.chip.L1Bytes)
		v.multipleOf("the boundary", p.BoundaryBytes, BlockBytes)
	}
	if v.in.Op == LoadData3DV1 {
		v.within("JumpStride", p.JumpStride, 1, 127)
		return
	}
	v.field("ChannelSize", p.ChannelSize, 16)
	v.field("KExtension", p.KExtension, 16)
	v.field("MExtension", p.MExtension, 16)
	v.field("KStartPt", p.KStartPt, 16)
	v.field("MStartPt", p.MStartPt, 15)
	v.field("RepeatStride", p.RepeatStride, 16)
}

func (v *validator) imageTypes(p *ImageParams) {
	t := v.in.Src0.Type
	if v.in.ImageTransposes() && t.Size() == 1 {
		v.fail(diag.Parameter, "use LoadDataWithTranspose", "%s cannot transpose %s, as it would have to here", v.in.Op, t)
	}
	if rest := p.ChannelSize % t.Elements(BlockBytes); rest != 0 && (rest&(rest-1) != 0 || rest < 4 || t.Bytes(rest) < 4) {
		v.fail(diag.Parameter, "round it up to a block",
			"%s: ChannelSize is %d; what it has beyond whole blocks must be a power of two, from 4 channels and 4 B up",
			v.in.Op, p.ChannelSize)
	}
}

func (v *validator) imagePart(p *ImageParams) {
	in := v.in
	down, across := p.Places()
	rows, columns, perBlock := down*across, p.ChannelSize*p.Filter.H*p.Filter.W, in.Src0.Type.Elements(BlockBytes)
	if rows == 0 {
		v.fail(diag.Parameter, "", "%s: the filter is larger than the image of %d x %d with its padding", in.Op, p.L1H, p.L1W)
		return
	}
	v.multipleOf("KStartPt", p.KStartPt, perBlock)
	if p.KStartPt+p.KExtension <= (columns-1)/perBlock*perBlock {
		v.multipleOf("KExtension", p.KExtension, perBlock)
	}
	if p.MStartPt+p.MExtension <= (rows-1)/FractalRows*FractalRows && in.Src0.Type.Size() < 4 {
		v.multipleOf("MExtension", p.MExtension, FractalRows)
	}
	lastRow, lastColumn := p.MStartPt+p.MExtension-1, p.KStartPt+p.KExtension-1
	if steps := (p.RepeatTime - 1) * p.RepeatStride; p.AlongK {
		lastColumn += steps * perBlock
	} else {
		lastRow += steps * FractalRows
	}
	// A last fractal, or square, may hang over the edge.
	if lastRow >= rows+FractalRows-1 || lastColumn >= columns+max(FractalRows, perBlock)-1 {
		v.fail(diag.Parameter, "check the part against the image's size and channels",
			"%s reaches row %d and column %d of a matrix of %d x %d", in.Op, lastRow, lastColumn, rows, columns)
	}
	l := in.ImageLayout()
	if bytes := l.Down * l.Across * FractalBytes; bytes > v.chip.L1Bytes {
		v.fail(diag.Capacity, "load a smaller part", "%s would write %d B, which no on-chip memory holds", in.Op, bytes)
	}
}

func (v *validator) multipleOf(what string, value, unit int) {
	if value%unit != 0 {
		v.fail(diag.Parameter, "", "%s: %s is %d; it must be a multiple of %d", v.in.Op, what, value, unit)
	}
}

func (imageForm) footprint(f footprint) []Access {
	in := f.in
	if in.Image.isEmpty() {
		return f.list
	}
	var reads Region // runs of one length at even steps, as the planes of a plain matrix are
	flush := func() { f.add(&in.Src0, Read, reads.Addr-in.Src0.Addr, reads.Bytes, reads.Count, reads.Stride) }
	in.EachImageRun(func(r ImageRun) {
		next := Strided(r.Addr, r.Bytes, r.Rows, r.Stride)
		if reads.Count == 1 && next.Addr > reads.Addr {
			reads.Stride = next.Addr - reads.Addr
		}
		if next.Count == 1 && next.Bytes == reads.Bytes && next.Addr == reads.Addr+reads.Count*reads.Stride {
			reads.Count++
			return
		}
		flush()
		reads = next
	})
	flush()
	l, stride := in.ImageLayout(), FractalBytes
	if in.Op == LoadData3DV1 {
		stride = l.DownStride
	}
	f.add(&in.Dst, Write, 0, FractalBytes, l.Down*l.Across, stride)
	return f.list
}

func (imageForm) sizes(in *Instr) string {
	rows, blocks := in.ImageExtent()
	return fmt.Sprintf("%d x %d, filter %d x %d", rows, in.Src0.Type.Elements(blocks*BlockBytes), in.Image.Filter.H, in.Image.Filter.W)
}
