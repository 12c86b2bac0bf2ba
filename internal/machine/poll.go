package machine

import (
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/cacheline"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// Cores can order their work through GM: one stores a flag, and another reads it again and again until it changes.
//
// A single read of the same word would be a race, and one run must tell the two apart, whatever its timing. So a read
// first gets what the word held before the stores that nothing orders before it, as it may on a chip. Each time the
// core branches on that and comes round to the same read, it gets the next store, once that has reached GM. It then
// follows all that was over before that store. The reads that only this caution causes take no time.

const (
	// mostPollBytes is the longest load that may poll some flags.
	mostPollBytes = 4 << 10
	// mostIdleReads is how often a core may find a word unchanged, once no other core can change it.
	mostIdleReads = 1 << 16
)

// A poller is a core's part in that.
type poller struct {
	core *Core
	// watches has the words that the core has lately read, by address.
	watches map[int]watch
	counts
	// byCopy says that the last small read was a load, whose result the scalar unit has yet to look at.
	byCopy bool
	// free says that the read in progress takes no time, and meets that it meets a store of another core's.
	free, meets bool
	spinning    bool
	// signalling says that the store in progress is a library's, of flags.
	signalling bool
	// loaded are the flags that a load has brought, and that nothing has looked at yet.
	loaded []loadedFlag
	// unflushed are the core's own versions that are still in its scalar cache.
	unflushed []*version
}

type counts struct {
	// work counts the instructions that are no part of a wait, and withheld the reads that were kept from a landed store.
	work, withheld int
	// stores counts those to GM, which no wait makes.
	stores int
	// branchesOnGM and branchesOnUB count the values from there that the kernel's own code has taken.
	branchesOnGM, branchesOnUB int
}

// A watch is a core's reads of some words.
type watch struct {
	// lines are the first few that made them.
	lines [4]*diag.Site
	// counts and fetch are the core's at the last one.
	counts
	fetch int
	// idle counts those in a row that found nothing new, with no other work between.
	idle int
}

// comesRound notes a line, and reports whether it has read these words before.
func (w *watch) comesRound(at *diag.Site) bool {
	i := slices.IndexFunc(w.lines[:], func(line *diag.Site) bool { return line == at || line == nil })
	if i >= 0 && w.lines[i] == nil {
		w.lines[i] = at
		return false
	}
	return true
}

type loadedFlag struct {
	*version
	check.Wait
	inUB isa.Region
}

// Signal runs a library's store of flags, which may be as long as a poll. Whether they had been cleared is for the
// library's own reads to find.
func (c *Core) Signal(store func()) {
	c.poller.signalling = true
	store()
	c.poller.signalling = false
}

// Awaits says that the reads of some words at a line are a library's wait, even if the first of them ends it.
func (c *Core) Awaits(words isa.Region, at *diag.Site) {
	c.checks.Polls.Waits(check.Wait{Read: &isa.Instr{Site: at}, Words: words})
}

func (p *poller) countWork(in *isa.Instr) {
	if in.Op != isa.GetValue || !p.byCopy {
		p.work++
	}
}

func (p *poller) branched(d Doubt) {
	if d.fromGM {
		p.branchesOnGM++
	}
	if d.fromUB {
		p.branchesOnUB++
	}
}

// read executes a read of a tensor that the launch may write.
func (p *poller) read(in *isa.Instr) {
	const mostWatches = 1 << 10
	c := p.core
	r, small := smallAccess(in, &in.Src0, mostPollBytes)
	if !small || len(c.Cores) == 1 {
		p.work++
		c.execute(in, c.decode(in), true)
		return
	}
	if p.watches == nil {
		p.watches = map[int]watch{}
	} else if len(p.watches) > mostWatches {
		clear(p.watches)
	}
	p.byCopy = in.Op.Form() != isa.FormValue
	w, known := p.watches[r.Addr]
	again := known && w.stores == p.stores && (p.byCopy && p.branchesOnUB > w.branchesOnUB || !p.byCopy && p.branchesOnGM > w.branchesOnGM)
	if !again {
		w, p.work = watch{}, p.work+1
	}
	fetch := p.fetchOf(in.Op, r)
	loops, fresh := w.comesRound(in.Site), fetch != w.fetch
	var now pipeline.Time
	if again && fresh || len(p.unseen(r)) > 0 {
		now = c.Now() // which lets the other cores catch up
	}
	wait := check.Wait{Read: in, Words: r, Lines: w.lines}
	delivered := loops && fresh && p.deliver(wait, now)
	p.follow(wait)

	w.idle++
	if !again || delivered || w.work != p.work {
		w.idle = 0
	}
	p.spinning, p.free = w.idle > 0, again && w.withheld != p.withheld
	w.counts, w.fetch = p.counts, fetch
	if p.spinning {
		p.checkSpin(wait, &w, fresh)
	}
	p.watches[r.Addr] = w

	restore := p.withhold(in.Src0.Buffer, r, now)
	p.meets = delivered || restore != nil
	if restore != nil {
		defer restore()
	}
	c.execute(in, c.decode(in), true)
	p.free, p.meets = false, false
}

// fetchOf numbers the trip to GM that a read gets its bytes from.
func (p *poller) fetchOf(op isa.Op, r isa.Region) int {
	cache, number := &p.core.cache, cacheline.Of(r.Addr)
	if !op.UsesScalarCache() {
		cache.fetches++
		return cache.fetches
	}
	if slot := cache.slotOf(number); slot.holds(number) {
		return slot.fetch
	}
	return cache.fetches + 1
}

// An unseenVersion is a store that nothing orders before the core's next read.
type unseenVersion struct {
	*version
	// read are the bytes of it that the read covers, and next says that no other such store to them is older.
	read uint64
	next bool
}

// unseen lists those of a region, newest first in each line.
func (p *poller) unseen(r isa.Region) (all []unseenVersion) {
	flags := &p.core.flags
	if !flags.near(r) {
		return nil
	}
	cacheline.Each(r, func(number int, open uint64) {
		first := len(all)
		for _, v := range slices.Backward(flags.versions[number]) {
			switch {
			case v.bytes&open == 0:
			case !p.hasSeen(v):
				all = append(all, unseenVersion{version: v, read: v.bytes & open})
			case !v.atomic:
				open &^= v.bytes
			}
			if open == 0 {
				break
			}
		}
		var older uint64
		for i := len(all) - 1; i >= first; i-- {
			all[i].next, older = all[i].bytes&older == 0, older|all[i].bytes
		}
	})
	return all
}

func (p *poller) hasSeen(v *version) bool {
	return v.Release.Expired() || p.core.checks.Hazards().Sees(v.Release) ||
		slices.ContainsFunc(p.loaded, func(f loadedFlag) bool { return f.version == v })
}

// deliver lets a core that waits see the next store to each word, if that has landed.
func (p *poller) deliver(wait check.Wait, now pipeline.Time) (delivered bool) {
	for _, v := range p.unseen(wait.Words) {
		if !v.next || !v.hasLanded(now) {
			continue
		}
		delivered = true
		p.core.checks.Polls.Waits(wait)
		if p.byCopy {
			p.loaded = append(p.loaded, loadedFlag{version: v.version})
		} else {
			p.acquire(v.version, wait)
		}
	}
	return delivered
}

func (p *poller) acquire(v *version, wait check.Wait) {
	p.core.checks.Hazards().Acquire(v.Release)
	p.core.checks.Polls.Awaited(wait, v.flag())
}

// follow notes where a load puts the flags that have been delivered. Each counts only once something reads it there.
func (p *poller) follow(wait check.Wait) {
	for i := 0; p.byCopy && i < len(p.loaded); i++ {
		f, in, words := &p.loaded[i], wait.Read, wait.Words
		word, loads := words.Overlap(f.flag().Word)
		if !loads {
			continue
		}
		b, offset := in.Bursts(), word.Addr-words.Addr
		place := offset/b.SrcStride*b.DstStride + offset%b.SrcStride + in.Copy.LeftPad*in.Dst.Type.Size()
		f.Wait, f.inUB = wait, isa.Span(in.Dst.Addr+place, word.Bytes)
		f.Read = new(*in)
	}
}

func (p *poller) acquireLoaded(step *check.Step) {
	p.loaded = slices.DeleteFunc(p.loaded, func(f loadedFlag) bool {
		reads := slices.ContainsFunc(step.Accesses, func(a isa.Access) bool {
			_, overlaps := a.Overlap(f.inUB)
			return overlaps && a.Mode == isa.Read && a.Buffer.Space == isa.UB
		})
		if reads && !f.Release.Expired() {
			p.acquire(f.version, f.Wait)
		}
		return reads || f.Release.Expired()
	})
}

// withhold puts back what a region held before the stores that the core has not seen. It returns nil if there are none,
// and else a function that redoes them.
func (p *poller) withhold(b *isa.Buffer, r isa.Region, now pipeline.Time) (restore func()) {
	unseen, unit := p.unseen(r), &p.core.unit
	if len(unseen) == 0 {
		return nil
	}
	if slices.ContainsFunc(unseen, func(v unseenVersion) bool { return v.next && v.hasLanded(now) }) {
		p.withheld++
	}
	var actual []byte
	unit.EachBurst(b, r, func(_ int, bytes []byte) { actual = append(actual, bytes...) })
	for _, v := range unseen {
		line := unit.At(b, v.number*cacheline.Size)
		for i := range min(len(line), cacheline.Size) {
			if v.read>>i&1 == 1 {
				line[i] = v.before[i]
			}
		}
	}
	return func() {
		unit.EachBurst(b, r, func(_ int, bytes []byte) { actual = actual[copy(bytes, actual):] })
	}
}

// checkSpin ends a wait that nothing can end.
func (p *poller) checkSpin(wait check.Wait, w *watch, fresh bool) {
	const every = 1 << 10
	atWork := func(c *Core) bool { return c != nil && c.state == working && !c.poller.spinning }
	if fresh && w.idle%every == 0 && slices.ContainsFunc(p.core.running, atWork) {
		w.idle = 1
	}
	if w.idle < mostIdleReads {
		return
	}
	var unflushed *check.Flag
	for _, v := range p.unseen(wait.Words) {
		if v.Release.Pipe == isa.S && *v.landed == 0 {
			unflushed = new(v.flag())
		}
	}
	p.core.checks.Polls.Endless(wait, !fresh, unflushed)
}
