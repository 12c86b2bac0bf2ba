package ascendc_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// checkND2NZ loads over a buffer of known contents, and holds all of it against the manual's index formula.
func checkND2NZ[T Element](t *testing.T, chip string, position TPosition, p Nd2NzParams) {
	t.Helper()
	dtype, perBlock := tensor.DTypeOf[T](), 32/SizeOf[T]()
	width := AlignUp(p.DValue, perBlock)
	p.DstNzMatrixStride, p.SrcNdMatrixStride = width*p.DstNzC0Stride, (p.NValue-1)*p.SrcDValue+p.DValue
	n := p.NdNum * p.DstNzMatrixStride
	src := tensor.Must(tensor.Random(dtype, 1, 1, 100, p.NdNum*p.SrcNdMatrixStride))
	out := tensor.Must(tensor.Random(dtype, 2, -100, -1, n))

	want, values := out.Floats(), src.Floats()
	for matrix := range p.NdNum {
		for i := range p.NValue * width {
			row, column, value := i/width, i%width, 0.0
			if column < p.DValue {
				value = values[matrix*p.SrcNdMatrixStride+row*p.SrcDValue+column]
			}
			want[matrix*p.DstNzMatrixStride+perBlock*(column/perBlock*p.DstNzC0Stride+row*p.DstNzNStride)+column%perBlock] = value
		}
	}

	simtest.Launch(t, chip, sim.Kernel{BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
		pipe, gm := NewTPipe(k), Global[T](k, "out")
		ub := NewTBuf[T](pipe, "ub", VECCALC, n*SizeOf[T]()).Get()
		dst := ub
		if position == A1 {
			dst = NewTBuf[T](pipe, "l1", A1, n*SizeOf[T]()).Get()
		}
		DataCopy(dst, gm, n)
		k.PipeBarrier(PIPE_ALL)
		DataCopy(dst, Global[T](k, "src"), p)
		if position == A1 {
			k.SetWaitFlag(MTE3_MTE1)
			DataCopy(ub, dst, n)
			k.SetWaitFlag(MTE1_MTE3)
		} else {
			k.SetWaitFlag(MTE2_MTE3)
		}
		DataCopy(gm, ub, n)
	}}, sim.In("src", src), sim.InOut("out", out))
	require.Equal(t, want, out.Floats(), "%+v", p)
}

func TestND2NZSequences(t *testing.T) {
	for chip, positions := range map[string][]TPosition{"910B3": {VECIN}, "310P3": {VECIN, A1}, "910A": {VECIN, A1}} {
		for _, position := range positions {
			t.Run(fmt.Sprint(chip, "/", position), func(t *testing.T) {
				r := rand.New(rand.NewPCG(3, 4))
				for range 10 {
					p := Nd2NzParams{NdNum: 1 + r.IntN(2), NValue: 1 + r.IntN(40), DValue: 1 + r.IntN(160), DstNzNStride: 1 + r.IntN(2)}
					p.SrcDValue, p.DstNzC0Stride = AlignUp(p.DValue, []int{1, 32}[r.IntN(2)]), p.NValue*p.DstNzNStride+r.IntN(3)
					if position == VECIN {
						checkND2NZ[int8](t, chip, position, p)
					}
					checkND2NZ[Half](t, chip, position, p)
					checkND2NZ[float32](t, chip, position, p)
				}
				checkND2NZ[Half](t, chip, position, Nd2NzParams{NdNum: 1, NValue: 300, DValue: 3, SrcDValue: 3, DstNzC0Stride: 304, DstNzNStride: 1})
				checkND2NZ[Half](t, chip, position, Nd2NzParams{NdNum: 1, NValue: 3, DValue: 3, SrcDValue: 3, DstNzC0Stride: 900, DstNzNStride: 300})
			})
		}
	}
}

// loadThroughQueue reserves some UB, and then fills an A1 queue twice.
func loadThroughQueue(t *testing.T, chip string, ubBytes int, p Nd2NzParams) *sim.Result {
	return simtest.Try(t, chip, sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
		pipe := NewTPipe(k)
		if k.IsAIV() {
			Duplicate(NewTBuf[Half](pipe, "own", VECCALC, ubBytes).Get().At(max(0, ubBytes-8192)/2), 0, 16)
		}
		l1, l0 := NewTQue[Half](pipe, "l1", A1, 1, 2048).WithND2NZ(), NewTBuf[Half](pipe, "l0", A2, 2048).Get()
		for range 2 {
			a := l1.AllocTensor()
			DataCopy(a, Global[Half](k, "src"), p)
			l1.EnQue(a)
			LoadData(l0, l1.DeQue(), LoadDataParams{RepeatTimes: 4, SrcStride: 1})
			l1.FreeTensor(a)
		}
	}}, sim.In("src", smallIntegers(tensor.Float16, 1, 32, 30)))
}

func TestND2NZIntoL1(t *testing.T) {
	p := Nd2NzParams{NdNum: 1, NValue: 32, DValue: 30, SrcDValue: 30, DstNzC0Stride: 32, DstNzNStride: 1}
	native, staged := loadThroughQueue(t, "910B3", 32, p), loadThroughQueue(t, "310P3", 32, p)
	assert.Empty(t, native.Diagnostics)
	assert.Empty(t, staged.Diagnostics)
	for _, pipe := range []string{"vec", "mte3"} {
		assert.Zero(t, native.Pipes[pipe].BusyUs, pipe)
		assert.Positive(t, staged.Pipes[pipe].BusyUs, pipe)
	}

	clobbered := loadThroughQueue(t, "310P3", 256<<10, p).Diagnostics
	require.Len(t, clobbered, 1)
	assert.Equal(t, diag.ScratchClobber, clobbered[0].Kind)

	p.SrcDValue = 65536
	for _, chip := range cubeChips {
		refused := loadThroughQueue(t, chip, 32, p).Diagnostics
		require.Len(t, refused, 1)
		assert.Regexp(t, "SrcDValue.* 65536", refused[0].Message)
	}
}
