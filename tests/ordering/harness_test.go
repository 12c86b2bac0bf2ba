package ordering

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// untouched is in each element of a result before the call.
const untouched = 77

// A bench is a kernel whose tensors are loaded into UB before its body, and stored after it.
type bench struct {
	*Core
	hosts      []*tensor.Tensor
	global     []func() GlobalTensor[uint8]
	local      []LocalTensor[uint8]
	usedBytes  int
	vectorPipe map[isa.Op]int
}

// A slot is one of those tensors.
type slot[T Element] struct {
	bench *bench
	index int
	host  *tensor.Tensor
	count int
}

func holding[T Element](b *bench, values []float64) slot[T] {
	padded := make([]float64, AlignUp(max(1, len(values)), 32/SizeOf[T]()))
	copy(padded, values)
	host := tensor.Must(tensor.FromFloats(tensor.DTypeOf[T](), padded))
	b.hosts = append(b.hosts, host)
	s := slot[T]{b, len(b.hosts) - 1, host, len(values)}
	b.global = append(b.global, func() GlobalTensor[uint8] { return ReinterpretGlobal[uint8](s.gm()) })
	return s
}

func roomFor[T Element](b *bench, count int) slot[T] {
	return holding[T](b, each(count, func(int) int { return untouched }))
}

func (s slot[T]) ub() LocalTensor[T]  { return ReinterpretCast[T](s.bench.local[s.index]) }
func (s slot[T]) gm() GlobalTensor[T] { return Global[T](s.bench.Core, strconv.Itoa(s.index)) }
func (s slot[T]) values() []float64   { return s.host.Floats()[:s.count] }

// scratch has never been written.
func scratch[T Element](b *bench, bytes int) LocalTensor[T] {
	bytes = AlignUp(max(1, bytes), 32)
	b.usedBytes += bytes
	return NewLocalTensor[T](b.Core, "tensor at "+strconv.Itoa(b.usedBytes-bytes), VECCALC, b.usedBytes-bytes, bytes/SizeOf[T]())
}

func (b *bench) Begin(*chip.Chip, []isa.Core) { b.vectorPipe = map[isa.Op]int{} }

func (b *bench) Event(e *pipeline.Event) {
	if form := e.Instr.Op.Form(); e.Instr.Pipe == isa.V && form != isa.FormSync && form != isa.FormRegister {
		b.vectorPipe[e.Instr.Op]++
	}
}

func (b *bench) try(t *testing.T, chipName string, body func()) []diag.Finding {
	t.Helper()
	main := func(k *Core) {
		b.Core, b.local, b.usedBytes = k, nil, 0
		for i, host := range b.hosts {
			bytes := host.Elements() * host.DType().Size()
			b.local = append(b.local, scratch[uint8](b, bytes))
			DataCopy(b.local[i], b.global[i](), bytes)
		}
		k.PipeBarrier(PIPE_ALL)
		body()
		k.PipeBarrier(PIPE_ALL)
		for i := range b.hosts {
			DataCopy(b.global[i](), b.local[i], b.local[i].GetSize())
		}
	}
	var args []sim.Arg
	for i, host := range b.hosts {
		args = append(args, sim.InOut(strconv.Itoa(i), host))
	}
	result, err := simtest.Device(t, chipName).Launch(t.Context(), sim.Kernel{BlockDim: 1, NoAutoSync: true, Main: main},
		args, sim.Options{Listeners: []sim.Listener{b}})
	require.NotNil(t, result, err)
	return result.Diagnostics
}

func (b *bench) run(t *testing.T, chipName string, body func()) {
	t.Helper()
	for _, f := range b.try(t, chipName, body) {
		require.Fail(t, f.Render())
	}
}

// finds runs a body on three tensors of 16 KiB.
func finds[T Element](t *testing.T, chipName string, kind diag.Kind, says string, body func(b *bench, x, y, z LocalTensor[T])) {
	t.Helper()
	b := &bench{}
	count := 16 << 10 / SizeOf[T]()
	x, y, z := roomFor[T](b, count), roomFor[T](b, count), roomFor[T](b, count)
	findings := b.try(t, chipName, func() { body(b, x.ub(), y.ub(), z.ub()) })
	if assert.NotEmpty(t, findings, says) {
		assert.Equal(t, kind, findings[0].Kind, findings[0].Render())
		assert.Contains(t, findings[0].Render(), says)
	}
}

func each(count int, value func(i int) int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = float64(value(i))
	}
	return values
}

func counting(count int) []float64 { return each(count, func(i int) int { return i }) }
