package devkit

import (
	"encoding/binary"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// imageRegisters are what a load in 3D takes beside its own fields.
type imageRegisters struct {
	// Each pointer is nil until the kernel sets its register.
	left, right *isa.Fmatrix
	repeat      *isa.LoadDataRepeatParam
	padding     uint64
	hasPadding  bool
	boundary    int
}

// An Image is what a load in 3D writes into the registers before it starts, as IsResetLoad3dConfig has it.
type Image struct {
	SetsFmatrix, SetsPadding bool
	Fmatrix                  isa.Fmatrix
	PadValue                 Scalar
	// FromRight is fMatrixCtrl. It chooses the register that is read: the one that is written is the left.
	FromRight bool
}

// SetFmatrix sets the image of the following loads in 3D.
func (k *Core) SetFmatrix(image isa.Fmatrix, right bool) {
	k.setRegister(isa.LoadDataRegisters)
	if right {
		k.image.right = &image
	} else {
		k.image.left = &image
	}
}

// SetLoadDataPaddingValue sets what they pad with. The register keeps the value's bits, and not its type.
func (k *Core) SetLoadDataPaddingValue(value Scalar, dtype tensor.DType) {
	k.setRegister(isa.LoadDataRegisters)
	k.setPadding(value, dtype)
}

func (k *Core) setPadding(value Scalar, dtype tensor.DType) {
	value.trust()
	bits := value.Bits(dtype)
	if dtype == tensor.Int4 {
		bits = bits & 0xf * 0x11
	}
	if dtype.Size() == 1 {
		bits *= 0x101
	}
	k.image.padding, k.image.hasPadding = bits, true
}

// SetLoadDataBoundary sets the address at which they go on from the start of L1, or none for 0. It counts bytes, and
// for [LoadData3DV1] blocks.
func (k *Core) SetLoadDataBoundary(boundary int) {
	k.setRegister(isa.LoadDataBoundary)
	k.image.boundary = boundary
}

// SetLoadDataRepeat makes each [LoadData3D] load several parts.
func (k *Core) SetLoadDataRepeat(p isa.LoadDataRepeatParam) {
	k.setRegister(isa.LoadDataRepeat)
	if p.AlongK && isa.Has(k.Chip(), isa.RepeatsInBlockPairs) {
		p.RepeatStride *= 2
	}
	k.image.repeat = &p
}

// LoadData3D loads a part of an image's img2col matrix.
func LoadData3D(dst, src View, image Image, part isa.LoadData3DParams) {
	k := dst.core
	p := k.imageParams(image, dst.dtype)
	p.LoadData3DParams = part
	if k.image.repeat != nil {
		p.LoadDataRepeatParam = *k.image.repeat
	}
	loadImage(isa.LoadData3D, dst, src, p)
}

// LoadData3DParamsV1 describe a row or a column of fractals of an image's matrix.
type LoadData3DParamsV1 struct {
	Filter isa.Filter
	// The first fractal has 16 places of the filter, from the one whose corner is at LeftTopW and LeftTopH. In the
	// padding, those are negative.
	LeftTopW, LeftTopH int
	// It has one point of the filter, in one plane.
	C1Index, FetchFilterW, FetchFilterH int
	// The next has the next point, or with AlongM the next 16 places. It goes JumpStride fractals further.
	RepeatTime, JumpStride int
	AlongM                 bool
	// CSize says that a pixel has only 8 B. A fractal then has four points.
	CSize bool
}

// LoadData3DV1 is the load in 3D of the older chips.
func LoadData3DV1(dst, src View, image Image, v1 LoadData3DParamsV1) {
	const mostPlanes, thinPixelBytes = 1 << 12, 8
	k, f := dst.core, v1.Filter
	p := k.imageParams(image, dst.dtype)
	p.Filter, p.JumpStride, p.BoundaryBytes = f, v1.JumpStride, p.BoundaryBytes*isa.BlockBytes
	perBlock := dst.dtype.Elements(isa.BlockBytes)
	perPixel := perBlock
	p.ChannelSize = mostPlanes * perBlock // the call does not say
	if v1.CSize {
		perPixel = dst.dtype.Elements(thinPixelBytes)
		p.ChannelSize = perPixel
	}
	p.KStartPt = ((v1.C1Index*f.H+v1.FetchFilterH)*f.W + v1.FetchFilterW) * perPixel
	p.MExtension, p.KExtension = isa.FractalRows, perBlock
	p.LoadDataRepeatParam = isa.LoadDataRepeatParam{RepeatStride: 1, RepeatTime: v1.RepeatTime, AlongK: !v1.AlongM}
	if min(v1.C1Index, v1.FetchFilterW, v1.FetchFilterH) < 0 || v1.C1Index >= mostPlanes || v1.FetchFilterW >= f.W || v1.FetchFilterH >= f.H {
		k.Fail(diag.Parameter, "", "LoadData3DV1: plane %d has no point (%d, %d) of a filter of %d x %d",
			v1.C1Index, v1.FetchFilterH, v1.FetchFilterW, f.H, f.W)
	}
	if f.StrideW > 0 && f.StrideH > 0 { // or the machine has a finding
		_, across := p.Places()
		x, y := v1.LeftTopW+p.PadList[0], v1.LeftTopH+p.PadList[2]
		if min(x, y) < 0 || x%f.StrideW != 0 || y%f.StrideH != 0 || x/f.StrideW >= max(1, across) {
			k.Fail(diag.Parameter, "start at minus the padding, and go on in whole strides",
				"LoadData3DV1: (%d, %d) is no place of the filter", v1.LeftTopH, v1.LeftTopW)
		}
		p.MStartPt = y/f.StrideH*across + x/f.StrideW
	}
	loadImage(isa.LoadData3DV1, dst, src, p)
}

// imageParams sets the registers that a load should, and starts its parameters from them.
func (k *Core) imageParams(image Image, dtype tensor.DType) *isa.ImageParams {
	if image.SetsFmatrix {
		k.ChargeScalar(1)
		k.image.left = new(image.Fmatrix)
	}
	if image.SetsPadding {
		k.ChargeScalar(1)
		k.setPadding(image.PadValue, dtype)
	}
	fmatrix := k.image.left
	if image.FromRight {
		fmatrix = k.image.right
	}
	k.needsSetting(fmatrix != nil, "the size of its image", "SetFmatrix")
	k.needsSetting(k.image.hasPadding || fmatrix.PadList == [4]int{}, "its padding", "SetLoadDataPaddingValue")
	p := &isa.ImageParams{Fmatrix: *fmatrix, BoundaryBytes: k.image.boundary}
	p.RepeatTime = 1
	return p
}

func loadImage(op isa.Op, dst, src View, p *isa.ImageParams) {
	in := Begin(op, dst, src, View{})
	in.Image = p
	binary.LittleEndian.PutUint64(in.Scalar[:], dst.core.image.padding)
	dst.core.Exec()
}
