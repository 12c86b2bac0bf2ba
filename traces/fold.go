package traces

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
func (x *Explainer) parent(n node) (node, bool) {
	m := n.before[n.phase]
	if m.Phase == pipeline.Never {
		return node{}, false
	}
	l := n.link
	if m.Index != l.index || m.Core != l.core {
		l = x.cores[m.Core].links[m.Index]
	}
	return node{l, m.Phase}, l != nil
}

// fold keeps the live links, and the moments at which their chains meet. Each of those takes over the time of the
// chain up to it, and all other links go.
func (x *Explainer) fold() {
	var live, kept []node
	for i := range x.cores {
		for _, l := range x.live(&x.cores[i]) {
			if !l.live {
				l.live = true
				live = append(live, node{l, pipeline.Issued}, node{l, pipeline.Start}, node{l, pipeline.End}, node{l, pipeline.Done})
			}
		}
	}
	for _, n := range live {
		kept = append(kept, n)
		for p, ok := x.parent(n); ok && !p.live; p, ok = x.parent(p) {
			if p.reached[p.phase]++; p.reached[p.phase] == 2 {
				kept = append(kept, p)
			}
			if p.reached[p.phase] > 1 {
				break
			}
		}
	}

	isKept := func(n node) bool { return n.live || n.reached[n.phase] > 1 }
	for _, n := range kept {
		if p, ok := x.parent(n); ok && !isKept(p) {
			n.folded[n.phase], n.before[n.phase] = x.total(n, isKept)
		}
	}

	x.untilFold = x.foldEvery
	for _, c := range x.cores {
		maps.DeleteFunc(c.links, func(_ int64, l *link) bool { return !l.live && slices.Max(l.reached[:]) < 2 })
		for _, l := range c.links {
			l.live, l.reached = false, [numPhases]int32{}
		}
		x.untilFold += x.foldEvery * len(c.links) / foldEvery
	}
}

// total adds up the chain that ends at n, back to the first moment at which it should stop, which it returns.
func (x *Explainer) total(n node, stop func(node) bool) (*ledger, pipeline.Moment) {
	chain := []node{n}
	p, found := x.parent(n)
	for ; found && !stop(p); p, found = x.parent(p) {
		chain = append(chain, p)
	}
	first := chain[len(chain)-1]
	since := first.times[pipeline.Never]
	if found {
		since = p.times[p.phase]
	}

	sum := &ledger{times: map[account]pipeline.Time{}}
	for _, n := range slices.Backward(chain) {
		n.charge(sum, n.phase, since)
		since = n.times[n.phase]
	}
	return sum, first.before[first.phase]
}
