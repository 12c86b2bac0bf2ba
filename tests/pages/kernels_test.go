package pages

import (
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
	"github.com/aicoresim/aicoresim/traces"
)

// A square is the shape of a kernel that squares float16 values.
type square struct {
	cores, tiles, tile, buffers int
	// queue names the input queue.
	queue string
}

var small = square{cores: 4, tiles: 6, tile: 8192, buffers: 2, queue: "in"}

func (s square) withQueues(k *Core) {
	x, y := Global[Half](k, "x"), Global[Half](k, "y")
	pipe := NewTPipe(k)
	in := NewTQue[Half](pipe, s.queue, VECIN, s.buffers, 2*s.tile)
	out := NewTQue[Half](pipe, "out", VECOUT, s.buffers, 2*s.tile)
	for i := range s.tiles {
		at := (k.GetBlockIdx()*s.tiles + i) * s.tile
		a := in.AllocTensor()
		DataCopy(a, x.At(at), s.tile)
		in.EnQue(a)
		a, b := in.DeQue(), out.AllocTensor()
		Mul(b, a, a, s.tile)
		in.FreeTensor(a)
		out.EnQue(b)
		s.copyOut(y.At(at), out)
	}
}

func (s square) copyOut(to GlobalTensor[Half], out TQue[Half]) {
	b := out.DeQue()
	DataCopy(to, b, s.tile)
	out.FreeTensor(b)
}

// handOver is a mixed kernel, whose vector cores start once the cube core has loaded a tile.
func (s square) handOver(k *Core) {
	if k.IsAIV() {
		k.CrossCoreWaitFlag(0)
		s.withQueues(k)
		return
	}
	DataCopy(NewTBuf[Half](NewTPipe(k), "staged", A1, 2*s.tile).Get(), Global[Half](k, "x"), s.tile)
	k.CrossCoreSetFlag(2, PIPE_MTE2, 0)
}

// withRace lacks the flag between the copy in and the Mul.
func (s square) withRace(k *Core) {
	x, y := Global[Half](k, "x"), Global[Half](k, "y")
	tile := NewTBuf[Half](NewTPipe(k), s.queue, VECCALC, 2*s.tile).Get()
	for i := range s.tiles {
		at := (k.GetBlockIdx()*s.tiles + i) * s.tile
		DataCopy(tile, x.At(at), s.tile)
		Mul(tile, tile, tile, s.tile)
		k.SetWaitFlag(V_MTE3)
		DataCopy(y.At(at), tile, s.tile)
		k.SetWaitFlag(MTE3_MTE2)
	}
}

// inSteps has no queues, and scalar work that outlasts each step, so that no instruction finds its pipe busy. Auto-sync
// puts a barrier before the later steps. Each round has its own part of "steps", by which its slices can be told.
func (s square) inSteps(k *Core) {
	x, y, pipe := Global[Half](k, "x"), Global[Half](k, "y"), NewTPipe(k)
	steps := NewTBuf[Half](pipe, "steps", VECCALC, 2*s.tile*s.tiles).Get()
	ones := NewTBuf[Half](pipe, "ones", VECCALC, 2*s.tile).Get()
	for i := range s.tiles {
		at, tile := (k.GetBlockIdx()*s.tiles+i)*s.tile, steps.At(i*s.tile)
		DataCopy(tile, x.At(at), s.tile)
		k.SetWaitFlag(MTE2_V)
		k.Scalar(5000)
		Abs(tile, tile, s.tile)
		Duplicate(ones, 0, s.tile)
		k.Scalar(5000)
		Max(tile, ones, tile, s.tile)
		Sqrt(tile, tile, s.tile)
		k.SetWaitFlag(V_MTE3)
		DataCopy(y.At(at), tile, s.tile)
	}
}

// withLateRace takes turns on two halves of a buffer, and does not wait for a half's last reader before it fills it
// again. So the third copy is the first to race, and it does so with the first copy and the first Mul.
func (s square) withLateRace(k *Core) {
	x, y, pipe := Global[Half](k, "x"), Global[Half](k, "y"), NewTPipe(k)
	halves := NewTBuf[Half](pipe, "halves", VECCALC, 4*s.tile).Get()
	results := NewTBuf[Half](pipe, "results", VECCALC, 2*s.tile*s.tiles).Get()
	for i := range s.tiles {
		at, half, result := (k.GetBlockIdx()*s.tiles+i)*s.tile, halves.At(i%2*s.tile), results.At(i*s.tile)
		DataCopy(half, x.At(at), s.tile)
		k.SetWaitFlag(MTE2_V)
		Duplicate(result, 0, s.tile)
		Mul(result, result, half, s.tile)
		k.SetWaitFlag(V_MTE3)
		DataCopy(y.At(at), result, s.tile)
	}
}

