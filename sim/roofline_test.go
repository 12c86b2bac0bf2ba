package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/kernels/add"
	"github.com/aicoresim/aicoresim/kernels/matmul"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func halves(shape ...int) *tensor.Tensor {
	return tensor.Must(tensor.Placeholder(tensor.Float16, shape...))
}

func timed(t *testing.T, op *sim.Operator, job sim.Job) *sim.Report {
	t.Helper()
	job.TimingOnly = true
	report, err := op.Run(t.Context(), simtest.Device(t, "910B3"), job)
	require.NoError(t, err)
	require.NoError(t, report.Err())
	return report
}

func TestRooflineOnPaper(t *testing.T) {
	c := simtest.Device(t, "910B3").Chip()
	dramBytesPerUs, l2BytesPerUs := 1000*c.Timing.DRAMBudgetGBps, c.Timing.L2BudgetBpc*20*1800
	sum := func(elements int) sim.Call {
		return sim.Call{Tensors: map[string]*tensor.Tensor{"x": halves(elements)}}
	}
	product := sim.Call{Tensors: map[string]*tensor.Tensor{"a": halves(2048, 2048), "b": halves(2048, 2048)}}
	onOneCore := product
	onOneCore.MaxCores = 1
	for name, want := range map[string]struct {
		op   *sim.Operator
		job  sim.Job
		roof sim.Roof
		us   float64
	}{
		"two inputs cross DRAM":       {add.Operator(), sim.Job{Call: sum(1 << 22)}, sim.RoofDRAM, 2 << 23 / dramBytesPerUs},
		"and what L2 cannot keep":     {add.Operator(), sim.Job{Call: sum(1 << 27)}, sim.RoofDRAM, float64(3<<28-c.L2Bytes) / dramBytesPerUs},
		"all three cross a warm L2":   {add.Operator(), sim.Job{Call: sum(1 << 22), Options: sim.Options{WarmL2: true}}, sim.RoofL2, 3 << 23 / l2BytesPerUs},
		"a fractal a cycle":           {matmul.Operator(), sim.Job{Call: product}, sim.RoofCube, 128 * 128 * 128 / (20 * 1800.0)},
		"whatever the cores it takes": {matmul.Operator(), sim.Job{Call: onOneCore}, sim.RoofCube, 128 * 128 * 128 / (20 * 1800.0)},
	} {
		report := timed(t, want.op, want.job)
		assert.Equal(t, want.roof, report.Roof, name)
		assert.InDelta(t, want.us, report.RooflineUs, 1e-3, name)
		assert.InEpsilon(t, report.DurationUs/want.us, report.RooflineDistance, 1e-3, name)
	}

	// Half of the lanes of a repeat, at a repeat a cycle, on 40 cores.
	result := simtest.Launch(t, "910B3", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		x := NewLocalTensor[float32](k, "x", VECCALC, 0, 32)
		for range 1000 {
			Duplicate(x, 1, 32)
		}
	}})
	assert.Equal(t, sim.RoofVector, result.Roof)
	assert.InDelta(t, 1000*0.5/40/1800, result.RooflineUs, 1e-4)
}

func TestNoOperatorBeatsItsRoofline(t *testing.T) {
	for _, op := range kernels.All() {
		for _, warm := range []bool{false, true} {
			report := timed(t, op, sim.Job{Options: sim.Options{WarmL2: warm}})
			assert.Greater(t, report.RooflineDistance, 1.0, op.Name)
		}
	}
}

func TestTheBottleneckIsNamed(t *testing.T) {
	const elements = 2048
	// Each round loads, computes and stores for about as long, and a full barrier or flags keep them apart.
	rounds := func(count func(*Core) int, between func(k *Core, from, to isa.Pipe)) func(*Core) {
		return func(k *Core) {
			x, y := Global[float32](k, "x"), GetUserWorkspace[float32](k).At(elements*k.GetBlockIdx())
			tile := NewLocalTensor[float32](k, "tile", VECCALC, 0, elements)
			for range count(k) {
				DataCopy(tile, x, elements)
				between(k, PIPE_MTE2, PIPE_V)
				for range 6 {
					Adds(tile, tile, 1, elements)
				}
				between(k, PIPE_V, PIPE_MTE3)
				DataCopy(y, tile, elements)
				between(k, PIPE_MTE3, PIPE_MTE2)
			}
		}
	}
	many := func(*Core) int { return 200 }
	barrier := func(k *Core, _, _ isa.Pipe) { k.PipeBarrier(PIPE_ALL) }
	flag := func(k *Core, from, _ isa.Pipe) {
		k.SetWaitFlag(map[isa.Pipe]HardEvent{PIPE_MTE2: MTE2_V, PIPE_V: V_MTE3, PIPE_MTE3: MTE3_MTE2}[from])
	}
	onlyTheFirst := func(k *Core) int { return 200 * max(0, 1-k.GetBlockIdx()) }
	for want, main := range map[sim.Bottleneck]func(*Core){
		sim.BottleneckLaunch: rounds(func(*Core) int { return 1 }, flag),
		sim.BottleneckTurns:  rounds(many, flag),
		sim.BottleneckStalls: rounds(many, barrier),
		sim.BottleneckUneven: rounds(onlyTheFirst, flag),
		sim.BottleneckOtherCores: func(k *Core) {
			rounds(onlyTheFirst, flag)(k)
			k.SyncAll()
		},
		sim.BottleneckPipe: func(k *Core) { k.Scalar(100_000) },
	} {
		x, workspace := tensor.Must(tensor.New(tensor.Float32, elements)), tensor.Must(tensor.New(tensor.Float32, 4*elements))
		result := simtest.Launch(t, "910B3", sim.Kernel{BlockDim: 4, Main: main}, sim.In("x", x), sim.Workspace(workspace))
		assert.Equal(t, want, result.Bottleneck, "%+v", result.Pipes)
	}
}
