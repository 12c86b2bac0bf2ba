package kernel

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// matmuls are a block's Matmul objects, which the child knows by their numbers, from 1.
type matmuls struct {
	objects []matmulObject
	// connection is a vector core's, from REGIST_MATMUL_OBJ on.
	connection *matmul.Connection
}

// A matmulObject does its work on this core, or else is a client of the cube core.
type matmulObject struct {
	matmul.Setters
	own    *matmul.Matmul
	client *matmul.Client
}

func (b *Block) matmul(number int) *matmulObject {
	if number < 1 || number > len(b.matmuls.objects) {
		b.core.Fail(diag.Parameter, "give it a tiling first, in REGIST_MATMUL_OBJ or with Init",
			"this Matmul has not been initialised")
	}
	return &b.matmuls.objects[number-1]
}

func (b *Block) matmulPipe() *devkit.Pipe {
	if b.core.Pipe() == nil {
		b.core.Fail(diag.Parameter, "declare a TPipe first", "Matmul takes its buffers from a TPipe, and there is none")
	}
	return b.core.Pipe()
}

// BeginMatmulService is REGIST_MATMUL_OBJ in a mixed kernel. On the cube core it returns when all work is done.
func (b *Block) BeginMatmulService() {
	switch {
	case !b.core.Machine().Mixed:
		b.core.Fail(diag.Parameter,
			"define ASCENDC_CUBE_ONLY before including lib/matmul_intf.h, or declare the kernel as __mix__(1, 2)",
			"this Matmul is called on vector cores and served by a cube core, but the kernel runs on only one kind")
	case b.core.IsAIC():
		matmul.Serve(b.matmulPipe())
	default:
		b.matmuls.connection = matmul.Connect(b.core)
	}
}

// EndMatmulService is the end of that macro's scope.
func (b *Block) EndMatmulService() {
	if b.core.IsAIV() {
		b.matmuls.connection.Close()
	}
}

// InitMatmul returns the object's number. One that has a number already keeps it.
func (b *Block) InitMatmul(number int, tiling matmul.Tiling, kb int, in, out tensor.DType, isClient bool) int {
	if number < 1 || number > len(b.matmuls.objects) {
		b.matmuls.objects = append(b.matmuls.objects, matmulObject{})
		number = len(b.matmuls.objects)
	}
	mm := b.matmul(number)
	b.suit(&tiling)
	switch {
	case !isClient:
		mm.own = matmul.NewShared(b.matmulPipe(), tiling, in, out)
		mm.Setters = mm.own
	case b.matmuls.connection == nil:
		b.core.Fail(diag.Parameter, "call REGIST_MATMUL_OBJ first, or use MatmulImpl on the cube core",
			"no cube core serves this Matmul")
	default:
		mm.client = b.matmuls.connection.NewClient(number, tiling, in, out)
		mm.Setters = mm.client
	}
	mm.SetOrgKb(kb)
	return number
}

// suit adapts a tiling that is right for the vendor's library. That one needs no step along K, and keeps many parts in
// L1 without a flag for each, where the devkit's keeps as many as there are flags.
func (b *Block) suit(t *matmul.Tiling) {
	c := b.core.Chip()
	t.UnitFlag = t.UnitFlag && isa.Has(c, isa.UnitFlag)
	t.StepKa, t.StepKb = max(t.StepKa, 1), max(t.StepKb, 1)
	if t.DepthA1/t.StepKa+t.DepthB1/t.StepKb > c.EventIDs {
		partsOfA := min(t.DepthA1/t.StepKa, max(c.EventIDs/2, c.EventIDs-t.DepthB1/t.StepKb))
		t.DepthA1, t.DepthB1 = partsOfA*t.StepKa, min(t.DepthB1, (c.EventIDs-partsOfA)*t.StepKb)
	}
}

// SetTensorA also takes the ISTRANS of A's MatmulType.
func (b *Block) SetTensorA(number int, a devkit.View, isTransposed, mayTranspose bool) {
	b.checkTranspose("A", isTransposed, mayTranspose)
	b.matmul(number).SetTensorA(a, isTransposed)
}

