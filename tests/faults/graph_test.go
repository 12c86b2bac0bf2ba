package faults_test

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
)

// This file is the slow race checker. It shares nothing with the real one: it lists every byte of every access, and
// builds the graph of what happens before what.

// A conflict is two steps, by their place in the program, of which the first must be over before the second starts.
type conflict struct{ first, second int }

// A touch is one access, byte by byte.
type touch struct {
	step  int
	mode  isa.AccessMode
	bytes []int32 // ascending
}

func shareAByte(a, b []int32) bool {
	for len(a) > 0 && len(b) > 0 && a[0] <= b[len(b)-1] && b[0] <= a[len(a)-1] {
		switch {
		case a[0] == b[0]:
			return true
		case a[0] < b[0]:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return false
}

// conflicts depend on no flag or barrier, so they hold for all mutants of a program.
func (p *program) conflicts() (all []conflict) {
	type memory struct {
		space isa.Space
		block int
	}
	earlier := map[memory][]touch{}
	for i, s := range p.steps {
		var firsts []int
		for _, a := range s.footprint {
			t, in := touch{step: i, mode: a.Mode, bytes: make([]int32, 0, a.Count*a.Bytes)}, memory{a.Buffer.Space, s.block}
			for burst := range a.Count {
				for offset := range a.Bytes {
					t.bytes = append(t.bytes, int32(a.Addr+burst*a.Stride+offset))
				}
			}
			if in.space == isa.GM {
				in.block = 0
			}
			for _, e := range earlier[in] {
				if e.step != i && p.mustOrder(e, t) && shareAByte(e.bytes, t.bytes) {
					firsts = append(firsts, e.step)
				}
			}
			earlier[in] = append(earlier[in], t)
		}
		slices.Sort(firsts)
		for _, first := range slices.Compact(firsts) {
			all = append(all, conflict{first, i})
		}
	}
	return all
}

// mustOrder is the rule for two accesses to one byte.
func (p *program) mustOrder(first, second touch) bool {
	a, b := &p.steps[first.step], &p.steps[second.step]
	firstWrites, secondWrites := first.mode != isa.Read, second.mode != isa.Read
	switch {
	case !firstWrites && !secondWrites, first.mode == isa.Atomic && second.mode == isa.Atomic:
		return false
	case a.block != b.block || a.Pipe != b.Pipe:
		return true
	case a.Pipe == isa.V:
		return firstWrites && p.chip.Arch != chip.Arch3002
	case a.Pipe == isa.MTE2 || a.Pipe == isa.MTE3:
		return firstWrites && secondWrites
	case a.Pipe == isa.FIX:
		return firstWrites && secondWrites && first.mode != second.mode
	case a.Pipe == isa.M:
		return firstWrites && !secondWrites && (b.Mmad.M+15)/16*((b.Mmad.N+15)/16) < 10
	}
	return false
}

// The moments of a step, which are the nodes of the graph. A wait or a barrier starts when it lets its pipe go on.
const (
	issued = iota
	started
	done
	drained // it and all before it on its pipe are done
	fired   // a set gives its signal
	moments
)

func node(step, moment int) int { return step*moments + moment }

// happensBefore calls edge for each edge of the graph, in the order of their ends. A dropped step does nothing.
func (p *program) happensBefore(dropped []bool, edge func(from, to int)) {
	const none = -1
	type thread struct {
		// last has the latest step of each pipe, and issueAfter is the node that the next issue follows.
		last       [isa.NumPipes]int
		issueAfter int
	}
	threads := map[int]*thread{}
	for i, s := range p.steps {
		if dropped[i] {
			continue
		}
		t := threads[s.block]
		if t == nil {
			t = &thread{[...]int{none, none, none, none, none, none, none}, none}
			threads[s.block] = t
		}
		after := func(pipe isa.Pipe, theirs, mine int) {
			if last := t.last[pipe]; last != none {
				edge(node(last, theirs), node(i, mine))
			}
		}

		if t.issueAfter != none {
			edge(t.issueAfter, node(i, issued))
		}
		edge(node(i, issued), node(i, started))
		after(s.Pipe, started, started)
		for _, set := range s.awaits {
			edge(node(set, fired), node(i, started))
		}
		for pipe := range isa.All {
			if s.Op == isa.PipeBarrier && (s.Flag.Src == pipe || s.Flag.Src == isa.All) {
				after(pipe, drained, started)
			}
		}
		edge(node(i, started), node(i, done))
		edge(node(i, done), node(i, drained))
		after(s.Pipe, drained, drained)
		edge(node(i, drained), node(i, fired))
		if s.Op == isa.CrossCoreSetFlag {
			after(isa.S, drained, fired) // a scalar store is in its cache by then; the rest is for cache-stale to judge
		}

		// The scalar unit goes on once its own waits and reads are over. Its stores take effect later.
		switch {
		case s.Op == isa.GetValue:
			t.issueAfter = node(i, done)
		case s.Pipe == isa.S:
			t.issueAfter = node(i, started)
		default:
			t.issueAfter = node(i, issued)
		}
		t.last[s.Pipe] = i
	}
}

// A slowChecker judges one program, with any of its steps dropped.
type slowChecker struct {
	*program
	conflicts []conflict
	// over has, for each node, a bit for each step that is done by then.
	over []uint64
}

func newSlowChecker(p *program) *slowChecker {
	return &slowChecker{p, p.conflicts(), make([]uint64, moments*len(p.steps)*(len(p.steps)/64+1))}
}

func (c *slowChecker) overAt(node int) []uint64 {
	words := len(c.steps)/64 + 1
	return c.over[node*words:][:words]
}

// races are the conflicts with no path from the first's end to the second's start.
func (c *slowChecker) races(dropped []bool) (races []conflict) {
	clear(c.over)
	for i := range c.steps {
		c.overAt(node(i, done))[i/64] = 1 << (i % 64)
	}
	c.happensBefore(dropped, func(from, to int) {
		over := c.overAt(to)
		for i, word := range c.overAt(from) {
			over[i] |= word
		}
	})
	for _, pair := range c.conflicts {
		if !dropped[pair.first] && !dropped[pair.second] && c.overAt(node(pair.second, started))[pair.first/64]>>(pair.first%64)&1 == 0 {
			races = append(races, pair)
		}
	}
	return races
}
