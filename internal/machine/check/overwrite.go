package check

import (
	"bytes"
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

// Two plain stores in no fixed order do no harm where their bytes are equal. If both repeat one constant, that holds
// for any data. Otherwise the later is compared with what it finds in GM: if it changes nothing, the race is a warning,
// or silent if no data went into either.

// A contest is a race of two plain stores that awaits that comparison.
type contest struct {
	hazard.Race
	// shared are the runs that both write, and found what they held before the second.
	shared []isa.Region
	found  []byte
}

// findRivals looks for the stores that a store to GM races with. Those of other cores need values, and are left to
// the race checker's sweeps if there are none.
func (c *races) findRivals(in *Step, s hazard.Store, contested bool) {
	if !c.Values && !contested && in.Atomic == isa.AtomicNone {
		return
	}
	for _, a := range in.Writes() {
		overwrites := c.Values && a.Mode == isa.Write && !c.unstored.All(a.Region)
		if !overwrites && !contested && a.Mode != isa.Atomic {
			continue
		}
		for _, rival := range c.order.RivalStores(in.Instr, &a, s, overwrites) {
			if a.Mode == isa.Atomic || !c.Values {
				c.reportStores(&rival.Race, false)
				continue
			}
			k := contest{Race: rival.Race, shared: sharedRuns(a.Region, rival.Stored)}
			for _, run := range k.shared {
				c.unit.EachBurst(a.Buffer, run, func(_ int, old []byte) { k.found = append(k.found, old...) })
			}
			c.contests = append(c.contests, k)
		}
	}
}

func sharedRuns(a, b isa.Region) (runs []isa.Region) {
	for i := range a.Count {
		for lo, hi := a.Addr+i*a.Stride, a.Addr+i*a.Stride+a.Bytes; lo < hi; {
			run, ok := b.Overlap(isa.Span(lo, hi-lo))
			if !ok {
				break
			}
			runs, lo = append(runs, run), run.End()
		}
	}
	return runs
}

// settleContests runs after the store has changed GM.
func (c *races) settleContests() {
	for i := range c.contests {
		k, equal := &c.contests[i], true
		for _, run := range k.shared {
			c.unit.EachBurst(k.Second.Buffer, run, func(_ int, now []byte) {
				if equal && !bytes.Equal(now, k.found[:len(now)]) {
					equal, k.Shared = false, run
				}
				k.found = k.found[len(now):]
			})
		}
		if byConstruction := k.First.Store.IgnoresData && k.Second.Store.IgnoresData; !equal || !byConstruction {
			c.reportStores(&k.Race, equal)
		}
	}
	c.contests = c.contests[:0]
}

// reportStores reports two stores of one mode, the second of which is the core's instruction in progress.
func (c *races) reportStores(r *hazard.Race, equal bool) {
	if r.First.Core == r.Second.Core && r.First.Block == r.Second.Block {
		c.reportRace(r, nil, equal)
	} else {
		c.launch.report(*r, equal)
	}
}

// grade fills in what a race's stores make of its finding. It notes the first race that only values can judge.
func (l *launchRaces) grade(f *diag.Finding, r *hazard.Race, equal bool) {
	first, second := r.First.Store, r.Second.Store
	switch {
	case equal:
		f.Severity = diag.Warning
	case r.First.Mode == isa.Atomic && first.Commutes(second):
		f.Kind = diag.AtomicOrder
	case r.Second.Buffer.Space == isa.GM:
		l.notePair(r.First.Site, r.Second.Site)
		if r.First.Mode != r.Second.Mode {
			l.racedAt[r.First.Site], l.racedAt[r.Second.Site] = true, true
		}
		if r.Overwrites() && !l.Values && l.Log.On(f.Kind) && l.undecided == nil {
			l.undecided = r.Second.Site
		}
	}
}

// describeStores rewords the finding of a race between stores that are more than two plain, unequal ones.
func describeStores(f *diag.Finding, r *hazard.Race, who, bytes string) {
	first, second := r.First.Store, r.Second.Store
	switch {
	case f.Kind == diag.AtomicOrder:
		f.Message = fmt.Sprintf("%s add %s to %s in no fixed order, so the last bits may differ from run to run", who, first.Type, bytes)
		f.Remedy = "for equal bits, order the additions, or store partial sums and add them in one place"
	case f.Severity == diag.Warning:
		f.Message = fmt.Sprintf("%s both write %s in no fixed order; their bytes are equal, but perhaps only with this run's data", who, bytes)
	case r.First.Mode == isa.Atomic && r.Second.Mode == isa.Atomic:
		f.Message = fmt.Sprintf("%s store to %s with atomic %s of %s and atomic %s of %s, whose order changes the result, and nothing orders them",
			who, bytes, first.Atomic, first.Type, second.Atomic, second.Type)
	}
}
