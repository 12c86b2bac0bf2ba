// Package matmul is the Matmul library object, and its tiling.
//
// The setters describe a product: this core's part of C = A B + bias. It is cut into tiles that L0C holds, and a tile
// steps through K:
//
//	GM --parts--> L1 --base blocks--> L0A, L0B --Mmad--> L0C --tile--> GM
//
// Loads into L1 run as far ahead as its buffers allow, across tiles and products. Each buffer has its own pair of
// flags. On chips without Fixpipe, A, B and C all pass through UB.
//
// A [Matmul] keeps the settings and counts the tiles, and its worker issues the instructions. That is the cube of the
// same core or, on the vector cores of a mixed kernel, a client of the cube core, which runs [Serve].
package matmul

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// A Matmul multiplies matrices on the cube.
type Matmul struct {
	core   *devkit.Core
	tiling Tiling
	config Config
	setup  product
	worker worker
	// client is the worker if that is on another core, and otherwise nil.
	client *client

	// iterated is the product that Iterate is going through, of which begun results have been asked for.
	iterated *product
	begun    int
	// tile is the last of them, and inL0C says that GetTensorC has not taken it.
	tile  tile
	inL0C bool
	cache cache
}

// A worker turns products into instructions.
type worker interface {
	// iterate computes a product's next result, or its first, and leaves it in L0C.
	iterate(p product, first bool, sum sum)
	// take stores that result. A client's is in GM once its last reply has come.
	take(to destination)
	// breakOff ends an iteration. A and B may change after it.
	breakOff()
	// run computes and stores whole products.
	run(products []product, wait wait)
	// flush is the wait that run was promised.
	flush()
	setHF32(on, tiesAway bool)
	end()
}

// A wait says when the kernel wants a product to be done.
type wait uint8

const (
	waitNow wait = iota
	waitLater
	waitNever // so the kernel may signal another core next
)

// A sum says where in L0C a result goes.
type sum struct {
	// into is the kernel's own tensor, or the zero View for the library's next buffer.
	into devkit.View
	// partial adds to what is there.
	partial bool
}

// An Output says where C goes, and how.
type Output struct {
	// C is where this core's part of it starts. Elements is the size of one in UB.
	C        devkit.View
	Elements int
	Atomic   isa.AtomicMode
	// Sequential puts a tile at the start of C, with no gaps between its rows.
	Sequential bool
	// Async returns without waiting for another core, and WillWait promises a later wait for the result.
	Async, WillWait bool
}

// New is REGIST_MATMUL_OBJ and Init: it reserves the tiling's buffers in L1 and L0, and their event ids.
func New(pipe *devkit.Pipe, t Tiling, config Config) *Matmul {
	mm := newMatmul(pipe.Core(), t, config)
	c := newCube(pipe, pipe.Reserve, t, config, anyNumber)
	c.MoveIn()
	mm.worker = c
	return mm
}

func newMatmul(k *devkit.Core, t Tiling, config Config) *Matmul {
	config.check(k)
	t.check(k, config.A.DType)
	mm := &Matmul{core: k, tiling: t, config: config}
	mm.setup = product{
		tiling: &mm.tiling, config: &mm.config,
		m: t.SingleCoreM, n: t.SingleCoreN, k: t.SingleCoreK,
		orgM: t.M, orgN: t.N, orgKa: t.K, orgKb: t.K, terms: 1,
		to: destination{rowLength: t.N},
	}
	return mm
}

// Iterate computes the next tile of the single shape into L0C, for GetTensorC to take. When there is none it returns
// false, and the next call starts again. With partialSum the tile is added to the last one, and the bias is disabled.
func (mm *Matmul) Iterate(partialSum bool) bool { return mm.iterate(sum{partial: partialSum}) }

// IterateInto is Iterate into a tensor of the kernel's in L0C, which the kernel also orders and copies out.
func (mm *Matmul) IterateInto(l0c devkit.View, partialSum bool) bool {
	if !mm.config.C.InPlace || !l0c.IsSet() || mm.client != nil {
		mm.refuse("", "Iterate into a tensor needs one in L0C, a C whose position is CO1, and the cube core")
	}
	return mm.iterate(sum{into: l0c, partial: partialSum})
}

func (mm *Matmul) iterate(s sum) bool {
	if !mm.advance() {
		return false
	}
	switch {
	case mm.config.C.InPlace && !s.into.IsSet():
		mm.refuse("", "C stays in L0C, so Iterate must be given a tensor there")
	case !s.partial:
		mm.checkTaken()
	case s.into.IsSet():
	case !mm.isOneTile():
		mm.refuse("add the products in GM, with enAtomic", "a partial sum needs a single shape of one base block")
	case mm.tiling.UnitFlag:
		mm.refuse("turn the unit flag off", "a partial sum would wait for ever for the unit flag of the last one")
	}
	if s.partial {
		mm.DisableBias()
	}
	mm.inL0C = !s.into.IsSet()
	mm.worker.iterate(mm.setup, mm.begun == 1, s)
	return true
}

