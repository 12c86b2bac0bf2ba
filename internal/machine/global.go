package machine

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/hazard"
	"github.com/aicoresim/aicoresim/internal/shadow"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// Marks pass through GM as through any memory. One in an output is a fault only if it is still there when the launch
// ends, since kernels do store garbage that a later store replaces.

// globalState is what the checks keep of a launch's GM.
type globalState struct {
	// unstored marks the bytes that no store has reached, in the tensors that are followed.
	unstored shadow.Paged
	// followed has an element for each tensor. A run without values follows one only once it is read, since that
	// takes time for every burst.
	followed []bool
	// racedAt has the lines that take part in a race in GM, and raced their pairs, whether or not that is reported.
	racedAt map[*diag.Site]bool
	raced   map[[2]*diag.Site]bool
}

// A store is an instruction that took a mark to an output.
type store struct {
	at   *diag.Site
	op   isa.Op
	pipe isa.Pipe
	core string
}

func (l *Launch) writable(b *isa.Buffer) bool {
	return b != nil && b.Space == isa.GM && l.GM.Tensors[b.Index].Role != memory.Input
}

// startsUnwritten reports whether a GM tensor holds arbitrary bytes when the launch begins.
func (l *Launch) startsUnwritten(b *isa.Buffer) bool {
	role := l.GM.Tensors[b.Index].Role
	return role == memory.Output || role == memory.Workspace
}

// follow brings a tensor's part of unstored up to date, and keeps it so.
func (l *Launch) follow(b *isa.Buffer) {
	if !l.followed[b.Index] {
		l.followed[b.Index] = true
		l.hazards.EachStore(b, l.unstored.Clear)
	}
}

func (l *Launch) noteRace(a, b *diag.Site) {
	l.racedAt[a], l.racedAt[b] = true, true
	l.raced[[2]*diag.Site{a, b}], l.raced[[2]*diag.Site{b, a}] = true, true
}

// at returns the memory of a buffer from an address on. It is empty past the end of a GM tensor.
func (c *Core) at(b *isa.Buffer, addr int) []byte {
	return c.bytes(&isa.Operand{Buffer: b, Addr: addr})
}

// eachBurst visits the memory of an access.
func (c *Core) eachBurst(a *isa.Access, visit func(addr int, bytes []byte)) {
	for i := range a.Count {
		addr := a.Addr + i*a.Stride
		bytes := c.at(a.Buffer, addr)
		visit(addr, bytes[:min(len(bytes), a.Bytes)])
	}
}

// noteStored runs after the marks of a store's sources have reached GM.
func (c *Core) noteStored(in *isa.Instr) {
	b := in.Dst.Buffer
	for _, a := range c.writes() {
		if a.Mode == isa.Atomic && c.uninit.on && c.startsUnwritten(b) && c.unstored.Any(a.Region) {
			eachRun(plane{global: &c.unstored}, a.Region, func(run isa.Region, _ shadow.Origin) {
				c.markIn(&c.uninit, in, run, c.uninit.number(in, b, run))
			})
		}
		if c.followed[b.Index] {
			c.unstored.Clear(a.Region)
		}
	}
}

// markIn sets a mark in the destination of an instruction.
func (c *Core) markIn(t *tracker, in *isa.Instr, r isa.Region, n shadow.Origin) {
	b := in.Dst.Buffer
	if b.Space != isa.GM {
		c.mark(t.plane, b.Space, r, n)
		return
	}
	if c.GM.Tensors[b.Index].Role == memory.Workspace {
		t.gm.Set(r, n)
		return
	}
	t.gm.Set(r, t.storedBy(n, store{in.Site, in.Op, in.Pipe, c.name}))
	if t.outputBytes += r.Bytes * r.Count; t.outputBytes > mostMarkedBytes {
		c.reportOutputs(t)
	}
}

// mostMarkedBytes bounds the memory that a kernel costs whose whole output is garbage.
const mostMarkedBytes = 1 << 30

// reportOutputs reports the marks that lie in the outputs, and removes them.
func (l *Launch) reportOutputs(t *tracker) {
	t.outputBytes = 0
	for _, out := range l.GM.Tensors {
		if out.Role != memory.Output && out.Role != memory.InOut || out.Bytes == 0 || t.gm.Empty() {
			continue
		}
		var last isa.Region
		var lastOrigin shadow.Origin
		t.gm.Runs(out.Addr, out.Addr+out.Bytes, func(addr, bytes int, n shadow.Origin) {
			if n != lastOrigin || addr != last.End() {
				l.reportOutput(t, out, addr, t.origin(n))
			}
			last, lastOrigin = isa.Span(addr, bytes), n
		})
		t.gm.Clear(isa.Span(out.Addr, out.Bytes))
	}
}

func (l *Launch) reportOutput(t *tracker, out *memory.Tensor, addr int, o *origin) {
	element := func() string { return fmt.Sprintf("element %d of %q", (addr-out.Addr)/out.Type.Size(), out.Name) }
	switch by := &o.stored; {
	case t == &l.infinite:
		f := diag.Finding{Kind: diag.NotFinite, Site: o.at, Instruction: o.op.String(), Core: by.core}
		l.Log.Add(f, func(f *diag.Finding) { l.describeInfinite(f, element(), o) })
	case t == &l.padding:
	case o.space == isa.GM && l.racedAt[o.at]:
		// Somebody does write those bytes, and the race is the cause.
	default:
		f := diag.Finding{Kind: diag.UninitEscapes, Site: by.at, Pipe: by.pipe.String(), Instruction: by.op.String(), Core: by.core}
		l.Log.Add(f, func(f *diag.Finding) { l.describeEscape(f, element(), o) })
	}
}

// checkLimits says where a tensor had too many accesses to compare them all.
func (l *Launch) checkLimits() {
	for _, t := range l.GM.Tensors {
		if l.hazards.Forgot(&t.Buffer) && l.Log.On(raceKinds...) {
			l.Log.Add(diag.Finding{Kind: diag.CheckLimit, Remedy: "check a smaller shape, and time this one with --disable check-limit",
				Message: fmt.Sprintf("%q has over %d accesses that follow no pattern, so a race with an early one may have been missed",
					t.Name, hazard.MaxEntries)}, nil)
			l.partlyChecked = append(l.partlyChecked, raceKinds...)
		}
	}
}