// withRaceOfCores has the last core store a tile in each round, and the first load it. One barrier a round orders a
// store before its load, but not that load before the next round's store.
func (s square) withRaceOfCores(k *Core) {
	x, y := Global[Half](k, "x"), Global[Half](k, "y")
	rounds := NewTBuf[Half](NewTPipe(k), "rounds", VECCALC, 2*s.tile*s.tiles).Get()
	for i := range s.tiles {
		if k.GetBlockIdx() == s.cores-1 {
			DataCopy(rounds.At(i*s.tile), x, s.tile)
			k.Scalar(500) // so that a load is nearer to the store before it than to its rival
			k.SetWaitFlag(MTE2_MTE3)
			DataCopy(y, rounds.At(i*s.tile), s.tile)
		}
		k.SyncAll()
		if k.GetBlockIdx() == 0 {
			DataCopy(rounds.At(i*s.tile), y, s.tile)
		}
	}
}

// withHang has all cores pass one barrier. Then the last waits for a flag, and the others for the last.
func (s square) withHang(k *Core) {
	s.withQueues(k)
	for round := range 2 {
		if round == 1 && k.GetBlockIdx() == s.cores-1 {
			k.CrossCoreWaitFlag(3)
		}
		k.SyncAll()
	}
}

// withFlagLeft is a mixed kernel whose vector cores never take the cube core's signal.
func (s square) withFlagLeft(k *Core) {
	if k.IsAIC() {
		k.CrossCoreSetFlag(2, PIPE_FIX, 0)
	}
}

// withOneSet waits twice.
func (s square) withOneSet(k *Core) {
	k.SetFlag(MTE3_V, 0)
	for range 2 {
		k.WaitFlag(MTE3_V, 0)
		k.Scalar(100)
	}
}

// pastTheEnd copies one tile more than x has.
func (s square) pastTheEnd(k *Core) {
	s.tiles++
	s.withQueues(k)
}

// page runs one of the square's kernels with every listener.
func (s square) page(t testing.TB, kernel func(square, *Core), more ...sim.Listener) traces.Page {
	return s.pageOfPlan(t, traces.RecordOptions{}, more, func(*sim.TilingContext) (sim.Plan, error) {
		return sim.Plan{Kernel: sim.Kernel{BlockDim: s.cores, Main: func(k *Core) { kernel(s, k) }}}, nil
	})
}

func (s square) mixedPage(t testing.TB, kernel func(*Core)) traces.Page {
	return s.pageOfPlan(t, traces.RecordOptions{}, nil, func(*sim.TilingContext) (sim.Plan, error) {
		return sim.Plan{Kernel: sim.Kernel{Type: sim.MixedKernel, BlockDim: s.cores / 2, Main: kernel}}, nil
	})
}

// recordedPage runs the kernel with queues, and records a part of it.
func (s square) recordedPage(t testing.TB, part traces.RecordOptions) traces.Page {
	return s.pageOfPlan(t, part, nil, func(*sim.TilingContext) (sim.Plan, error) {
		return sim.Plan{Kernel: sim.Kernel{BlockDim: s.cores, Main: s.withQueues}}, nil
	})
}

// refusedPage is that of a call whose rows need 200,000 B of UB.
func (s square) refusedPage(t testing.TB) traces.Page {
	page := s.pageOfPlan(t, traces.RecordOptions{}, nil, func(c *sim.TilingContext) (sim.Plan, error) {
		needs := []diag.Buffer{{Name: s.queue, Count: 2, Bytes: 50_000}, {Name: "out", Count: 2, Bytes: 50_000}}
		return sim.Plan{}, sim.RefuseForUB("N = 25000", needs, c.Chip.UBTilingBytes, "N = 24544")
	})
	limit := func(dtype tensor.DType, largest int, inputs map[string]*tensor.Tensor) sim.Limit {
		return sim.Limit{DType: dtype, Dimension: "N", Largest: largest, Formula: "buffers", FormulaBytes: 196352,
			Documented: true, Call: sim.Call{Tensors: inputs}}
	}
	page.Limits = []sim.Limit{
		limit(tensor.Float16, 24544, map[string]*tensor.Tensor{"x": nil}),
		limit(tensor.Float16, 16362, map[string]*tensor.Tensor{"x": nil, "mask": nil}),
		limit(tensor.Float32, 12272, map[string]*tensor.Tensor{"x": nil}),
	}
	return page
}

func (s square) pageOfPlan(t testing.TB, part traces.RecordOptions, more []sim.Listener,
	tiling func(*sim.TilingContext) (sim.Plan, error)) traces.Page {
	recorder, err := traces.NewRecorder(part)
	require.NoError(t, err)
	device, profiler, explainer := simtest.Device(t, "910B3"), traces.NewProfiler(), traces.NewExplainer(recorder)
	op := sim.Operator{Name: "square", Inputs: []sim.Input{{Name: "x"}}, Outputs: []sim.Output{{Name: "y"}}, Tiling: tiling}
	x := tensor.Must(tensor.Placeholder(tensor.Float16, s.cores*s.tiles*s.tile))
	report, err := op.Run(t.Context(), device, sim.Job{
		Call:    sim.Call{Tensors: map[string]*tensor.Tensor{"x": x}},
		Options: sim.Options{TimingOnly: true, Listeners: append(more, recorder, profiler, explainer)},
	})
	require.NoError(t, err)
	return traces.Page{Report: report, Chip: device.Chip(), Recorder: recorder, Profiler: profiler,
		Explanation: explainer.Explain(&report.Result), Command: "aicoresim run square --timing-only"}
}
