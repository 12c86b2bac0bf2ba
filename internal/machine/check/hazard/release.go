package hazard

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// A Release is what a store to GM would tell a core that polls those bytes: all that was over before the store began.
type Release struct {
	core  *Core
	clock clock
	known *knowledge
	// epoch is that of the store itself.
	epoch      int64
	crossWaits int64
	Notice
}

// MaxReleases is how many of each core's releases can be acquired. An older one has expired.
const MaxReleases = 1 << 12

// Release is called after a store that may be a flag has been recorded. With an earlier release of the same bytes,
// which nobody can have seen, it renews that.
func (c *Core) Release(earlier *Release, pipe isa.Pipe, at *diag.Site) *Release {
	r := earlier
	if r == nil || r.Expired() {
		r = new(Release)
		kept := append(c.launch.releases[c.index], r)
		if len(kept) > MaxReleases {
			kept[0].core, kept = nil, kept[1:]
		}
		c.launch.releases[c.index] = kept
	}
	c.signalled++
	*r = Release{c, c.clocks[pipe], c.known, c.epochs[pipe], c.crossWaits, Notice{At: at, Pipe: pipe, ThroughGM: true, Ordinal: c.signalled}}
	r.clock[isa.S] = c.epochs[isa.S]
	if c.epochs[isa.S]++; pipe != isa.S {
		c.epochs[pipe]++
	}
	return r
}

// Post is called before a scalar store that does not wait for those before it, and that later ones may overtake.
func (c *Core) Post() {
	if c.fenced == 0 {
		c.fenced = c.epochs[isa.S]
		c.epochs[isa.S]++
	}
}

// Fence says that the posted stores are over.
func (c *Core) Fence() { c.fenced = 0 }

// ReleasePosted is [Core.Release] for a posted store, which tells nothing of the others since the last fence.
func (c *Core) ReleasePosted(at *diag.Site) *Release {
	r := c.Release(nil, isa.S, at)
	r.clock[isa.S] = c.fenced
	return r
}

// Expired reports whether the core has made too many releases since.
func (r *Release) Expired() bool { return r.core == nil }

// Epoch is that of the store on its pipe.
func (r *Release) Epoch() int64 { return r.epoch }

// Sees reports whether the store of a release is the core's own, or is certain to be over.
func (c *Core) Sees(r *Release) bool {
	return r.core == c || c.known.covers(&log{core: r.core, pipe: r.Pipe}, &entry{epoch: r.epoch, site: r.At})
}

// Acquire orders all that the core issues from now on after a release, and after its store.
func (c *Core) Acquire(r *Release) {
	told := r.core.tell(r.known, progress{clock: new(r.clock), crossWaits: r.crossWaits, notice: new(r.Notice)})
	if r.clock[r.Pipe] < r.epoch { // the clock does not cover the store itself
		polled := told.of[r.core.index].flagEpoch(r.Pipe)
		*polled = max(*polled, r.epoch)
		if r.core.flagLines == nil {
			r.core.flagLines = map[*diag.Site]bool{}
		}
		r.core.flagLines[r.At] = true
	}
	c.learn(told)
}
