package pipeline_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
)

// everything uses each path and each kind of cost that its core has.
func everything(k *Core) {
	k.GetTilingData()
	gm, pipe := GetUserWorkspace[Half](k), NewTPipe(k)
	if k.IsAIV() {
		vectorSide(k, pipe, gm)
	}
	if k.IsAIC() {
		cubeSide(k, gm.At((8+k.GetBlockIdx())<<20))
	}
	if !k.IsAIV() {
		k.PipeBarrier(PIPE_ALL)
		library(k, pipe, gm.At((16+k.GetBlockIdx())<<20))
	}
	if k.Chip().CrossCoreFlags {
		k.SyncAllMixed()
	}
}

func vectorSide(k *Core, pipe *TPipe, gm GlobalTensor[Half]) {
	queue := NewTQue[Half](pipe, "x", VECIN, 1, 64*kb)
	x, past := queue.AllocTensor(), gm
	past.SetL2CacheHint(CACHE_MODE_DISABLE)
	for _, from := range []GlobalTensor[Half]{past, gm, gm} {
		DataCopy(x, from, DataCopyParams{BlockCount: 64, BlockLen: 4, SrcGap: 4})
		DataCopy(x, from, DataCopyParams{BlockCount: 64, BlockLen: 16, SrcGap: 1008})
		DataCopy(x, from, DataCopyParams{BlockCount: 64, BlockLen: 1})
		DataCopy(x, from, 16)
		DataCopy(x, from, 8*kb)
		k.PipeBarrier(PIPE_MTE2)
	}
	if k.Chip().DataCopyPad {
		DataCopyPad(gm, x, DataCopyExtParams{BlockCount: 8, BlockLen: 10})
	}
	queue.EnQue(x)
	x = queue.DeQue()
	k.Scalar(1)
	Add(x.At(8*kb+16), x, x.At(4*kb+128), 1000)
	Exp(x, x, 128)
	Abs(x, x, Repeat{Mask: 128, Times: 8, Dst: Stride(16, 1)})
	k.SetFlag(V_MTE2, 3)
	DataCopy(x, gm, 8*kb)
	k.WaitFlag(V_MTE2, 3)
	BlockReduceSum(x, x, 128)
	WholeReduceSum(x, x, 128)
	k.SetWaitFlag(V_MTE3)
	for i := range 40 {
		DataCopy(gm.At(i*16*kb), x, 16*kb)
		DataCopy(x.At(16*kb), past, 16*kb)
	}
	queue.FreeTensor(x)
}

func cubeSide(k *Core, gm GlobalTensor[Half]) {
	l1, c := NewLocalTensor[Half](k, "l1", A1, 0, 16*kb), NewLocalTensor[float32](k, "c", CO1, 0, 4*kb)
	a, b := NewLocalTensor[Half](k, "a", A2, 0, 4*kb), NewLocalTensor[Half](k, "b", B2, 0, 4*kb)
	DataCopy(l1, gm, 4*kb)
	k.PipeBarrier(PIPE_MTE2)
	DataCopy(l1, gm, 4*kb)
	k.SetFlag(MTE2_MTE1, 0)
	LoadData(a, l1, LoadDataParams{RepeatTimes: 16, SrcStride: 1})
	LoadData(b, l1, LoadDataParams{RepeatTimes: 16, SrcStride: 1})
	k.WaitFlag(MTE2_MTE1, 0)
	Mmad(c, a, b, MmadParams{M: 64, N: 64, K: 64})
	if !k.Chip().Fixpipe {
		k.PipeBarrier(PIPE_ALL)
		DataCopy(l1, ub[Half](k, 128*kb), 4*kb)
		DataCopy(ub[Half](k, 128*kb), l1, 4*kb)
		DataCopyMatrix(ub[Half](k, 128*kb), c, DataCopyParams{BlockCount: 1, BlockLen: 16}, false)
		return
	}
	k.PipeBarrier(PIPE_ALL)
	DataCopy(l1, gm, Nd2NzParams{NdNum: 1, NValue: 16, DValue: 256, SrcDValue: 256, DstNzC0Stride: 16, DstNzNStride: 1})
	DataCopy(NewLocalTensor[float32](k, "bias", C2, 0, 64), ReinterpretCast[float32](l1), 64)
	for _, rows := range []int{1, 64} {
		Fixpipe(ReinterpretGlobal[float32](gm), c, FixpipeParams{MSize: rows, NSize: 64, SrcStride: 64, DstStride: 64})
	}
}

func library(k *Core, pipe *TPipe, gm GlobalTensor[Half]) {
	mm := NewMatmul[Half, Half](pipe, GetMatmulTiling(k.Chip(), TCubeTiling{M: 16, N: 16, K: 16, Constant: true}, MatmulLayout{}))
	mm.SetTensorA(gm, false)
	mm.SetTensorB(gm, false)
	mm.IterateAll(gm.At(kb), false)
	mm.End()
}

func TestEveryTimingFigureHasAnEffect(t *testing.T) {
	kernel := sim.Kernel{Type: sim.MixedKernel, BlockDim: 2, Main: everything}
	var unmoved []string
	for field := range reflect.TypeFor[chip.Timing]().Fields() {
		unmoved = append(unmoved, field.Tag.Get("key"))
	}
	for name, set := range map[string]string{
		"910B1": "", "310P3": "", "910B2": "l2_bytes=256KB dram_budget_gbps=50 fifo_depth=1", "910B3": "l2_budget_bpc=2",
		"910B4": "requests_in_flight=1000 merge_bpc=1",
	} {
		c, err := chip.Lookup(name)
		require.NoError(t, err)
		c, err = c.With(figuresOf(set))
		require.NoError(t, err)
		before := observe(t, c, false, kernel)
		for _, f := range c.Figures() {
			if i := slices.Index(unmoved, f.Key); i >= 0 {
				doubled, err := c.With(figuresOf(fmt.Sprintf("%s=%v", f.Key, twice(f.Value))))
				require.NoError(t, err)
				if after := launch(t, doubled, false, kernel); after.Cycles != before.Cycles || !slices.Equal(after.Cores, before.Cores) {
					unmoved = slices.Delete(unmoved, i, i+1)
				}
			}
		}
	}
	assert.Empty(t, unmoved)
}

func twice(value any) any {
	if n, ok := value.(int); ok {
		return 2 * n
	}
	return 2 * value.(float64)
}
