// Package matmul is the Matmul library object, and its tiling.
//
// The setters describe a product: this core's part of C = A B. It is cut into tiles that L0C holds, and a tile steps
// through K:
//
//	GM --parts--> L1 --base blocks--> L0A, L0B --Mmad--> L0C --tile--> GM
//
// Loads into L1 run as far ahead as its buffers allow, across tiles and products. Each buffer has its own pair of
// flags. On chips without Fixpipe, A, B and C all pass through UB.
//
// In a mixed kernel the vector cores may make the calls, on a [Client], while their cube core runs [Serve].
package matmul

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Matmul multiplies row-major matrices in GM on the cube, and sums in float32.
type Matmul struct {
	settings
	pipe   *devkit.Pipe
	tiling Tiling
	work   scalarWork

	// held is IterateAllAsync's product, and iterated is Iterate's.
	held, iterated *product

	a, b l1Operand
	// A buffer of L0B shares the flags of its twin in L0A.
	l0a, l0c       []cubeBuffer
	l0b            []isa.Buffer
	steps, results int // so far, which says whose turn it is among those buffers
	// result holds tile, from its last Mmad until it is copied out.
	result *cubeBuffer
	tile   tile
	// staging is nil on chips with Fixpipe.
	staging *ubStaging
	// shared is nil if the buffers are this object's alone.
	shared *devkit.SharedMemory
}

// scalarWork is the library's bookkeeping in scalar operations, beyond issuing its instructions.
type scalarWork struct{ perTile, perStep, perLoad int }

// These are derived from the scalar times that the vendor measured for its library in the sample
// matmul_high_performance: with issue, 449 cycles a step when each step loads A and B, 248 when 3 steps in 8 load one,
// and then 165 with constant tiling.
var (
	runtimeTilingWork  = scalarWork{perTile: 50, perStep: 32, perLoad: 23}
	constantTilingWork = scalarWork{perTile: 30, perStep: 19, perLoad: 14}
)

// New is REGIST_MATMUL_OBJ and Init: it reserves the tiling's buffers in L1 and L0, and their event ids. A and B hold
// elements of type in, and C of type out.
func New(pipe *devkit.Pipe, t Tiling, in, out tensor.DType) *Matmul {
	mm := newMatmul(pipe, pipe.Reserve, t, in, out)
	mm.MoveIn()
	return mm
}

// A reserver hands out buffers, as [devkit.Pipe.Reserve] does.
type reserver func(name string, position devkit.Position, count, bytes int) []isa.Buffer

func newMatmul(pipe *devkit.Pipe, reserve reserver, t Tiling, in, out tensor.DType) *Matmul {
	k := pipe.Core()
	t.check(k)
	pipe.HoldOwnIDs() // which a Reset has given back
	mm := &Matmul{pipe: pipe, tiling: t, work: runtimeTilingWork}
	if t.Constant {
		mm.work = constantTilingWork
	}
	mm.settings = newSettings(k, &mm.tiling, mm.endIteration)
	loaded, multiplied := devkit.MTE2_MTE1, devkit.M_FIX
	if !k.Chip().Fixpipe {
		loaded, multiplied = devkit.MTE3_MTE1, devkit.M_V
		mm.staging = newUBStaging(k, reserve, in, out)
	}

	bytesA := t.BaseM * t.BaseK * in.Size()
	bytesB := t.BaseN * t.BaseK * in.Size()
	bytesC := t.BaseM * t.BaseN * accumulatorBytes
	l1a := mm.newCubeBuffers(reserve, devkit.A1, in, t.DepthA1/t.StepKa, t.StepKa*bytesA, loaded)
	l1b := mm.newCubeBuffers(reserve, devkit.B1, in, t.DepthB1/t.StepKb, t.StepKb*bytesB, loaded)
	mm.a = newL1Operand(mm, (*product).partOfA, t.StepKa, l1a)
	mm.b = newL1Operand(mm, (*product).partOfB, t.StepKb, l1b)
	mm.l0a = mm.newCubeBuffers(reserve, devkit.A2, in, t.DbL0AB, bytesA, devkit.MTE1_M)
	mm.l0b = reserve("Matmul B2", devkit.B2, t.DbL0AB, bytesB)
	mm.l0c = mm.newCubeBuffers(reserve, devkit.CO1, tensor.Float32, t.DbL0C, bytesC, multiplied)
	return mm
}

// Iterate computes the next tile of the single shape into L0C, for GetTensorC to take. When there is none it returns
// false, and the next call starts again.
func (mm *Matmul) Iterate() bool {
	mm.occupy()
	if mm.iterated == nil {
		mm.WaitIterateAll()
		mm.iterated = mm.enqueue(devkit.View{}, false)
	}
	if mm.iterated.done == mm.iterated.tiles() {
		mm.endIteration()
		return false
	}
	mm.multiply(mm.iterated)
	return true
}

// Tile gives the place within the single shape, and the size, of the tile that Iterate has just computed.
func (mm *Matmul) Tile() (row, column, m, n int) {
	return mm.tile.row, mm.tile.column, mm.tile.m, mm.tile.n
}

// GetTensorC writes Iterate's tile to its place in c, which is where this core's part of C starts. With enAtomic it
// adds the tile to what is there.
func (mm *Matmul) GetTensorC(c devkit.View, enAtomic bool) {
	if mm.result == nil {
		failNoTile(mm.core)
	}
	mm.iterated.c, mm.iterated.atomic = c, enAtomic
	mm.copyOut(mm.iterated)
}

// IterateAll is Iterate and GetTensorC for every tile of the single shape.
func (mm *Matmul) IterateAll(c devkit.View, enAtomic bool) {
	mm.IterateAllAsync(c, enAtomic)
	mm.WaitIterateAll()
}

// IterateAllAsync is IterateAll<false>. It holds the product back until the next one is known, so that the loads of
// the two overlap and share what is in L1. A and B must not change, nor C be used, before WaitIterateAll or End.
func (mm *Matmul) IterateAllAsync(c devkit.View, enAtomic bool) {
	mm.endIteration()
	mm.occupy()
	earlier := mm.held
	mm.held = mm.enqueue(c, enAtomic)
	mm.finish(earlier)
}

// WaitIterateAll issues what IterateAllAsync has held back. Like IterateAll, it does not wait for the pipes.
func (mm *Matmul) WaitIterateAll() {
	if mm.held != nil {
		mm.finish(mm.held)
		mm.held = nil
		mm.forgetL1()
	}
}

// End issues what is held back and consumes the flags that are still set. A kernel must call it after its last product.
func (mm *Matmul) End() {
	mm.endIteration()
	mm.WaitIterateAll()
	mm.eachBuffer((*cubeBuffer).awaitEmpty)
}

func (mm *Matmul) eachBuffer(visit func(*cubeBuffer)) {
	for _, buffers := range [...][]cubeBuffer{mm.a.buffers, mm.b.buffers, mm.l0a, mm.l0c} {
		for i := range buffers {
			visit(&buffers[i])
		}
	}
}
