package pipeline

import (
	"context"
	"slices"
	"sort"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// A Program runs one block of a kernel a little further, adding to its [Stream]. It returns after a batch,
// right after a cross-core wait, and at the end. It is called again only once all it added has been issued, so
// whatever follows a cross-core wait is computed after what came before the set.
type Program func() (more bool, err error)

// A Launch is a kernel to be timed.
type Launch struct {
	Chip *chip.Chip
	// L2 is the cache as earlier launches left it. If it is nil, the launch begins with an empty one.
	L2    *memory.L2
	Cores []isa.Core
	// Blocks is the number of programs. Core i starts with block i, and the rest go to the first core that is free.
	Blocks    int
	Start     func(core, block int, s *Stream) Program
	Listeners []Listener
}

// Stats are the outcome of a launch.
type Stats struct {
	// End is when the last core finished, counted from the start of the task.
	End     Time
	Cores   []CoreStats
	Traffic Traffic
	// Tensors has the traffic of each in GM, by its index, up to the last that was touched.
	Tensors []TensorTraffic
}

// CoreStats are one core's share of a launch.
type CoreStats struct {
	Work
	// Time is how long the core ran. Busy is how much of that each pipe had work under way, latency included.
	Time Time
	Busy [isa.NumPipes]Time
	// Launched is when the core began. Of its Time, Prologue went to starting TPipes and TilingData to fetching that.
	Launched, Prologue, TilingData Time
	// Stalled is how long the scalar unit waited for the core's own pipes, and AwaitingCores for cross-core flags.
	Stalled, AwaitingCores Time
	// Hung says that the core waits for a cross-core flag that never comes.
	Hung bool
	// Overflowed has a bit for each cross-core flag whose counter passed its limit, and HighestCount how far it got.
	Overflowed   uint16
	HighestCount [crosscore.IDs]int
}

type engine struct {
	*model
	ctx    context.Context
	err    error
	launch *Launch

	cores     []core
	agenda    agenda
	fabric    *fabric
	board     *crosscore.Board[mark]
	nextBlock int
	// longestBatch sizes the batch of the next core to start, which saves growing it.
	longestBatch int
	tapes        []*Tape
}

// freeCore stands for the pipe in the appointment of a core that wants another block.
const freeCore = isa.All

// Run times a launch. After the first error of a program or of ctx, it times only what the programs have added so far.
func Run(ctx context.Context, l Launch) (Stats, error) {
	if l.L2 == nil {
		l.L2 = memory.NewL2(l.Chip.L2Bytes)
	}
	m := newModel(&l)
	e := &engine{model: m, ctx: ctx, launch: &l, cores: make([]core, len(l.Cores)),
		agenda: newAgenda(len(l.Cores)), fabric: newFabric(m, l.L2), board: crosscore.NewBoard(l.Cores, later), tapes: tapesOf(&l)}
	for i := range e.cores {
		c := &e.cores[i]
		c.engine, c.index, c.waitingOn = e, i, -1
		if c.Stream.model = m; len(l.Listeners) > 0 {
			c.tracer = &tracer{core: c, sets: map[int]*ring[Moment]{}}
		}
		for p := range c.pipes {
			c.pipes[p].name = isa.Pipe(p)
		}
		c.pipes[isa.S].free = m.nanoseconds(m.LaunchNs + float64(float64(i)*m.LaunchPerCoreNs))
		c.stats.Launched = c.pipes[isa.S].free
		c.diary.book(freeCore, c.stats.Launched)
		e.agenda.enter(i, &c.diary)
	}

	for a := e.agenda.first(); a.time != never; a = e.agenda.first() {
		c := &e.cores[a.core()]
		if c.diary.strike(a.pipe()); a.pipe() == freeCore {
			c.startBlock()
		} else {
			c.keep(&c.pipes[a.pipe()], a.time)
		}
		c.advance()
		e.agenda.enter(c.index, &c.diary)
	}
	stats := e.stats()
	for _, t := range e.tapes {
		t.stats, t.numbers = stats, nil
	}
	return stats, e.err
}

func (c *core) startBlock() {
	if c.block = c.index; c.ending {
		c.block = len(c.cores) + c.nextBlock
		c.nextBlock++
	}
	if c.block >= c.launch.Blocks || c.err != nil {
		return
	}
	c.started, c.ending = c.pipes[isa.S].free, false
	c.batch, c.next = slices.Grow(c.batch[:0], c.longestBatch), 0
	clear(c.flags[:])
	c.program = c.launch.Start(c.index, c.block, &c.Stream)
}

func (c *core) finishBlock(end Time) {
	if c.tracer != nil {
		c.tracer.finishBlock()
	}
	c.program, c.pipes[isa.S].free = nil, end
	c.stats.Time += end - c.started
	c.diary.book(freeCore, end)
}

func (c *core) setCrossFlag(slot int, arrives mark) {
	f := crossFlagOf(slot)
	if crosscore.IsMessage(f.ID) && f.ID < crosscore.Reply {
		arrives.time += c.writeLatency // a request goes through GM
	}
	for _, i := range c.board.Set(c.index, f, arrives) {
		c.cores[i].bookCrossWait()
	}
}

// bookCrossWait puts a cross-core wait on the agenda, once its signal is known. A wait for either of two signals is
// moved up if the one that is known second arrives first.
func (c *core) bookCrossWait() {
	first, last := c.waitingOn, c.waitingOn
	if c.waitingOn == crosscore.AnyRequest {
		first, last = crosscore.Request, crosscore.Request+crosscore.VectorsInGroup-1
	}
	for id := first; id >= 0 && id <= last; id++ {
		pending := c.board.Pending(c.index, id)
		if len(pending) == 0 || c.diary.has(isa.S) && c.arrival.time <= pending[0].time {
			continue
		}
		c.signalled, c.arrival = id, pending[0]
		c.diary.book(isa.S, max(c.pipes[isa.S].free, c.arrival.time))
		c.agenda.enter(c.index, &c.diary)
	}
}

func (c *core) takeCrossFlag(now Time) {
	id := c.signalled
	c.waitingOn = -1
	pending := c.board.Pending(c.index, id)
	if !crosscore.IsMessage(id) && len(pending) > crosscore.MaxCount && pending[crosscore.MaxCount].time < now {
		arrived := sort.Search(len(pending), func(i int) bool { return pending[i].time >= now })
		c.overflow(id, max(arrived, crosscore.MaxCount+1))
	}
	c.board.Take(c.index, id)
}

func (c *core) overflow(id, count int) {
	c.stats.Overflowed |= 1 << id
	c.stats.HighestCount[id] = max(c.stats.HighestCount[id], count)
}

func (e *engine) stats() Stats {
	s := Stats{Traffic: e.fabric.traffic, Tensors: e.fabric.tensors}
	for i := range e.cores {
		c := &e.cores[i]
		end := c.pipes[isa.S].free
		for p := range isa.NumPipes {
			c.stats.Busy[p], end = c.pipes[p].busy, max(end, c.pipes[p].drained)
		}
		c.stats.Prologue, c.stats.Stalled = c.prologues, c.pipes[isa.S].waited
		if c.fetched {
			c.stats.TilingData = e.tilingData
			c.stats.Busy[isa.S] -= e.tilingData // it stalls, which the profiler does not count
		}
		if c.program != nil {
			c.stats.Time += end - c.started
		}
		for id := range crosscore.IDs {
			if left := len(e.board.Pending(i, id)); e.err == nil && left > crosscore.MaxCount {
				c.overflow(id, left)
			}
		}
		c.stats.Work, c.stats.Hung = c.work, e.err == nil && c.program != nil
		s.End, s.Cores = max(s.End, end), append(s.Cores, c.stats)
	}
	return s
}
