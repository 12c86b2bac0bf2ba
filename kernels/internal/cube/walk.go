package cube

import (
	"math"
	"slices"

	. "github.com/aicoresim/aicoresim/ascendc"
)

// A walk estimates a design wave by wave, in each of which every core has one tile. What a tile's loads take depends on who
// else reads their lines, and when; and so on the order of the tiles, and on those at the edges. No mean shows that.
type walk struct {
	*chooser
	design
	grid Grid
	// There is a grid of tiles for each product or slice of K, and so many tasks in all. Uneven groups all get the
	// busiest core's mean depth.
	tasks, depth int
	inputs       [2]input
	all          []core
	// busiest is [chooser.compute] for a tile, by whether it is at the edge of A and of B.
	busiest [2][2]float64
	// steps is a tile's Mmads. store and stall are times, and so is dramFree, at which all that was asked has been fetched.
	steps, store, stall, dramFree float64
}

// A core is its tile of the current wave, and the times at which its last loads and Mmads end.
type core struct {
	reads        [2]read
	compute      float64
	loaded, done float64
	// Its loads begin at some time, and end at another unless others fetch for it.
	begin, alone float64
}

// canWalk reports whether some designs, the best first, make so few waves that their mean is not enough. That of uneven
// groups says less, but a walk cannot follow their slices.
func (h *chooser) canWalk(designs []design) bool {
	mostWaves := 16.0
	if h.isUneven() {
		if slices.ContainsFunc(designs, func(d design) bool { return d.slices > 1 }) {
			return false
		}
		mostWaves *= 2
	}
	down, across := h.grid(&designs[0])
	return float64(down)*float64(across)*float64(h.Products*designs[0].slices) <= mostWaves*float64(h.Cores)
}

// walked estimates a design by a [walk].
func (h *chooser) walked(d *design) float64 {
	w, layers := &h.walk, h.Products
	*w = walk{chooser: h, design: *d, grid: Grid{Band: d.band},
		inputs: w.inputs, all: append(w.all[:0], make([]core, d.cores)...)}
	w.grid.Down, w.grid.Across = h.grid(d)
	if _, w.depth = h.tasks(d, w.grid.Tiles()); h.takesTurns(d) {
		layers = d.slices
	} else if d.slices > 1 {
		layers = CeilDiv(h.K, w.depth)
	}
	w.tasks, w.steps = layers*w.grid.Tiles(), float64(CeilDiv(w.depth, d.k))
	a, b := &w.inputs[0], &w.inputs[1]
	a.reset(w, layers, d.m, h.M, d.stepA, h.TransposeA, d.bypass&1 != 0)
	b.reset(w, layers, d.n, h.N, d.stepB, !h.TransposeB, d.bypass&2 != 0)
	loads := a.tiles[0].loads + b.tiles[0].loads
	for i, rows := range a.widths {
		for j, columns := range b.widths {
			_, _, w.busiest[i][j] = h.compute(d, rows, columns, w.depth, loads)
		}
	}
	cube, toL0, _ := h.compute(d, a.widths[0], b.widths[0], w.depth, loads)
	store, merge := h.store(d)
	w.store, w.stall = store, h.stall(d, store, cube/w.steps)

	for wave := 0; wave*d.cores < w.tasks; wave++ {
		cores := w.all[:min(d.cores, w.tasks-wave*d.cores)]
		dram, l2 := w.deal(cores, wave)
		l := w.latencyOf(cores, dram, l2)
		w.pull(cores, l)
		w.finish(cores, l, dram, l2)
	}
	end := 0.0
	for i := range w.all {
		end = max(end, w.all[i].done)
	}
	return h.costs.Start(d.cores) + overlap(end+(cube+toL0)/w.steps, merge) + store + h.join(d, store)
}

// deal gives the cores their tiles of a wave, and returns what those take of DRAM and of L2.
func (w *walk) deal(cores []core, wave int) (dram, l2 float64) {
	l2 = float64(len(cores)) / float64(w.grid.Tiles()) * float64(w.M) * float64(w.N*w.ResultBytes)
	if w.Grouped { // atomic stores fetch the result
		dram, l2 = l2/float64(w.slices), 2*l2
	}
	for n := range cores {
		c, task := &cores[n], wave*w.cores+n
		if w.runs {
			task = n*(w.tasks/w.cores) + min(n, w.tasks%w.cores) + wave
		}
		layer := task / w.grid.Tiles()
		row, column := w.grid.place(task - layer*w.grid.Tiles())
		c.compute = w.busiest[w.inputs[0].edge(row)][w.inputs[1].edge(column)]
		for i, index := range [2]int{row, column} {
			fetched, moved := w.inputs[i].claim(&c.reads[i], layer, index, wave)
			dram, l2 = dram+fetched, l2+moved
		}
	}
	// Of two cores that straddle a line, only the first waits for it; but it takes them some Mmads to fall out of step.
	const driftSteps = 8
	straddled := (1 + driftSteps/(driftSteps+w.steps*float64(wave+1))) / 2
	for n := range cores {
		cores[n].reads[0].settle(wave, straddled)
		cores[n].reads[1].settle(wave, straddled)
	}
	return dram / w.costs.DRAMBpc(), l2 / w.costs.L2Bpc()
}

