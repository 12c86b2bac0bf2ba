package host

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// These bound the memory and time that irregular accesses cost. What is dropped can hide a race, but makes none.
const (
	mostPending = 64
	mostRegions = 256
)

// A use is what one work does to one allocation, in one mode.
type use struct {
	*work
	mode    isa.AccessMode
	regions []isa.Region
	// inKernel is a line of the kernel that does so, if the work is a launch.
	inKernel *diag.Site
}

// conflict returns some bytes for which the order of two uses matters.
func (u *use) conflict(other *use) (isa.Region, bool) {
	if u.mode == other.mode && u.mode != isa.Write {
		return isa.Region{}, false
	}
	for _, a := range u.regions {
		for _, b := range other.regions {
			if shared, ok := a.Overlap(b); ok {
				return shared, true
			}
		}
	}
	return isa.Region{}, false
}

func (u *use) verb() string {
	if u.mode == isa.Read {
		return "reads"
	}
	return "writes"
}

// lines says where the use was queued and, for a launch, where the kernel makes it.
func (u *use) lines() []diag.Related {
	if u.inKernel == nil {
		return []diag.Related{{Message: u.name + " is queued here", Site: u.at}}
	}
	return []diag.Related{{Message: u.name + " is launched here", Site: u.at},
		{Message: fmt.Sprintf("it %s that allocation here", u.verb()), Site: u.inKernel}}
}

// use reports the earlier work that a use is not ordered after, and notes the use. One without a stream is the host's own.
func (r *Runtime) use(a *allocation, u use) {
	if len(u.regions) > mostRegions {
		u.regions = slices.Clone(u.regions[:mostRegions])
	}
	for _, earlier := range slices.Backward(a.pending) {
		if earlier.awaited() || u.stream != nil && earlier.ordinal <= u.stream.after[earlier.stream] {
			continue
		}
		if shared, ok := u.conflict(&earlier); ok {
			r.reportRace(fmt.Sprintf("%q[%d,%d)", a.name, shared.Addr, shared.End()), &earlier, &u)
			break
		}
	}
	if u.stream != nil {
		a.pending = withUse(a.pending, u)
	}
}

// withUse adds a use to those that are pending, in place of those that no longer tell anything.
func withUse(pending []use, u use) []use {
	pending = slices.DeleteFunc(pending, func(old use) bool {
		return old.awaited() || old.stream == u.stream && old.mode == u.mode && slices.Equal(old.regions, u.regions)
	})
	if len(pending) == mostPending {
		pending = slices.Delete(pending, 0, 1)
	}
	return append(pending, u)
}

func (r *Runtime) reportRace(bytes string, earlier, later *use) {
	f := diag.Finding{Kind: diag.RaceStreams, Site: later.at, Related: earlier.lines(),
		Message: fmt.Sprintf("%s %s %s, which %s %s on another stream, and nothing orders them",
			later.name, later.verb(), bytes, earlier.name, earlier.verb()),
		Remedy: "use one stream; or call aclrtRecordEvent on the first and aclrtStreamWaitEvent on the second"}
	if later.stream == nil {
		f.Kind = diag.RaceHost
		f.Message = fmt.Sprintf("%s %s %s, which %s %s, before its stream has been synchronised",
			later.name, later.verb(), bytes, earlier.name, earlier.verb())
		f.Remedy = fmt.Sprintf("call aclrtSynchronizeStream first: %s waits for no stream", later.name)
	}
	r.Report(f)
}

// checkIdle reports a free of memory that some work may still use. That harms only once the memory is handed out again,
// so it is a warning.
func (r *Runtime) checkIdle(pending []use, free string, at *diag.Site) {
	if i := slices.IndexFunc(pending, func(u use) bool { return !u.awaited() }); i >= 0 {
		u := &pending[i]
		r.Report(diag.Finding{Kind: diag.RaceHost, Severity: diag.Warning, Site: at, Related: u.lines(),
			Message: fmt.Sprintf("%s, which %s %s, before its stream has been synchronised", free, u.name, u.verb()),
			Remedy:  "call aclrtSynchronizeStream first"})
	}
}
