package critical

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

const numPhases = pipeline.Done + 1

// A link is what a [Follower] keeps of an event. Each of its moments has one moment before it that fixed its time,
// so the moments of a launch form a tree, and the critical path is the way from the last of them to the root.
type link struct {
	core  int32
	index int64
	op    isa.Op
	pipe  isa.Pipe
	role  record.Role
	site  *diag.Site
	serialisers
	// drawn says that the timeline has the event, so that the path should have its steps.
	drawn bool

	// times has IssueStart in the place of Never.
	times  [numPhases]pipeline.Time
	before [numPhases]pipeline.Moment
	cost   pipeline.Cost
	// folded, where it is set, has all the time since the moment before, which is then further back.
	folded [numPhases]*ledger

	// For folding: a live link may yet be referred to, and reached counts the ways into each moment.
	live    bool
	reached [numPhases]int32
}

// newLink takes an event, and the link before it on its pipe if there is one.
func newLink(e *pipeline.Event, previous *link) *link {
	in := e.Instr
	l := &link{
		core:  int32(e.Core),
		index: e.Index,
		op:    in.Op,
		pipe:  in.Pipe,
		role:  record.RoleOf(in),
		site:  in.Site,
		cost:  e.Cost,
		times: [...]pipeline.Time{e.IssueStart, e.Issued, e.Start, e.End, e.Done},
	}
	start := l.moment(pipeline.Start)
	l.before = [...]pipeline.Moment{
		pipeline.Issued: e.IssueAfter,
		pipeline.Start:  e.After,
		pipeline.End:    start,
		pipeline.Done:   start,
	}
	if e.Awaited.Phase != pipeline.Never {
		l.before[pipeline.Done] = e.Awaited
		if l.role == record.Waiting {
			l.before[pipeline.End] = e.Awaited
		}
	}
	if l.role == record.Setting && in.Flag.Unit && previous != nil {
		// A unit flag fires while the work before it goes on, and the pipe is free only after that.
		l.before[pipeline.End] = previous.moment(pipeline.End)
		l.times[pipeline.End] = previous.times[pipeline.End]
	}
	return l
}

// trail makes work that a unit flag let start early end with the work before that flag, if it could not end sooner.
func (l *link) trail(set *link) {
	if end := l.times[pipeline.End]; end == set.times[pipeline.End] {
		l.before[pipeline.End], l.before[pipeline.Done] = set.moment(pipeline.End), l.moment(pipeline.End)
		l.cost = pipeline.Cost{pipeline.Latency: l.times[pipeline.Done] - end}
	}
}

func (l *link) moment(phase pipeline.Phase) pipeline.Moment {
	return pipeline.Moment{Core: l.core, Index: l.index, Phase: phase}
}

// charge books the time that leads up to one of the link's moments, since the moment before it.
func (l *link) charge(to *ledger, phase pipeline.Phase, since pipeline.Time) {
	if folded := l.folded[phase]; folded != nil {
		for a, t := range folded.times {
			to.times[a] += t
		}
		to.steps = append(to.steps, folded.steps...)
		return
	}
	t := l.times[phase] - since
	if t == 0 {
		return
	}
	if l.drawn {
		to.steps = append(to.steps, Step{l.core, l.index, since, l.times[phase], phase == pipeline.Issued})
	}
	a := account{cause: Flags, pipe: l.pipe, site: l.site, serialisers: l.serialisers}
	switch {
	case l.op == isa.InitPipe || l.op == isa.GetTilingData:
		a.cause = Launch
	case phase == pipeline.Issued:
		a = account{cause: ScalarUnit, pipe: isa.S, site: l.site}
	case l.op == isa.CrossCoreWaitFlag:
		a.cause = CrossCoreFlags
	case l.op == isa.PipeBarrier && l.pipe == isa.S:
		a.cause = FullBarrier
	case l.op == isa.WaitFlag && l.pipe == isa.S:
		a.cause = ScalarStalls
	case l.role == record.Working && phase != pipeline.Start:
		t = l.chargeCost(to, a, t, phase)
	}
	if t != 0 {
		to.times[a] += t
	}
}

// chargeCost splits the time from the start of some work to its end or its result, and returns what is left over.
func (l *link) chargeCost(to *ledger, a account, t pipeline.Time, phase pipeline.Phase) pipeline.Time {
	cost := l.cost
	if phase == pipeline.End {
		// Beyond its latency, a result is late only for having queued at DRAM.
		queued := l.times[pipeline.Done] - l.times[pipeline.End] - cost[pipeline.Latency]
		cost[pipeline.DRAMBandwidth] -= max(queued, 0)
		cost[pipeline.Latency] = 0
	}
	for c, part := range cost {
		part = min(part, t)
		if part > 0 {
			a.cause = causeOn(l.pipe, pipeline.Cause(c))
			to.times[a] += part
			t -= part
		}
	}
	return t
}
