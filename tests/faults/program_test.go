package faults_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A program is the accesses, flags and barriers of all blocks of a launch, in an order in which they can run.
type program struct {
	chip  *chip.Chip
	cores []isa.Core
	steps []step
}

type step struct {
	*isa.Instr
	core, block int
	footprint   []isa.Access
	// awaits are the sets that a wait needs.
	awaits []int
}

// A recorder listens to a launch.
type recorder struct {
	chip   *chip.Chip
	cores  []isa.Core
	blocks map[int][]pipeline.Event
}

func (r *recorder) Begin(c *chip.Chip, cores []isa.Core) {
	*r = recorder{c, cores, map[int][]pipeline.Event{}}
}

func (r *recorder) Event(e *pipeline.Event) {
	if e.Instr.Op.Form() != isa.FormScalar {
		r.blocks[e.Block] = append(r.blocks[e.Block], *e)
	}
}

// program lets each block in turn run until it lacks a set, and pairs the n-th wait for a flag with its n-th set.
func (r *recorder) program(t testing.TB) *program {
	p := pairing{program: &program{chip: r.chip, cores: r.cores}, sets: map[channel][]int{}}
	for _, events := range r.blocks {
		slices.SortFunc(events, func(a, b pipeline.Event) int { return cmp.Compare(a.Index, b.Index) })
	}
	for len(r.blocks) > 0 {
		before := len(p.steps)
		for _, block := range slices.Sorted(maps.Keys(r.blocks)) {
			events := r.blocks[block]
			for len(events) > 0 && p.add(step{Instr: events[0].Instr, core: events[0].Core, block: block}) {
				events = events[1:]
			}
			if r.blocks[block] = events; len(events) == 0 {
				delete(r.blocks, block)
			}
		}
		require.Greater(t, len(p.steps), before, "the recorded program hangs")
	}
	return p.program
}

// A channel carries the sets of one flag from one core to one core.
type channel struct {
	from, to int
	flag     isa.Flag
	cross    bool
}

type pairing struct {
	*program
	sets map[channel][]int
}

// joined lists the cores that a core's cross-core set reaches. They are also those whose sets it needs.
func (p *program) joined(core int, mode isa.CrossMode) (others []int) {
	me := p.cores[core]
	for i, c := range p.cores {
		sameKind, sameGroup := c.Kind == me.Kind, c.Group == me.Group
		if mode == isa.CrossAll && sameKind || mode == isa.CrossVectors && sameKind && sameGroup ||
			mode == isa.CrossGroup && !sameKind && sameGroup {
			others = append(others, i)
		}
	}
	return others
}

// add appends a step, unless it has to wait.
func (p *pairing) add(s step) bool {
	own := channel{s.core, s.core, s.Flag, false}
	switch s.Op {
	case isa.SetFlag:
		p.sets[own] = append(p.sets[own], len(p.steps))
	case isa.WaitFlag:
		s.awaits = p.take(own)
	case isa.CrossCoreSetFlag:
		for _, to := range p.joined(s.core, s.Flag.Mode) {
			c := channel{s.core, to, isa.Flag{Mode: s.Flag.Mode, ID: s.Flag.ID}, true}
			p.sets[c] = append(p.sets[c], len(p.steps))
		}
	case isa.CrossCoreWaitFlag:
		for mode := isa.CrossAll; mode <= isa.CrossGroup && s.awaits == nil; mode++ {
			var needed []channel
			for _, from := range p.joined(s.core, mode) {
				needed = append(needed, channel{from, s.core, isa.Flag{Mode: mode, ID: s.Flag.ID}, true})
			}
			s.awaits = p.take(needed...)
		}
	default:
		s.footprint = s.Footprint(nil)
	}
	if (s.Op == isa.WaitFlag || s.Op == isa.CrossCoreWaitFlag) && s.awaits == nil {
		return false
	}
	p.steps = append(p.steps, s)
	return true
}

// take removes the oldest set of each channel, if all have one.
func (p *pairing) take(channels ...channel) (sets []int) {
	if slices.ContainsFunc(channels, func(c channel) bool { return len(p.sets[c]) == 0 }) {
		return nil
	}
	for _, c := range channels {
		sets, p.sets[c] = append(sets, p.sets[c][0]), p.sets[c][1:]
	}
	return sets
}

// A localRace is a step that races with earlier work on a pipe of its own core.
type localRace struct {
	step int
	with isa.Pipe
}

// replay feeds the steps that are not dropped to the real checker.
func (p *program) replay(dropped []bool) (local []localRace, betweenCores []hazard.Race) {
	const mostTensors = 16
	launch := hazard.NewLaunch(p.chip, p.cores, slices.Repeat([]bool{true}, mostTensors),
		func(r hazard.Race) bool {
			betweenCores = append(betweenCores, r)
			return true
		})
	blocks, signals := map[int]*hazard.Core{}, make([]hazard.Signal, len(p.steps))
	for i, s := range p.steps {
		if blocks[s.block] == nil {
			blocks[s.block] = launch.NewCore(s.core, s.block)
		}
		switch c := blocks[s.block]; {
		case dropped[i]:
		case s.Op == isa.SetFlag:
			c.Set(s.Flag.Src, &signals[i])
		case s.Op == isa.WaitFlag:
			c.Wait(s.Flag.Dst, &signals[s.awaits[0]])
		case s.Op == isa.PipeBarrier:
			c.Barrier(s.Flag.Src)
		case s.Op == isa.CrossCoreSetFlag:
			c.CrossSet(s.Flag, "", nil)
		case s.Op == isa.CrossCoreWaitFlag:
			c.CrossWait(s.Flag.ID)
		default:
			for _, r := range c.Races(s.Instr, s.footprint) {
				if race := (localRace{i, r.First.Pipe}); !slices.Contains(local[max(0, len(local)-isa.NumPipes):], race) {
					local = append(local, race)
				}
			}
			c.Record(s.Instr, s.footprint, nil, hazard.Store{Atomic: s.Atomic})
		}
	}
	launch.Finish()
	return local, betweenCores
}

// requireAgreement runs both checkers, and returns the slow one's races. Within a core they must name the same steps
// and pipes. Between cores the real one names one race for an access, and each must be among the slow one's.
func (c *slowChecker) requireAgreement(t *testing.T, dropped []bool, what any) []conflict {
	t.Helper()
	races := c.races(dropped)
	wantLocal, wantBlocks := map[localRace]bool{}, map[[2]int]bool{}
	for _, r := range races {
		if a, b := c.steps[r.first], c.steps[r.second]; a.block == b.block {
			wantLocal[localRace{r.second, a.Pipe}] = true
		} else {
			wantBlocks[[2]int{a.block, b.block}], wantBlocks[[2]int{b.block, a.block}] = true, true
		}
	}
	local, betweenCores := c.replay(dropped)
	for _, r := range local {
		if !wantLocal[r] {
			require.Failf(t, "false alarm", "%v: step %d at %s with %s", what, r.step, c.steps[r.step].Site, r.with)
		}
	}
	require.Len(t, local, len(wantLocal), "%v: races within a core", what)
	require.Equal(t, len(wantBlocks) > 0, len(betweenCores) > 0, "%v: races between cores", what)
	for _, r := range betweenCores {
		require.True(t, wantBlocks[[2]int{r.First.Block, r.Second.Block}], "%v: false alarm between cores: %+v", what, r)
	}
	return races
}
