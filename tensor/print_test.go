package tensor

import (
	"math"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The layouts of integers are what NumPy prints for arange(n).reshape(shape).
func TestString(t *testing.T) {
	for want, x := range map[string]*Tensor{
		"0":  counting(Int32),
		"[]": counting(Int32, 2, 0),
		"[[[ 0  1  2]\n  [ 3  4  5]]\n\n [[ 6  7  8]\n  [ 9 10 11]]]":                       counting(Int32, 2, 2, 3),
		"[   0    1    2 ...  998  999 1000]":                                               counting(Int32, 1001),
		"[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n 24 25]": counting(Int32, 26),
		`[[   0    1    2 ...  197  198  199]
 [ 200  201  202 ...  397  398  399]
 [ 400  401  402 ...  597  598  599]
 ...
 [ 800  801  802 ...  997  998  999]
 [1000 1001 1002 ... 1197 1198 1199]
 [1200 1201 1202 ... 1397 1398 1399]]`: counting(Int32, 7, 200),
		"[[0 2]\n [1 3]]":                  Must(counting(Int8, 2, 2).Transpose(0, 1)),
		"[18446744073709551615]":           Must(Of([]uint64{math.MaxUint64})),
		"[  0.1 65504 6e-08   nan  -inf]":  Must(ParseValues(Float16, "0.1, 65504, 6e-8, nan, -inf")),
		"[0.1  -0]":                        Must(ParseValues(Float32, "0.1, -0")),
		"float16 of shape 4x8 (no values)": Must(Placeholder(Float16, 4, 8)),
	} {
		assert.Equal(t, want, x.String())
	}
}

func TestHalvesReadBackFromTheirText(t *testing.T) {
	for bits := uint16(0); bits < 0x7c00; bits += 7 {
		v, err := strconv.ParseFloat(F16{bits}.String(), 32)
		require.NoError(t, err)
		require.Equal(t, bits, NewF16(float32(v)).Bits())
		v, err = strconv.ParseFloat(BF16{bits}.String(), 32)
		require.NoError(t, err)
		require.Equal(t, bits, NewBF16(float32(v)).Bits())
	}
}
