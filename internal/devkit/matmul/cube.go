package matmul

import (
	"math"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// A cube is the worker that issues a Matmul's instructions on its own core.
type cube struct {
	core    *devkit.Core
	pipe    *devkit.Pipe
	reserve reserver
	tiling  Tiling
	config  Config
	work    scalarWork

	// held is the product that run has held back, and iterated is iterate's.
	held, iterated *product

	a, b l1Operand
	// A buffer of L0B shares the flags of its twin in L0A.
	l0a, l0c       []cubeBuffer
	l0b            []isa.Buffer
	steps, results int // so far, which says whose turn it is among those buffers
	// result holds tile, from its last Mmad on. unstored says that it has not been copied out.
	result   *cubeBuffer
	tile     tile
	unstored bool
	// storedTo and storedAs are the C and the mode of the last tile that has.
	storedTo devkit.View
	storedAs isa.AtomicMode
	// The bias and the scales get their buffers when a product first has them.
	bias   bias
	scales columns
	// staging is nil on chips with Fixpipe.
	staging *ubStaging
	// shared is nil if the buffers are this object's alone.
	shared *devkit.SharedMemory
}

// scalarWork is the library's bookkeeping in scalar operations, beyond issuing its instructions.
type scalarWork struct{ perTile, perStep, perLoad int }

func scalarWorkOn(t *chip.Timing, constantTiling bool) scalarWork {
	operations := func(cycles float64) int {
		if constantTiling {
			cycles *= t.MatmulConstantFactor
		}
		return int(math.Round(cycles / max(1, t.ScalarOpCycles)))
	}
	return scalarWork{operations(t.MatmulTileCycles), operations(t.MatmulStepCycles), operations(t.MatmulLoadCycles)}
}

// A reserver hands out buffers, as [devkit.Pipe.Reserve] does.
type reserver func(name string, position devkit.Position, count, bytes int) []isa.Buffer

const anyNumber = math.MaxInt32

// newCube gives A and B no more than mostParts buffers of L1 between them.
func newCube(pipe *devkit.Pipe, reserve reserver, t Tiling, config Config, mostParts int) *cube {
	k, in := pipe.Core(), config.A.DType
	pipe.HoldOwnIDs() // which a Reset has given back
	c := &cube{core: k, pipe: pipe, reserve: reserve, tiling: t, config: config, work: scalarWorkOn(&k.Chip().Timing, t.Constant)}
	c.tiling.UnitFlag = t.UnitFlag && !config.ChannelSplit // Fixpipe cannot do both
	loaded, multiplied := devkit.MTE2_MTE1, devkit.M_FIX
	if !k.Chip().Fixpipe {
		loaded, multiplied = devkit.MTE3_MTE1, devkit.M_V
		c.staging = newUBStaging(k, reserve, in, config.C.DType)
	}

	a := t.shareOfL1(&config.A, t.BaseM, t.StepM, t.StepKa, t.DepthA1)
	b := t.shareOfL1(&config.B, t.BaseN, t.StepN, t.StepKb, t.DepthB1)
	a.parts = min(a.parts, max(mostParts/2, mostParts-b.parts))
	b.parts = min(b.parts, mostParts-a.parts)
	c.a = newL1Operand(c, (*product).sideA, a, c.newBuffers(reserve, devkit.A1, in, a.parts, a.partBytes, loaded))
	c.b = newL1Operand(c, (*product).sideB, b, c.newBuffers(reserve, devkit.B1, in, b.parts, b.partBytes, loaded))
	c.a.isLeft = true
	c.l0a = c.newBuffers(reserve, devkit.A2, in, t.DbL0AB, a.blockBytes, devkit.MTE1_M)
	c.l0b = reserve("Matmul B2", devkit.B2, t.DbL0AB, b.blockBytes)
	if !config.C.InPlace {
		c.l0c = c.newBuffers(reserve, devkit.CO1, config.accumulator(), t.DbL0C, t.L0CBytes()/t.DbL0C, multiplied)
	}
	return c
}

func (c *cube) iterate(p product, first bool, s sum) {
	c.occupy()
	if first {
		c.breakOff()
		c.flush()
		c.iterated = c.enqueue(p)
	}
	c.iterated.bias = p.bias.On(c.core)
	c.multiply(c.iterated, s)
}

func (c *cube) take(to destination) {
	to = to.on(c.core)
	c.copyOut(&to)
}

func (c *cube) breakOff() {
	if c.iterated != nil {
		c.iterated = nil
		c.forgetL1()
	}
}

// run holds the last product back if the kernel will wait for it later.
func (c *cube) run(products []product, wait wait) {
	hold := wait == waitLater
	c.breakOff()
	c.occupy()
	for _, p := range products {
		earlier := c.held
		c.held = c.enqueue(p)
		c.finish(earlier)
		hold = hold && !p.callsBack() // the kernel is not ready for that during other calls
	}
	if !hold {
		c.flush()
	}
}

func (c *cube) flush() {
	if c.held != nil {
		c.finish(c.held)
		c.held = nil
		c.forgetL1()
	}
}

func (c *cube) setHF32(on, tiesAway bool) {
	c.flush()
	SetHF32(c.core, on, tiesAway)
}

// SetHF32 sets the mode for all of a core's objects. Any chip may turn it off.
func SetHF32(k *devkit.Core, on, tiesAway bool) {
	if on || isa.Has(k.Chip(), isa.HF32) {
		k.SetHF32Mode(on)
		k.SetHF32TransMode(tiesAway)
	}
}

func (c *cube) end() {
	c.breakOff()
	c.flush()
	c.eachBuffer((*cubeBuffer).awaitEmpty)
}

func (c *cube) eachBuffer(visit func(*cubeBuffer)) {
	for _, buffers := range [...][]cubeBuffer{c.a.buffers, c.b.buffers, c.l0a, c.l0c, c.bias.buffers, c.scales.buffers} {
		for i := range buffers {
			visit(&buffers[i])
		}
	}
}

// forgetL1 is for when the kernel gets control back, and may change what the loads have read.
func (c *cube) forgetL1() {
	c.a.forget()
	c.b.forget()
	c.bias.forget()
	c.scales.forget()
}

// enqueue lets the loads run on into a product.
func (c *cube) enqueue(setup product) *product {
	p := setup.on(c.core)
	if c.config.ReorderK {
		stride := c.a.share.steps
		for stride%c.b.share.steps != 0 {
			stride += c.a.share.steps
		}
		p.firstStep = c.core.BlockIdx() % devkit.CeilDiv(p.k, stride*c.tiling.BaseK) * stride
	}
	if c.held != nil {
		c.held.next = p
	} else {
		c.a.ahead, c.b.ahead = l1Cursor{product: p}, l1Cursor{product: p}
		c.prefetchBias(p, 0)
	}
	c.prefetch()
	return p
}

func (c *cube) prefetch() {
	for more := true; more; {
		more = c.b.prefetch()
		more = c.a.prefetch() || more
	}
}

func (c *cube) finish(p *product) {
	for p != nil && p.done < p.tiles() {
		c.multiply(p, sum{})
		c.copyOut(&p.to)
	}
}
