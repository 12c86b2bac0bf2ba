package formulas

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A bench is one call with any number of operands, which go to UB before it and come back after it.
type bench struct {
	args          []sim.Arg
	loads, stores []func(*Core, *TPipe)
	tmp           LocalTensor[uint8]
}

// A held is an operand on a bench.
type held[T Element] struct {
	ub     LocalTensor[T]
	host   *tensor.Tensor
	before []float64
}

// after is what the call left.
func (h *held[T]) after() []float64 { return h.host.Floats()[:len(h.before)] }

func input[T Element](b *bench, values []float64) *held[T] {
	name, h := fmt.Sprint("operand ", len(b.args)), &held[T]{host: tensorOf[T](values), before: roundedTo[T](values)}
	b.args = append(b.args, sim.InOut(name, h.host))
	b.loads = append(b.loads, func(k *Core, pipe *TPipe) { h.ub = load[T](k, pipe, name) })
	b.stores = append(b.stores, func(k *Core, _ *TPipe) { DataCopy(Global[T](k, name), h.ub, h.ub.GetSize()) })
	return h
}

// untouched is what an output starts as.
const untouched = 77

func output[T Element](b *bench, elements int) *held[T] {
	return input[T](b, slices.Repeat([]float64{untouched}, elements))
}

// run gives the call exactly that much scratch, or one block for none.
func (b *bench) run(t *testing.T, chip string, tmpBytes int, call func()) outcome {
	t.Helper()
	return launch(t, chip, func(k *Core) {
		pipe := NewTPipe(k)
		for _, load := range b.loads {
			load(k, pipe)
		}
		b.tmp = NewTBuf[uint8](pipe, "tmp", VECCALC, max(tmpBytes, 32)).Get()
		k.PipeBarrier(PIPE_ALL)
		call()
		k.PipeBarrier(PIPE_ALL)
		for _, store := range b.stores {
			store(k, pipe)
		}
	}, tensorOf[uint8](nil), b.args...)
}

func (b *bench) shared() LibraryParams { return LibraryParams{SharedTmpBuffer: b.tmp} }

// withEither runs a test with the most scratch that the host asks for, and with the least.
func withEither(t *testing.T, name string, sizes [2]int, test func(t *testing.T, b *bench, tmpBytes int)) {
	t.Helper()
	for _, tmpBytes := range slices.Compact(sizes[:]) {
		t.Run(fmt.Sprintf("%s in %d B", name, tmpBytes), func(t *testing.T) { test(t, new(bench), tmpBytes) })
	}
}

func sizesOf(most, least int) [2]int { return [2]int{most, least} }

// labelled names a case of a generic test.
func labelled[T Element](parts ...any) string { return fmt.Sprint(tensor.DTypeOf[T](), parts) }

func perBlock[T Element]() int { return 32 / SizeOf[T]() }

// smallWholes are exact in every type.
func smallWholes(n int) []float64 { return whole(uniform(uint64(n), n, 0, 70)) }

// distinct are exact in 16 bits, and repeat only after 2039 elements.
func distinct(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i%2039 + 1)
	}
	return values
}

// summed allows for the roundings of a sum of values near 1 in T.
func summed[T Element]() tolerance {
	if SizeOf[T]() == 2 {
		return tolerance{2e-3, 2e-3}
	}
	return tolerance{1e-5, 1e-5}
}