// SetTensorB also takes the ISTRANS of B's MatmulType.
func (b *Block) SetTensorB(number int, matrix devkit.View, isTransposed, mayTranspose bool) {
	b.checkTranspose("B", isTransposed, mayTranspose)
	b.matmul(number).SetTensorB(matrix, isTransposed)
}

func (b *Block) checkTranspose(matrix string, isTransposed, mayTranspose bool) {
	if isTransposed && !mayTranspose {
		b.core.Fail(diag.Parameter, "make the fourth argument of its MatmulType true",
			"Matmul: %s is transposed, though its MatmulType says that it never is; a chip then gives wrong values", matrix)
	}
}

// SetSingleShape sets the part of C that this core computes.
func (b *Block) SetSingleShape(number, m, n, k int) { b.matmul(number).SetSingleShape(m, n, k) }

// SetTail is SetSingleShape in which -1 keeps a size.
func (b *Block) SetTail(number, m, n, k int) { b.matmul(number).SetTail(m, n, k) }

// SetOrgShape sets the lengths of the matrices' rows.
func (b *Block) SetOrgShape(number, m, n, ka, kb, rowC int) {
	mm := b.matmul(number)
	mm.SetOrgShape(m, n, ka, rowC)
	mm.SetOrgKb(kb)
}

// Iterate begins the next tile, if there is one.
func (b *Block) Iterate(number int, enPartialSum bool) bool {
	mm := b.matmul(number)
	if enPartialSum {
		b.core.Fail(diag.Parameter, "add the products in GM, with enAtomic", "aicoresim's Matmul has no enPartialSum")
	}
	if mm.client != nil {
		return mm.client.Iterate()
	}
	return mm.own.Iterate()
}

// A MatmulOutput says where C goes, and how.
type MatmulOutput struct {
	C          devkit.View
	Atomic     int
	Sequential bool
	// Sync makes a vector core wait until C is there. The cube core never waits for its own pipes.
	Sync bool
}

func (b *Block) adds(to MatmulOutput) bool {
	if to.Sequential {
		b.core.Fail(diag.Parameter, "let it write each tile to its place in C", "aicoresim's Matmul has no enSequentialWrite")
	}
	if to.Atomic != 0 && to.Atomic != 1 {
		b.core.Fail(diag.Parameter, "", "Matmul: enAtomic is %d; aicoresim has 0, and 1 for a sum", to.Atomic)
	}
	return to.Atomic == 1
}

// GetTensorC stores Iterate's tile.
func (b *Block) GetTensorC(number int, to MatmulOutput) {
	mm := b.matmul(number)
	if mm.client == nil {
		mm.own.GetTensorC(to.C, b.adds(to))
		return
	}
	mm.client.GetTensorC(to.C, b.adds(to))
	if to.Sync {
		mm.client.Wait()
	}
}

// IterateAll computes and stores all tiles. The cube core's own object holds a product back only if the kernel has
// promised to wait: without that promise it may signal another core next.
func (b *Block) IterateAll(number int, to MatmulOutput, willWait bool) {
	switch mm := b.matmul(number); {
	case mm.client != nil:
		mm.client.IterateAll(to.C, b.adds(to), to.Sync || willWait)
		if to.Sync {
			mm.client.Wait()
		}
	case willWait && !to.Sync:
		mm.own.IterateAllAsync(to.C, b.adds(to))
	default:
		mm.own.IterateAll(to.C, b.adds(to))
	}
}

// WaitMatmul is WaitIterateAll and WaitGetTensorC.
func (b *Block) WaitMatmul(number int) {
	if mm := b.matmul(number); mm.client != nil {
		mm.client.Wait()
	} else {
		mm.own.WaitIterateAll()
	}
}

// EndMatmul is End.
func (b *Block) EndMatmul(number int) {
	if mm := b.matmul(number); mm.client != nil {
		mm.client.End()
	} else {
		mm.own.End()
	}
}