func (mm *Matmul) isOneTile() bool {
	return mm.setup.m <= mm.tiling.BaseM && mm.setup.n <= mm.tiling.BaseN
}

// advance counts the next result of an iteration, or ends it.
func (mm *Matmul) advance() bool {
	if mm.iterated == nil {
		if mm.config.sharesBoth() && mm.client != nil {
			mm.refuse("call IterateAll", "Iterate is not offered when both A and B have ibShare")
		}
		mm.iterated = new(mm.product())
	}
	if mm.begun == mm.iterated.results() {
		mm.breakOff()
		return false
	}
	mm.tile = mm.iterated.tileOfResult(mm.begun)
	mm.begun++
	return true
}

func (mm *Matmul) breakOff() {
	if mm.iterated != nil {
		mm.iterated, mm.begun = nil, 0
		mm.worker.breakOff()
	}
}

func (mm *Matmul) checkTaken() {
	if mm.inL0C {
		mm.refuse("call GetTensorC after each Iterate that returns true", "the last tile is still in L0C")
	}
}

// Tile gives the place within the single shape, and the size, of the tile that Iterate has just computed.
func (mm *Matmul) Tile() (row, column, m, n int) {
	return mm.tile.row, mm.tile.column, mm.tile.m, mm.tile.n
}

// GetTensorC stores Iterate's tile.
func (mm *Matmul) GetTensorC(out Output) {
	if mm.cache.active() {
		src := mm.NextCached()
		mm.copyRowsToUB(out, src, mm.tile.m, mm.tile.n, mm.tile.n)
		return
	}
	if !mm.inL0C {
		mm.refuse("call it once after each Iterate that returns true", "GetTensorC has no tile to take")
	}
	mm.inL0C = false
	to := mm.destination(out)
	mm.worker.take(to)
	if mm.client == nil {
		return
	}
	rows, columns := mm.setup.m, to.rowLength
	if out.Sequential {
		rows, columns = mm.tile.m, mm.tile.n
	}
	if !out.Async || inUB(out.C) {
		mm.WaitGetTensorC()
		mm.copyToUB(out, to.c, rows, columns)
	}
}

// WaitGetTensorC follows a GetTensorC that did not wait.
func (mm *Matmul) WaitGetTensorC() {
	if mm.client != nil {
		mm.client.connection.await(mm.client.tileDue)
	}
}

// IterateAll is Iterate and GetTensorC for every tile of the single shape, each to its place in C. If the output is
// sequential, each gets a base block of C instead; as in the vendor's library, only a client can ask for that.
//
// If it is asynchronous and the kernel will wait, the cube core holds the product back until the next one is known, so
// that the loads of the two overlap and share what is in L1. A and B must not change, nor C be used, before the wait.
func (mm *Matmul) IterateAll(out Output) {
	if mm.config.PartialOutput {
		mm.refuse("call Iterate and GetTensorC", "IterateAll is not offered with partial output")
	}
	p := mm.product()
	out.Sequential = out.Sequential && mm.client != nil && !mm.config.DualMaster
	p.to = mm.destination(out)
	p.to.slot = mm.tiling.BaseM * mm.tiling.BaseN
	mm.run([]product{p}, out)
	mm.copyToUB(out, p.to.c, p.m, p.to.rowLength)
}

// SkipIterateAll is IterateAll with fakeMsg: it only keeps this vector core's calls paired with the other's.
func (mm *Matmul) SkipIterateAll(out Output) {
	if mm.client == nil || !mm.client.pairs() {
		mm.refuse("", "fakeMsg is for vector cores that share L1")
	}
	mm.run(nil, out)
}

func (mm *Matmul) run(products []product, out Output) {
	if mm.config.C.InPlace {
		mm.refuse("", "C stays in L0C, so only Iterate can compute it")
	}
	mm.breakOff()
	mm.checkTaken()
	switch {
	case !out.Async || inUB(out.C):
		mm.worker.run(products, waitNow)
	case out.WillWait:
		mm.worker.run(products, waitLater)
	default:
		mm.worker.run(products, waitNever)
	}
}

// WaitIterateAll is also WaitIterateBatch. On the cube core it issues what was held back, and waits for no pipe.
func (mm *Matmul) WaitIterateAll() { mm.worker.flush() }

// SetHF32 makes the cube round float32 operands to HF32, which doubles its speed.
func (mm *Matmul) SetHF32(on, tiesAway bool) { mm.worker.setHF32(on, tiesAway) }

// End issues what is held back and consumes the flags that are still set. A tile may stay in L0C only if a partial
// sum can go on with it.
func (mm *Matmul) End() {
	mm.breakOff()
	if !mm.isOneTile() || mm.tiling.UnitFlag {
		mm.checkTaken()
	}
	mm.worker.end()
}

func (mm *Matmul) refuse(remedy, format string, args ...any) {
	mm.core.Fail(diag.Parameter, remedy, "Matmul: "+format, args...)
}
