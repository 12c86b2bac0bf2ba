package critical

import (
	"maps"
	"slices"

	"github.com/aicoresim/aicoresim/pipeline"
)

// A node is one moment of a link.
type node struct {
	*link
	phase pipeline.Phase
}

// parent finds the moment before n. There is none at a core's launch, and none yet while its event is in a FIFO.
func (f *Follower) parent(n node) (node, bool) {
	m := n.before[n.phase]
	if m.Phase == pipeline.Never {
		return node{}, false
	}
	l := n.link
	if m.Index != l.index || m.Core != l.core {
		l = f.cores[m.Core].links[m.Index]
	}
	return node{l, m.Phase}, l != nil
}

// fold keeps the live links, and the moments at which their chains meet. Each of those takes over the time of the
// chain up to it, and all other links go.
func (f *Follower) fold() {
	var live, kept []node
	for i := range f.cores {
		for _, l := range f.live(&f.cores[i]) {
			if !l.live {
				l.live = true
				live = append(live, node{l, pipeline.Issued}, node{l, pipeline.Start}, node{l, pipeline.End},
					node{l, pipeline.Done})
			}
		}
	}
	for _, n := range live {
		kept = append(kept, n)
		for p, ok := f.parent(n); ok && !p.live; p, ok = f.parent(p) {
			p.reached[p.phase]++
			if p.reached[p.phase] == 2 {
				kept = append(kept, p)
			}
			if p.reached[p.phase] > 1 {
				break
			}
		}
	}

	isKept := func(n node) bool { return n.live || n.reached[n.phase] > 1 }
	for _, n := range kept {
		if p, ok := f.parent(n); ok && !isKept(p) {
			f.foldInto(n, isKept)
		}
	}

	f.untilFold = foldEvery
	for _, c := range f.cores {
		maps.DeleteFunc(c.links, func(_ int64, l *link) bool { return !l.live && slices.Max(l.reached[:]) < 2 })
		for _, l := range c.links {
			l.live, l.reached = false, [numPhases]int32{}
		}
		f.untilFold += 4 * len(c.links)
	}
}

// chainTo lists the moments that lead to n, oldest first, from just after the last one at which it should stop.
func (f *Follower) chainTo(n node, stop func(node) bool) (chain []node, since pipeline.Time) {
	chain = []node{n}
	p, found := f.parent(n)
	for ; found && !stop(p); p, found = f.parent(p) {
		chain = append(chain, p)
	}
	slices.Reverse(chain)
	if found {
		return chain, p.times[p.phase]
	}
	return chain, chain[0].times[pipeline.Never]
}

// foldInto makes n stand for the whole chain since the moment that is kept before it.
func (f *Follower) foldInto(n node, isKept func(node) bool) {
	chain, since := f.chainTo(n, isKept)
	first, sum := chain[0], newLedger()
	if folded := first.folded[first.phase]; folded != nil {
		// It may hold most of the run's steps, and nothing else leads to it, so take it over rather than copy it.
		sum, chain, since = folded, chain[1:], first.times[first.phase]
	}
	sum.add(chain, since)
	n.folded[n.phase], n.before[n.phase] = sum, first.before[first.phase]
}

// A ledger is the time of a stretch of the critical path.
type ledger struct {
	times map[account]pipeline.Time
	steps []Step
}

func newLedger() *ledger { return &ledger{times: map[account]pipeline.Time{}} }

func (l *ledger) add(chain []node, since pipeline.Time) {
	for _, n := range chain {
		n.charge(l, n.phase, since)
		since = n.times[n.phase]
	}
}
