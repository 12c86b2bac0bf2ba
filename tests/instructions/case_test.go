package instructions

import (
	"slices"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

type (
	table = map[isa.Op]testCase
	list  = []float64

	f16   = LocalTensor[Half]
	f32   = LocalTensor[float32]
	u8    = LocalTensor[uint8]
	u16   = LocalTensor[uint16]
	s32   = LocalTensor[int32]
	u32   = LocalTensor[uint32]
	gmF16 = GlobalTensor[Half]
	gmF32 = GlobalTensor[float32]
)

// Each tensor has so many elements. Those that a case does not list are old, which no result should equal.
const (
	elements = 512
	old      = 99
)

// values are the first elements of a case's three tensors, and those of z afterwards. The rest of z must not change.
type values struct{ z, x, y, want list }

type testCase struct {
	chip   string
	kernel sim.Kernel
	before map[string]*tensor.Tensor
	want   list
	// without is the same case less its instruction. It must get the finding prevents, or if there is none be faster.
	without  *testCase
	prevents diag.Kind
}

// inGM makes a case for one vector core of an A2. Auto-sync is off, so that only the body orders its work.
func inGM[Z, X, Y Element](v values, body func(k *Core, z GlobalTensor[Z], x GlobalTensor[X], y GlobalTensor[Y])) testCase {
	return testCase{
		chip:   "a2",
		before: map[string]*tensor.Tensor{"z": padded[Z](v.z), "x": padded[X](v.x), "y": padded[Y](v.y)},
		want:   v.want,
		kernel: sim.Kernel{BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
			body(k, Global[Z](k, "z"), Global[X](k, "x"), Global[Y](k, "y"))
		}},
	}
}

// inUB is inGM with the tensors loaded before the body, and stored after it.
func inUB[Z, X, Y Element](v values, body func(k *Core, z LocalTensor[Z], x LocalTensor[X], y LocalTensor[Y])) testCase {
	return inGM(v, func(k *Core, zGM GlobalTensor[Z], xGM GlobalTensor[X], yGM GlobalTensor[Y]) {
		z, x, y := loaded[Z](k, "z", 0), loaded[X](k, "x", 1), loaded[Y](k, "y", 2)
		k.PipeBarrier(PIPE_ALL)
		body(k, z, x, y)
		k.PipeBarrier(PIPE_ALL)
		DataCopy(zGM, z, elements)
		DataCopy(xGM, x, elements)
		DataCopy(yGM, y, elements)
	})
}

// loaded gives the copy in UB the name of its tensor, by which checkWrites finds it.
func loaded[T Element](k *Core, name string, slot int) LocalTensor[T] {
	t := NewLocalTensor[T](k, name, VECCALC, slot*elements*SizeOf[int64](), elements)
	DataCopy(t, Global[T](k, name), elements)
	return t
}

func padded[T Element](first list) *tensor.Tensor {
	all := slices.Repeat(list{old}, elements)
	copy(all, first)
	return tensor.Must(tensor.FromFloats(tensor.DTypeOf[T](), all))
}

func (c testCase) on(chip string) testCase {
	c.chip = chip
	return c
}

func (c testCase) onCores(kind sim.KernelType, blocks int) testCase {
	c.kernel.Type, c.kernel.BlockDim = kind, blocks
	return c
}

// takesTime makes the case of an instruction that only costs scalar time. build leaves it out unless keep is set.
func takesTime(build func(keep bool) testCase) testCase {
	c, without := build(true), build(false)
	c.without = &without
	return c
}

// prevents is takesTime for an instruction without which the kernel has a fault.
func prevents(fault diag.Kind, build func(keep bool) testCase) testCase {
	c := takesTime(build)
	c.prevents = fault
	return c
}

// grid lists a matrix row by row.
func grid(rows, columns int, at func(row, column int) int) (l list) {
	for i := range rows * columns {
		l = append(l, float64(at(i/columns, i%columns)))
	}
	return l
}

func counting(first, n int) list { return grid(1, n, func(_, i int) int { return first + i }) }

// transposed is counting(100, 256) as a square, transposed.
var transposed = grid(16, 16, func(r, c int) int { return 100 + 16*c + r })
