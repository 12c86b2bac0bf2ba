package page

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// A laidOut launch has its timeline as bars.
type laidOut struct {
	*Launch
	cores []coreLanes
	// stops has the bar at which each core stopped, if one did.
	stops map[string]*bar
}

// A stop is an instruction that has no event, since it never ended or its fault ended the launch.
type stop struct {
	diag.Party
	hangs bool
}

func layOut(launch *Launch) laidOut {
	l := laidOut{Launch: launch}
	if l.Timeline == nil {
		return l
	}
	l.cores, l.stops = layOutLanes(l.Timeline), map[string]*bar{}
	for _, f := range l.Report.Diagnostics {
		if f.Kind.Fatal() {
			for _, p := range f.Parties {
				l.addStop(&stop{p, f.Kind == diag.Deadlock || f.Kind == diag.BarrierMismatch})
			}
		}
	}
	return l
}

func (l laidOut) duration() pipeline.Time { return pipeline.Time(l.Report.Cycles) * pipeline.Cycle }

// end leaves room for the stops to be seen.
func (l laidOut) end() pipeline.Time {
	if len(l.stops) == 0 {
		return l.duration()
	}
	return pipeline.Time(l.Report.Cycles+l.Report.Cycles/4+100) * pipeline.Cycle
}

func (l laidOut) addStop(s *stop) {
	core := l.core(s.Core)
	if core == nil || l.stops[s.Core] != nil || l.Timeline.To < l.duration() {
		return
	}
	pipe := isa.S
	for p := range isa.All {
		if p.String() == s.Pipe {
			pipe = p
		}
	}
	b := &bar{stop: s, start: min(l.Timeline.From, l.duration())}
	if scalar := core.last(isa.S); scalar != nil {
		b.start = scalar.end
	}
	l.stops[s.Core] = b
	b.end = l.end()
	core.push(pipe, b)
}

// core is nil unless that core was recorded.
func (l laidOut) core(name string) *coreLanes {
	for i := range l.cores {
		if track := &l.Timeline.Cores[i]; track.Shown && track.String() == name {
			return &l.cores[i]
		}
	}
	return nil
}

func isRace(f *diag.Finding) bool { return len(f.Parties) == 2 && f.Parties[0].Bytes > 0 }

// barsOf finds a finding's instructions, its own first. Of a race it gives both or neither.
func (l laidOut) barsOf(f *diag.Finding) (bars []*bar) {
	switch {
	case f.Kind.Fatal():
		for _, p := range f.Parties {
			bars = append(bars, l.stops[p.Core])
		}
	case isRace(f) && f.Parties[0].Event > 0:
		bars = l.raceWithinCore(f.Parties[0], f.Parties[1])
	case isRace(f):
		bars = l.raceBetweenCores(f.Parties[0], f.Parties[1])
	case len(f.Parties) > 0 && len(l.candidates(f.Parties[0])) > 0:
		bars = append(bars, l.nearest(f.Parties[0]))
	case len(f.Parties) == 0 || l.Timeline != nil && l.Timeline.Omitted == "":
		bars = append(bars, l.firstOfLine(f))
	}
	return slices.DeleteFunc(bars, func(b *bar) bool { return b == nil })
}

// firstOfLine is for a fault that was found in what the whole launch did, or on a core that only felt its effect.
func (l laidOut) firstOfLine(f *diag.Finding) *bar {
	cores := []string{f.Core}
	for i := range l.cores {
		cores = append(cores, l.Timeline.Cores[i].String())
	}
	for _, core := range cores {
		if bars := l.candidates(diag.Party{Core: core, Instruction: f.Instruction, Site: f.Site}); len(bars) > 0 {
			return bars[0]
		}
	}
	return nil
}

