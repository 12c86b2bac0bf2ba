package critical

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
)

// A Path is the critical path of a launch.
type Path struct {
	// Core is the one on which it ends.
	Core isa.Core
	// Times covers it from its first instruction on.
	Times Split
	// Steps are in order of time, and go as far as the timeline has their events.
	Steps []Step
	// Singles are those of all cores, on the path or not.
	Singles []Single
}

// A Step is the time that the critical path spends with one event.
type Step struct {
	Core     int32
	Index    int64
	From, To pipeline.Time
	// Issue says that the time is the scalar unit's, for the call.
	Issue bool
}

// Path returns the critical path of the launch that ended with this result, or nil if no instruction ran.
func (f *Follower) Path(result *sim.Result) *Path {
	core := f.lastCore()
	if core == nil {
		return nil
	}
	whole := f.pathTo(core)
	times := splitOf(whole.times, busiestPipe(result))
	times.setAside(f.excess(core))
	path := &Path{Core: core.Core, Times: times, Steps: whole.steps}
	for i := range f.cores {
		for _, single := range f.cores[i].loops.singles {
			path.Singles = withSingle(path.Singles, single)
		}
	}
	return path
}

func (f *Follower) pathTo(core *coreChains) *ledger {
	path := newLedger()
	path.add(f.chainTo(node{core.last, pipeline.Done}, func(node) bool { return false }))
	return path
}

func (c *coreChains) end() pipeline.Time { return c.last.times[pipeline.Done] }

func (f *Follower) lastCore() (last *coreChains) {
	for i := range f.cores {
		if c := &f.cores[i]; c.last != nil && (last == nil || c.end() > last.end()) {
			last = c
		}
	}
	return last
}

// excess is how much longer a core ran than the mean of its kind.
func (f *Follower) excess(core *coreChains) pipeline.Time {
	var sum, n pipeline.Time
	for i := range f.cores {
		if c := &f.cores[i]; c.Kind == core.Kind {
			n++
			if c.last != nil {
				sum += c.end() - c.started
			}
		}
	}
	return max(0, core.end()-core.started-sum/n)
}