// latencyOf is that of a wave. The buses' load sets the latency, and that the load.
func (w *walk) latencyOf(cores []core, dram, l2 float64) (l latency) {
	const queuesFillCycles = 4096
	var late, loads [2]float64
	for n := range cores {
		for i := range late {
			r := &cores[n].reads[i]
			late[i], loads[i] = late[i]+r.late*r.loads, loads[i]+r.loads
		}
	}
	least := max(w.busiest[0][0], dram, l2)
	span := least
	for range 3 {
		now := cores[0].loaded + span
		filled := now / (now + queuesFillCycles) / span
		l = w.latencyAt(dram*filled, l2*filled)
		loading := 0.0
		for i := range late {
			loading += loads[i] / float64(len(cores)) * w.load(&w.inputs[i].tiles[0], late[i]/max(1, loads[i]), l)
		}
		span = (span + max(least, loading)) / 2
	}
	return l
}

// pull finds when each core's loads end. One that gets ahead, as with a narrow tile, fetches for those that share its lines,
// and they then get ahead with their other input.
func (w *walk) pull(cores []core, l latency) {
	for n := range cores {
		c, ahead := &cores[n], math.Inf(1) // the Mmads that L1 holds
		for i := range c.reads {
			r := &c.reads[i]
			if r.loads == 0 {
				continue
			}
			r.fast, ahead = w.load(r.operand, 0, l), min(ahead, float64(w.buffers)*r.steps)
			if r.slow = r.fast; r.late > 0 {
				r.slow = w.load(r.operand, r.late, l)
			}
		}
		a, b := &c.reads[0], &c.reads[1]
		c.begin = max(c.loaded, c.done-ahead*c.compute/w.steps)
		c.alone = c.begin + a.loads*a.slow + b.loads*b.slow
		a.offer(c.alone)
		b.offer(c.alone)
	}
	for range 2 {
		for n := range cores {
			c := &cores[n]
			a, b := &c.reads[0], &c.reads[1]
			readyA, readyB, gainA, gainB := a.ready(), b.ready(), a.loads*(a.slow-a.fast), b.loads*(b.slow-b.fast)
			c.loaded = min(c.alone, max(readyA, c.alone-gainA), max(readyB, c.alone-gainB), max(readyA, readyB, c.alone-gainA-gainB))
			a.offer(c.loaded)
			b.offer(c.loaded)
		}
	}
}

// finish moves the cores' times to the end of a wave.
func (w *walk) finish(cores []core, l latency, dram, l2 float64) {
	// A core gains only some of what others could fetch for it, and is held up by only some of a buffer's round trip.
	// Among equals, fewer loads are better.
	const pullShare, heldShare, tieBreak = 0.7, 0.75, 0.002
	begin := 0.0
	for n := range cores {
		begin += cores[n].begin / float64(len(cores))
	}
	w.dramFree = max(w.dramFree, begin) + dram
	for n := range cores {
		c := &cores[n]
		a, b, step := &c.reads[0], &c.reads[1], c.compute/w.steps
		loading := c.alone + pullShare*(c.loaded-c.alone) - c.begin
		pace := (loading + 1) / (c.alone - c.begin + 1)
		// A buffer is refilled only when the cube is done with it, and then perhaps behind a load of the other matrix. That
		// is less likely for B, which the library asks for first.
		refills := func(r, other *read, chance float64) float64 {
			behind := chance * other.slow * min(r.loads, float64(w.buffers)*other.loads)
			return (pace*(r.loads*r.slow+behind) + heldShare*r.loads*(l.of(r.late)+r.steps*step)) / float64(w.buffers)
		}
		loading = overlap(loading, max(refills(a, b, 1), refills(b, a, 0.5))) + tieBreak*(a.loads+b.loads)*l.miss
		c.loaded = c.begin + overlap(loading, max(l2, w.dramFree-c.begin+w.pause(a.operand, b.operand)))

		// Nothing hides a tile's first loads but the tile before, or its last Mmads but the next one's loads.
		wait := l.of(max(a.late, b.late))
		first, last := a.slow+b.slow+wait, wait+min(a.steps, b.steps)*step/2
		from, computed := max(c.begin, c.done), c.begin+first+c.compute
		if c.done > 0 {
			computed = max(computed, c.done+max(w.stall+c.compute, w.store))
		}
		c.done = from + overlap(computed-from, c.loaded+last-from)
	}
}

// overlap is the time of two stages side by side: a little more than the longer one, if the other comes close.
func overlap(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if a >= 2*b {
		return a
	}
	near := b / a
	near *= near
	near *= near
	return a * (1 + (near*near-1.0/256)/10)
}
