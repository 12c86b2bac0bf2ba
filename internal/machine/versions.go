package machine

import (
	"bytes"
	"slices"

	"github.com/aicoresim/aicoresim/internal/machine/cacheline"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// mostFlagBytes is the longest store that may be a flag.
const mostFlagBytes = 256

// A version is the part of such a store that lies in one line of GM.
type version struct {
	check.Flag
	number int
	// bytes are those that it stored, and before what the line held.
	bytes  uint64
	before [cacheline.Size]byte
	atomic bool
	// landed is when the store reached GM. It is 0 until then.
	landed *pipeline.Time
}

func (v *version) hasLanded(now pipeline.Time) bool { return *v.landed != 0 && *v.landed <= now }

func (v *version) flag() check.Flag {
	v.Word = cacheline.FirstRun(v.number, v.bytes)
	return v.Flag
}

// flagsInGM is what a launch keeps of the stores that may be flags.
type flagsInGM struct {
	// versions has those of each line, oldest first. history has all, so that the oldest can be dropped.
	versions map[int][]*version
	history  []*version
	// lo and hi bound their addresses.
	lo, hi int
}

func (f *flagsInGM) near(r isa.Region) bool { return r.Addr < f.hi && r.End() > f.lo }

func (f *flagsInGM) add(v *version, most int) {
	line := cacheline.Region(v.number)
	if f.versions == nil {
		f.versions, f.lo = map[int][]*version{}, line.Addr
	}
	f.lo, f.hi = min(f.lo, line.Addr), max(f.hi, line.End())
	f.versions[v.number], f.history = append(f.versions[v.number], v), append(f.history, v)
	if len(f.history) <= most {
		return
	}
	oldest := f.history[0].number
	f.history, f.versions[oldest] = f.history[1:], f.versions[oldest][1:]
	if len(f.versions[oldest]) == 0 {
		delete(f.versions, oldest)
	}
}

// overwrite forgets the versions that a store which is no flag replaces.
func (f *flagsInGM) overwrite(r isa.Region) {
	if !f.near(r) {
		return
	}
	cacheline.Each(r, func(number int, bytes uint64) {
		for _, v := range f.versions[number] {
			v.bytes &^= bytes
		}
	})
}

// smallAccess gives the bytes of an operand in GM, if the instruction moves at most so many, as they are.
func smallAccess(in *isa.Instr, o *isa.Operand, mostBytes int) (r isa.Region, ok bool) {
	switch form := in.Op.Form(); {
	case form == isa.FormValue:
		r = isa.Span(o.Addr, o.Type.Size())
	case form == isa.FormCopy && in.Src0.Buffer != nil && in.Dst.Buffer != nil && 0 < in.Copy.BlockCount && in.Copy.BlockCount <= mostBytes:
		b := in.Bursts()
		stride := b.SrcStride
		if o == &in.Dst {
			stride = b.DstStride
		}
		r = isa.Strided(o.Addr, b.SrcBytes, b.Count, stride)
	}
	inside := o.Buffer.Addr <= r.Addr && r.Addr < o.Buffer.Addr+o.Buffer.Bytes
	return r, inside && 0 < r.Bytes && r.Bytes <= mostBytes/r.Count
}

// beforeStore runs before a store changes GM. It returns the versions that the store makes, if it may be a flag.
func (p *poller) beforeStore(step *check.Step) (made []*version) {
	c, b := p.core, step.Dst.Buffer
	if !c.Values || len(c.Cores) == 1 {
		return nil
	}
	mostBytes := mostFlagBytes
	if p.signalling {
		mostBytes = mostPollBytes
	}
	r, small := smallAccess(step.Instr, &step.Dst, mostBytes)
	if !small || !c.checks.Polls.MayBeFlag(step) {
		for _, a := range step.Writes() {
			c.flags.overwrite(a.Region)
		}
		return nil
	}
	flag := check.Flag{Writer: c.checks, Unwritten: !p.signalling && c.checks.Polls.Unwritten(b, r)}
	cacheline.Each(r, func(number int, bytes uint64) {
		if n := len(made); n > 0 && made[n-1].number == number {
			made[n-1].bytes |= bytes
			return
		}
		v := &version{Flag: flag, number: number, bytes: bytes, atomic: step.Atomic != isa.AtomicNone}
		copy(v.before[:], c.unit.At(b, number*cacheline.Size))
		made = append(made, v)
	})
	return made
}

// afterStore runs once the store has been handed to the timing engine.
func (p *poller) afterStore(step *check.Step, made []*version) {
	c := p.core
	p.stores, p.spinning = p.stores+1, false
	if len(made) == 0 {
		return
	}
	// A store that changes nothing tells a reader nothing.
	made = slices.DeleteFunc(made, func(v *version) bool {
		line := c.unit.At(step.Dst.Buffer, v.number*cacheline.Size)
		n := min(len(line), cacheline.Size)
		return bytes.Equal(line[:n], v.before[:n])
	})
	if len(made) == 0 || step.Op == isa.SetValue && p.extendLast(step, made[0]) {
		return
	}
	var release *hazard.Release
	landed := new(pipeline.Time)
	switch order := c.checks.Hazards(); step.Op {
	case isa.SetValue:
		release = order.Release(nil, isa.S, step.Site)
		p.unflushed = append(p.unflushed[max(0, len(p.unflushed)-hazard.MaxReleases):], made[0])
	case isa.WriteGmByPassDCache:
		release = order.ReleasePosted(step.Site)
	default:
		release = order.Release(nil, step.Pipe, step.Site)
		c.stream.OnArrival(step.Pipe, landed)
	}
	for _, v := range made {
		v.Release, v.landed = release, landed
		c.flags.add(v, hazard.MaxReleases*len(c.Cores))
	}
	if step.Op == isa.WriteGmByPassDCache {
		*landed = c.Now() // last, since the other cores run meanwhile
	}
}

// extendLast adds a scalar store to the core's last one in that line, if the two will reach GM together.
func (p *poller) extendLast(step *check.Step, v *version) bool {
	all := p.core.flags.versions[v.number]
	if len(all) == 0 {
		return false
	}
	last := all[len(all)-1]
	if last.Writer != v.Writer || last.Release.Pipe != isa.S || *last.landed != 0 {
		return false
	}
	last.bytes, last.Unwritten = last.bytes|v.bytes, last.Unwritten || v.Unwritten
	last.Release = p.core.checks.Hazards().Release(last.Release, isa.S, step.Site)
	return true
}

// land gives their time to the scalar stores that a flush writes back: those in an element's line, or with nil all.
func (p *poller) land(element *isa.Operand, atEnd bool) {
	flushed := func(v *version) bool { return element == nil || cacheline.Of(element.Addr) == v.number }
	if !slices.ContainsFunc(p.unflushed, flushed) {
		return
	}
	now := p.core.Now()
	for _, v := range p.unflushed {
		if flushed(v) {
			*v.landed, v.FlushedAtEnd = now, atEnd
		}
	}
	p.unflushed = slices.DeleteFunc(p.unflushed, flushed)
}
