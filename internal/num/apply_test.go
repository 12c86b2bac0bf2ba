package num

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestApplyOnPaper(t *testing.T) {
	for _, c := range []struct {
		op              Op
		dst, a, b, want float64
	}{
		{Add, 0, 1.5, 2, 3.5}, {Add, 0, inf, -inf, nan}, {Sub, 0, 1.5, 2, -0.5}, {Mul, 0, 1.5, -2, -3},
		{Div, 0, 3, 2, 1.5}, {Div, 0, -1, 0, -inf}, {Div, 0, 0, 0, nan},
		{Max, 0, -1, 2, 2}, {Max, 0, 0, negZero, 0}, {Max, 0, negZero, 0, 0}, {Max, 0, nan, 1, nan},
		{Min, 0, -1, 2, -1}, {Min, 0, 0, negZero, negZero}, {Min, 0, negZero, 0, negZero}, {Min, 0, -inf, nan, nan},
		{LeakyRelu, 0, -4, 0.25, -1}, {LeakyRelu, 0, 4, nan, 4},
		{MulAddDst, 5, 2, 3, 11}, {FusedMulAdd, 5, 2, 3, 13},
		{Exp, 0, 0, 0, 1}, {Exp, 0, -inf, 0, 0}, {Exp, 0, 89, 0, inf}, {Exp, 0, nan, 0, nan},
		{Ln, 0, 1, 0, 0}, {Ln, 0, negZero, 0, -inf}, {Ln, 0, -1, 0, nan}, {Ln, 0, inf, 0, inf},
		{Sqrt, 0, 2.25, 0, 1.5}, {Sqrt, 0, -1, 0, nan}, {Abs, 0, -2, 0, 2}, {Abs, 0, negZero, 0, 0},
		{Relu, 0, -2, 0, 0}, {Relu, 0, 2, 0, 2}, {Relu, 0, negZero, 0, 0}, {Relu, 0, nan, 0, nan},
		{Reciprocal, 0, 1, 0, 0.998046875}, {Reciprocal, 0, negZero, 0, -inf}, {Reciprocal, 0, inf, 0, 0},
		{Rsqrt, 0, 1, 0, 0.998046875}, {Rsqrt, 0, 0, 0, inf}, {Rsqrt, 0, inf, 0, 0}, {Rsqrt, 0, -1, 0, nan},
	} {
		for _, typ := range []Type{F16, F32} {
			dst := encode(typ, c.dst, nan) // the second lane is off
			finite := Apply(c.op, typ, Walk{1, 1},
				contiguous(dst), contiguous(encode(typ, c.a, inf)), contiguous(encode(typ, c.b, nan)))
			requireSameBits(t, typ, encode(typ, c.want, nan), dst, opNames[c.op], c)
			assert.Equal(t, math.Abs(c.want) < inf, finite, c)
		}
	}
}

func TestApplyRoundsEachStep(t *testing.T) {
	// (1+2^-12)² = 1 + 2^-11 + 2^-24, and float32 loses the last term unless the sum is fused.
	x, dst := contiguous(encode(F32, 1+0x1p-12)), encode(F32, -1)
	Apply(MulAddDst, F32, Walk{1, 1}, contiguous(dst), x, x)
	assert.Equal(t, 0x1p-11, LoadFloat(F32, dst))

	big := contiguous(encode(F16, 60000))
	assert.False(t, Apply(Add, F16, Walk{1, 1}, big, big, big), "finite in float32, but not in F16")
}

func TestApplyFollowsStrides(t *testing.T) {
	src, dst, two := make([]byte, 1024), make([]byte, 512), Operand{Mem: encode(F32, 2, 2, 2, 2, 2, 2, 2, 2)}
	StoreFloat(F32, src[580:], 7) // with strides of 2 and 16 blocks, lane 9 of repeat 1
	Apply(Mul, F32, Walk{2, 64}, contiguous(dst), Operand{src, 64, 512}, two)
	want := make([]float64, 128)
	want[64+9] = 14
	assert.Equal(t, want, decode(F32, dst, 128))
}

func TestApplyAccumulatesOverRepeats(t *testing.T) {
	rows := encode(F32, 1, 2, 0, 0, 0, 0, 0, 0, 10, 20, 0, 0, 0, 0, 0, 0, 100, 200)
	sum := Operand{Mem: encode(F32, 0, 0, 9)}
	Apply(Add, F32, Walk{3, 2}, sum, Operand{rows, 0, blockBytes}, sum)
	assert.Equal(t, []float64{111, 222, 9}, decode(F32, sum.Mem, 3))
}

func TestMoveKeepsEveryBit(t *testing.T) {
	for _, typ := range []Type{F16, BF16, S16, F32, U32} {
		src := every16()
		dst := make([]byte, len(src))
		assert.True(t, Apply(Move, typ, Walk{1, len(src) / typ.Size()}, contiguous(dst), contiguous(src), Operand{}))
		requireSameBits(t, typ, src, dst)
	}
}
