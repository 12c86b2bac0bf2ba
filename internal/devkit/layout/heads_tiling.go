package layout

import (
	"errors"
	"fmt"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// A TransposeType is what [Transpose] does. The numbers are the vendor's.
type TransposeType int

// All but the last work on B batches of N heads, each of S rows and D columns.
const (
	NZ2ND0213 TransposeType = iota + 1
	NZ2NZ0213
	NZ2NZ012WithN
	NZ2ND012WithN
	NZ2ND012WithoutN
	NZ2NZ012WithoutN
	ND2NDOnly
)

// A Tiling is ConfusionTransposeTiling. It has the vendor's figures in the vendor's places, since kernels also fill it in
// by themselves.
type Tiling [18]int

// heads are what a tiling says. S is padded to whole tiles, and so is D where N and S are exchanged.
type heads struct {
	b, n, s, d int
	// scratchRows of 16 elements are transposed at once.
	scratchRows int
}

func headsOf(how TransposeType, shape []int, typeSize int) (heads, error) {
	switch {
	case how < NZ2ND0213 || how > ND2NDOnly:
		return heads{}, fmt.Errorf("transposeType is %d; on these chips it must be 1 to %d", how, ND2NDOnly)
	case typeSize != 2 && typeSize != 4:
		return heads{}, fmt.Errorf("an element has %d B; it must have 2 or 4", typeSize)
	case how == ND2NDOnly && (len(shape) != 2 || !fitsCores(shape) || shape[0]%side != 0 || shape[1]%side != 0):
		return heads{}, fmt.Errorf("the shape is %v; it must be [H, W] in multiples of %d, and fit UB", shape, side)
	case how == ND2NDOnly:
		return heads{s: shape[0], d: shape[1]}, nil
	case len(shape) != 4 || !fitsCores(shape):
		return heads{}, fmt.Errorf("the shape is %v; it must be [B, N, S, H/N] with no size below 1, and fit UB", shape)
	}
	h := heads{b: shape[0], n: shape[1], s: devkit.AlignUp(shape[2], side), d: shape[3]}
	if how <= NZ2NZ0213 {
		h.d = devkit.AlignUp(h.d, side)
	}
	return h, nil
}

// TransposeTmpSize is GetTransposeMaxMinTmpSize.
func TransposeTmpSize(how TransposeType, shape []int, typeSize int) (maxBytes, minBytes int, err error) {
	h, err := headsOf(how, shape, typeSize)
	switch tileBytes := tileElements * typeSize; {
	case err != nil || how == ND2NDOnly:
		return 0, 0, err
	case how <= NZ2NZ0213:
		return h.s / side * tileBytes, tileBytes, nil
	default:
		return 2 * tileBytes, 2 * tileBytes, nil
	}
}

// TransposeTiling is GetTransposeTilingInfo.
func TransposeTiling(how TransposeType, shape []int, scratchBytes, typeSize int) (Tiling, error) {
	h, err := headsOf(how, shape, typeSize)
	if err != nil {
		return Tiling{}, err
	}
	h.scratchRows = scratchBytes / typeSize / tileElements * side
	if how <= NZ2NZ0213 && h.scratchRows <= 0 {
		return Tiling{}, fmt.Errorf("stackBufferSize is %d B; it must be %d or more", scratchBytes, tileElements*typeSize)
	}
	return h.tiling(how, isa.BlockBytes/typeSize), nil
}

func (h heads) tiling(how TransposeType, perBlock int) Tiling {
	width := h.n * h.d
	paddedD, paddedWidth := devkit.AlignUp(h.d, side), devkit.AlignUp(width, side)
	dTiles, widthTiles, sTiles, rowBlocks := paddedD/side, paddedWidth/side, h.s/side, side/perBlock
	strip, apart, joined := h.s*side, h.n*paddedD*h.s, paddedWidth*h.s
	switch how {
	case NZ2ND0213, NZ2NZ0213:
		chunk := h.scratchRows * side
		return Tiling{perBlock, h.b, h.n, h.d, h.s, dTiles, chunk, h.scratchRows, strip, strip / chunk, strip % chunk,
			h.s * h.d, apart, width, h.n * side, h.s / h.scratchRows * h.scratchRows * width}
	case NZ2NZ012WithN:
		return Tiling{perBlock, h.b, h.n, h.d, rowBlocks, width, widthTiles, sTiles, paddedWidth, h.s, dTiles, paddedD,
			paddedD - h.d, strip, h.n * dTiles, apart, joined}
	case NZ2ND012WithN:
		return Tiling{perBlock, h.b, h.n, h.d, width, widthTiles, sTiles, dTiles, paddedD, paddedD - h.d, strip,
			h.n * dTiles, h.s * paddedD, paddedD * side, paddedD * perBlock, apart, joined, rowBlocks}
	case ND2NDOnly:
		return Tiling{perBlock, h.s, h.d, sTiles, h.s, h.d / perBlock}
	default:
		return Tiling{perBlock, h.b, h.n, h.d, width, widthTiles, sTiles, dTiles, paddedWidth, strip, paddedWidth * side,
			paddedWidth * perBlock, apart, joined, rowBlocks}
	}
}

// heads reads the shape back. The other figures must follow from it.
func (t Tiling) heads(how TransposeType, typeSize int) (heads, error) {
	shape, used := []int{t[1], t[2], t[6] * side, t[3]}, 15
	switch how {
	case NZ2ND0213, NZ2NZ0213:
		shape[2], used = t[4], 16
	case NZ2NZ012WithN:
		shape[2], used = t[9], 17
	case NZ2ND012WithN:
		used = len(t)
	case ND2NDOnly:
		shape, used = t[1:3:3], 6
	case NZ2ND012WithoutN, NZ2NZ012WithoutN:
	default:
		return headsOf(how, shape, typeSize) // which says why not
	}
	want, err := TransposeTiling(how, shape, t[6]*typeSize, typeSize)
	copy(want[used:], t[used:])
	if err != nil || want != t {
		return heads{}, errors.New("the tiling is not one for this transposeType and this size of element")
	}
	h, _ := headsOf(how, shape, typeSize)
	h.scratchRows = t[7]
	return h, nil
}