// candidates are the bars that may be a party's, in program order: its line's own, and of those the ones that fit best.
func (l laidOut) candidates(p diag.Party) (bars []*bar) {
	core := l.core(p.Core)
	if core == nil || p.Site == nil {
		return nil
	}
	for i := range core.program {
		if b := &core.program[i]; b.Shape.Site != nil && b.Shape.Site.Frame == p.Site.Frame && !record.IsInserted(b.Shape) {
			bars = append(bars, b)
		}
	}
	bars = preferring(bars, func(b *bar) bool { return b.Shape.Op.String() == p.Instruction })
	switch {
	case p.Bytes == 0:
		return bars
	case l.Timeline.Omitted == "": // then it is one of them, even if a library made the access without an instruction
		return preferring(bars, func(b *bar) bool { return b.touches(p) })
	}
	return slices.DeleteFunc(bars, func(b *bar) bool { return !b.touches(p) })
}

// preferring keeps the bars that pass a test, if there are any.
func preferring(bars []*bar, test func(*bar) bool) []*bar {
	if !slices.ContainsFunc(bars, test) {
		return bars
	}
	return slices.DeleteFunc(bars, func(b *bar) bool { return !test(b) })
}

func (b *bar) touches(p diag.Party) bool {
	if b.Shape.Op.String() != p.Instruction || b.Shape.Pipe.String() != p.Pipe {
		return false
	}
	// The lists of addresses that this one may have had are not kept.
	return b.Shape.Op == isa.TransDataTo5HD || slices.ContainsFunc(b.footprint(nil), func(a isa.Access) bool {
		_, overlaps := a.Overlap(isa.Span(p.Addr, p.Bytes))
		return overlaps && a.Buffer.Space.String() == p.Memory
	})
}

// nearest gives the bar that was under way when a fault was found, or else the nearest of its line.
func (l laidOut) nearest(p diag.Party) *bar {
	bars := l.candidates(p)
	if len(bars) == 0 {
		return nil
	}
	program := l.core(p.Core).program
	if p.Event < program[0].Index || p.Event > program[len(program)-1].Index+1 && l.Timeline.To < l.duration() {
		return nil // it was in a part that is not kept
	}
	return slices.MinFunc(bars, func(a, b *bar) int {
		return cmp.Or(cmp.Compare(distance(a.Index, p.Event), distance(b.Index, p.Event)), cmp.Compare(b.Index, a.Index))
	})
}

func distance[T ~int64](a, b T) T { return max(a-b, b-a) }

// raceWithinCore takes the last access before the second. Flags order a pipe's work by prefix, so if any races, that does.
func (l laidOut) raceWithinCore(second, first diag.Party) []*bar {
	later := l.nearest(second)
	if later == nil || distance(later.Index, second.Event) > 1 { // a miss in the scalar cache is an event of its own
		return nil
	}
	for _, earlier := range slices.Backward(l.candidates(first)) {
		if earlier.Index < later.Index {
			return []*bar{later, earlier}
		}
	}
	return nil
}

// raceBetweenCores takes the two accesses that are nearest in time, of those with no signal between them if it can.
func (l laidOut) raceBetweenCores(second, first diag.Party) (pair []*bar) {
	least, others := record.Forever, l.fenced(first)
	for _, a := range l.fenced(second) {
		for _, b := range others {
			cost := distance(a.start, b.start)
			if a.signalled <= b.heard || b.signalled <= a.heard {
				cost += l.duration()
			}
			if a.bar != b.bar && cost < least {
				pair, least = []*bar{a.bar, b.bar}, cost
			}
		}
	}
	return pair
}

// A fencedBar has the end of its core's last cross-core wait before it, and the time of the first such set after it.
type fencedBar struct {
	*bar
	heard, signalled pipeline.Time
}

// fenced gives a party's first candidates. A finding is about the first time.
func (l laidOut) fenced(p diag.Party) (fenced []fencedBar) {
	const most = 1000
	bars := l.candidates(p)
	if len(bars) == 0 {
		return nil
	}
	program, heard, signalled := l.core(p.Core).program, pipeline.Time(-1), 0
	for i := range program {
		switch b, next := &program[i], len(fenced); {
		case b.Shape.Op == isa.CrossCoreWaitFlag:
			heard = b.end
		case b.Shape.Op == isa.CrossCoreSetFlag:
			for ; signalled < next; signalled++ {
				fenced[signalled].signalled = b.done
			}
		case next < min(len(bars), most) && bars[next] == b:
			fenced = append(fenced, fencedBar{b, heard, record.Forever})
		}
	}
	return fenced
}
