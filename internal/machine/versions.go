package machine

import (
	"bytes"
	"slices"

	"github.com/aicoresim/aicoresim/internal/hazard"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// prepareVersions runs before a store changes GM. It returns the versions that the store makes, if it may be a
// flag: a scalar store, or a small copy of integers or of a constant.
func (c *Core) prepareVersions(in *isa.Instr) (made []*version) {
	b := in.Dst.Buffer
	r, small := smallAccess(in, &in.Dst, mostFlagBytes)
	if !small || in.Op != isa.SetValue && in.Dst.Type.IsFloat() && !c.isFilled(in) {
		for _, a := range c.writes() {
			c.dropVersions(a.Region)
		}
		return nil
	}
	c.flagStores[in.Site] = true
	unwritten := c.uninit.on && c.startsUnwritten(b) && c.unstored.Any(r)
	for number := r.Addr / scalarLineBytes; number*scalarLineBytes < r.End(); number++ {
		v := &version{number: number, bytes: bytesOfLine(number, r.Addr, r.End()), atomic: in.Atomic != isa.AtomicNone, unwritten: unwritten}
		copy(v.before[:], c.at(b, number*scalarLineBytes))
		made = append(made, v)
	}
	return made
}

// dropVersions forgets the small stores that a large one replaces.
func (c *Core) dropVersions(r isa.Region) {
	for i := 0; i < r.Count && r.Addr < c.flagsHi && r.End() > c.flagsLo; i++ {
		lo := r.Addr + i*r.Stride
		for number := max(lo, c.flagsLo) / scalarLineBytes; number*scalarLineBytes < min(lo+r.Bytes, c.flagsHi); number++ {
			for _, v := range c.versions[number] {
				v.bytes &^= bytesOfLine(number, lo, lo+r.Bytes)
			}
		}
	}
}

// publish runs after the store, and after it has been handed to the timing engine.
func (c *Core) publish(in *isa.Instr, made []*version) {
	// A store that changes nothing tells a reader nothing.
	made = slices.DeleteFunc(made, func(v *version) bool {
		line := c.at(in.Dst.Buffer, v.number*scalarLineBytes)
		n := min(len(line), scalarLineBytes)
		return bytes.Equal(line[:n], v.before[:n])
	})
	if len(made) == 0 || in.Op == isa.SetValue && c.extendVersion(in, made[0]) {
		return
	}
	release, landed := c.order.Release(nil, in.Pipe, in.Site), new(pipeline.Time)
	if in.Op == isa.SetValue {
		made[0].line, c.unflushed = c.scalarLines[made[0].number], append(c.unflushed, made[0])
	} else {
		c.stream.OnArrival(in.Pipe, landed)
	}
	for _, v := range made {
		v.release, v.landed = release, landed
		if len(c.published) == 0 {
			c.flagsLo = v.number * scalarLineBytes
		}
		c.flagsLo, c.flagsHi = min(c.flagsLo, v.number*scalarLineBytes), max(c.flagsHi, (v.number+1)*scalarLineBytes)
		c.versions[v.number], c.published = append(c.versions[v.number], v), append(c.published, v)
	}
	c.forgetVersions()
}

// extendVersion adds a scalar store to the core's last one in that line, if the two will reach GM together.
func (c *Core) extendVersion(in *isa.Instr, v *version) bool {
	all := c.versions[v.number]
	if len(all) == 0 {
		return false
	}
	last := all[len(all)-1]
	if last.line == nil || last.line.writer != c || *last.landed != 0 {
		return false
	}
	last.bytes, last.unwritten = last.bytes|v.bytes, last.unwritten || v.unwritten
	last.release = c.order.Release(last.release, isa.S, in.Site)
	return true
}

func (c *Core) forgetVersions() {
	for len(c.published) > hazard.MaxReleases*len(c.Cores) {
		oldest := c.published[0]
		if c.published, c.versions[oldest.number] = c.published[1:], c.versions[oldest.number][1:]; len(c.versions[oldest.number]) == 0 {
			delete(c.versions, oldest.number)
		}
	}
	c.unflushed = c.unflushed[max(0, len(c.unflushed)-hazard.MaxReleases):]
}

// land gives the scalar stores that have been flushed their time.
func (c *Core) land() {
	flushed := func(v *version) bool { return v.line.flushed != 0 }
	if !slices.ContainsFunc(c.unflushed, flushed) {
		return
	}
	now := c.Now()
	for _, v := range c.unflushed {
		if flushed(v) {
			*v.landed = now
		}
	}
	c.unflushed = slices.DeleteFunc(c.unflushed, flushed)
}
