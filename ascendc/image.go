package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The parameters of a load in 3D. Package isa documents their fields, as in [isa.LoadData3DParams].
type (
	// An Fmatrix is the size of an image, and the pixels of padding around it.
	Fmatrix = isa.Fmatrix
	// A Filter is the window that slides over it.
	Filter = isa.Filter
	// LoadData3DParams choose a part of its img2col matrix.
	LoadData3DParams = isa.LoadData3DParams
	// LoadDataRepeatParam joins several parts into one.
	LoadDataRepeatParam = isa.LoadDataRepeatParam
	// LoadData3DParamsV1 choose a row or a column of that matrix's fractals.
	LoadData3DParamsV1 = devkit.LoadData3DParamsV1
)

// LoadData3D is LoadData with LoadData3DParamsV2. It unfolds the image of [SetFmatrix], which is NC1HWC0 in L1, and
// loads a part of the matrix into L0A or L0B. With a filter of 1 x 1 and an image of one line, that is any part of a
// matrix in zN.
func LoadData3D[T Element](dst, src LocalTensor[T], p LoadData3DParams) {
	devkit.LoadData3D(dst.view, src.view, devkit.Image{}, p)
}

// LoadData3DV1 is LoadData with LoadData3DParamsV1, on 310P and 910. It sets the image and its padding itself.
func LoadData3DV1[T Element, S ScalarArg](dst, src LocalTensor[T], image Fmatrix, padValue S, p LoadData3DParamsV1) {
	set := devkit.Image{SetsFmatrix: true, SetsPadding: true, Fmatrix: image, PadValue: scalarOf(padValue)}
	devkit.LoadData3DV1(dst.view, src.view, set, p)
}

// SetFmatrix sets the image of the following loads in 3D.
func SetFmatrix(k *Core, image Fmatrix) { k.kit().SetFmatrix(image, false) }

// SetLoadDataPaddingValue sets what they pad an image of T with.
func SetLoadDataPaddingValue[T Element, S ScalarArg](k *Core, value S) {
	k.kit().SetLoadDataPaddingValue(scalarOf(value), tensor.DTypeOf[T]())
}

// SetLoadDataBoundary sets the address at which they go on from the start of L1, or none for 0. It counts bytes, and
// for [LoadData3DV1] blocks.
func SetLoadDataBoundary(k *Core, boundary int) { k.kit().SetLoadDataBoundary(boundary) }

// SetLoadDataRepeat makes each following [LoadData3D] load several parts, as if they were adjacent.
func SetLoadDataRepeat(k *Core, p LoadDataRepeatParam) { k.kit().SetLoadDataRepeat(p) }
