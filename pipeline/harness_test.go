package pipeline_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// paper has figures that are easy to work with by hand: a cycle is a nanosecond, issue and launch are free, and the
// buses are too wide to matter. A test changes those that its rule is about.
const paper = `freq_mhz=1000 launch_ns=0 launch_per_core_ns=0 issue_cycles=0 cube_issue_cycles=0 queue_call_cycles=0
	operand_cycles=0 l2_queue_ns=0 requests_in_flight=1e6 l1_shared_factor=1 ub_shared_factor=1 ragged_store_cycles=0 merge_bpc=1e6
	scalar_op_cycles=1 flag_cycles=10 barrier_cycles=0 cross_core_flag_ns=50 pipe_prologue_ns=0 
	vec_startup_cycles=20 vec_slow_startup_cycles=30 vec_partial_repeat_cycles=0 vec_queue_cycles=0
	dram_budget_gbps=1e7 l2_budget_bpc=1e6 queue_ns=0 read_hit_ns=100 read_miss_ns=200 write_ns=150
	read_ub_bpc=128 read_l1_bpc=256 read_miss_bpc=64 write_bpc=32 nd2nz_bpc=32 copy_min_cycles=0 burst_min_cycles=0
	load_latency_cycles=40 mmad_startup_cycles=0 mmad_latency_cycles=60 fixpipe_bpc=64 fixpipe_min_cycles=0`

const kb = 1 << 10

// An experiment runs a kernel on the paper chip, with one GM tensor of bytes.
type experiment struct {
	set    string
	kind   sim.KernelType
	blocks int
	warm   bool
}

func figuresOf(text string) map[string]string {
	figures := map[string]string{}
	for _, pair := range strings.Fields(text) {
		key, value, _ := strings.Cut(pair, "=")
		figures[key] = value
	}
	return figures
}

func (e experiment) run(t *testing.T, kernel func(k *Core, gm GlobalTensor[uint8])) outcome {
	t.Helper()
	return observe(t, e.chip(t), e.warm, e.kernel(kernel))
}

func (e experiment) chip(t *testing.T) *chip.Chip {
	t.Helper()
	c, err := chip.Lookup("910B1")
	require.NoError(t, err)
	figures := figuresOf(paper)
	maps.Copy(figures, figuresOf(e.set))
	c, err = c.With(figures)
	require.NoError(t, err)
	return c
}

func (e experiment) kernel(main func(k *Core, gm GlobalTensor[uint8])) sim.Kernel {
	return sim.Kernel{Type: e.kind, BlockDim: max(1, e.blocks), NoAutoSync: true, Main: func(k *Core) { main(k, GetUserWorkspace[uint8](k)) }}
}

type outcome struct {
	*sim.Result
	events []pipeline.Event
}

func (o *outcome) Begin(*chip.Chip, []isa.Core) { o.events = nil }
func (o *outcome) Event(e *pipeline.Event)      { o.events = append(o.events, *e) }

func launch(t *testing.T, c *chip.Chip, warm bool, kernel sim.Kernel, listeners ...sim.Listener) *sim.Result {
	t.Helper()
	d, err := sim.NewDevice(c)
	require.NoError(t, err)
	gm := sim.Workspace(tensor.Must(tensor.Placeholder(tensor.Uint8, 64<<20)))
	result, err := d.Launch(t.Context(), kernel, []sim.Arg{gm},
		sim.Options{TimingOnly: true, WarmL2: warm, Checks: diag.Checks{Off: true}, Listeners: listeners})
	require.NoError(t, err)
	return result
}

// observe also checks what holds for any kernel: listening changes nothing, and causes add up.
func observe(t *testing.T, c *chip.Chip, warm bool, kernel sim.Kernel) (o outcome) {
	t.Helper()
	o.Result = launch(t, c, warm, kernel, &o)
	require.Equal(t, launch(t, c, warm, kernel), o.Result)
	for _, e := range o.events {
		var sum pipeline.Time
		for _, part := range e.Cost {
			sum += part
		}
		if slices.Min(e.Cost[:]) < 0 || e.Instr.Op.Form() != isa.FormSync && sum != e.Done-e.Start {
			require.Fail(t, "the causes are not the time", "%s: %+v", e.Instr.Op, e)
		}
	}
	return o
}

// nth is one of the events of an instruction on a core, in program order.
func (o outcome) nth(op isa.Op, core, n int) pipeline.Event {
	events := slices.DeleteFunc(slices.Clone(o.events), func(e pipeline.Event) bool { return e.Instr.Op != op || e.Core != core })
	slices.SortFunc(events, func(a, b pipeline.Event) int { return int(a.Index - b.Index) })
	return events[n]
}

func (o outcome) busy(p isa.Pipe) float64 { return 1000 * o.Cores[0].BusyUs[p] }

// at checks an event's Start, End and Done, in cycles.
func at(t *testing.T, e pipeline.Event, start, end, done float64) {
	t.Helper()
	assert.InDeltaSlice(t, []float64{start, end, done}, []float64{e.Start.Cycles(), e.End.Cycles(), e.Done.Cycles()}, 0.1)
}

func costs(t *testing.T, e pipeline.Event, cause pipeline.Cause, cycles float64) {
	t.Helper()
	assert.InDelta(t, cycles, e.Cost[cause].Cycles(), 0.1, cause)
}

func ub[T Element](k *Core, addr int) LocalTensor[T] {
	return NewLocalTensor[T](k, "ub", VECCALC, addr, 32*kb/SizeOf[T]())
}

func load(k *Core, gm GlobalTensor[uint8], bytes int)  { DataCopy(ub[uint8](k, 0), gm, bytes) }
func store(k *Core, gm GlobalTensor[uint8], bytes int) { DataCopy(gm, ub[uint8](k, 0), bytes) }

func loadRows(k *Core, gm GlobalTensor[uint8], rows, bytes, stride int) {
	DataCopyPad(ub[uint8](k, 0), gm, DataCopyExtParams{BlockCount: rows, BlockLen: bytes, SrcStride: stride - bytes})
}

// abs takes 20 cycles and one for each repeat.
func abs(k *Core, repeats int) { Abs(ub[float32](k, 64*kb), ub[float32](k, 0), 64*repeats) }
