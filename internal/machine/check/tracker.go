package check

import (
	"fmt"
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// A tracker follows one kind of mark through a launch: where its marks come from, and which lie in GM.
//
// Marks pass through GM as through any memory. One in an output is a fault only if it is still there when the launch
// ends, since kernels do store garbage that a later store replaces.
type tracker struct {
	*env
	kind markKind
	on   bool
	// origins are numbered from 1. Origin 0 is memory that nothing has touched yet.
	origins []origin
	numbers map[*diag.Site]shadow.Origin
	// gm has the marks in GM. Those in outputs have origins that also name their store.
	gm     shadow.Sparse
	stores map[storedOrigin]shadow.Origin
	// outputRuns counts the marks that have been stored to outputs.
	outputRuns int
	// reportInOutput is nil for a kind that does no harm there.
	reportInOutput func(e *env, element func() string, o *origin)
}

// A store is an instruction that took a mark to an output.
type store struct {
	at   *diag.Site
	op   isa.Op
	pipe isa.Pipe
	core string
}

type origin struct {
	at *diag.Site
	op isa.Op
	// bytes names the first bytes that got the mark.
	bytes string
	space isa.Space
	// repeatsData is for padding that repeats an element of its row, and so changes no maximum or minimum.
	repeatsData bool
	// atomic is for the bytes that an atomic store found, and pastEnd for those behind a tensor.
	atomic, pastEnd bool
	stored          store
	// earlier is the launch that stored the mark, if that is not this one.
	earlier *env
}

type storedOrigin struct {
	made *diag.Site
	by   store
}

// number returns the origin for marks that an instruction makes.
func (t *tracker) number(in *Step, b *isa.Buffer, r isa.Region) shadow.Origin {
	n, ok := t.numbers[in.Site]
	if !ok {
		if t.numbers == nil {
			t.numbers = map[*diag.Site]shadow.Origin{}
		}
		n = t.add(origin{at: in.Site, op: in.Op, bytes: span(b, r), space: b.Space,
			repeatsData: in.Copy.LeftPad|in.Copy.RightPad == 0, atomic: in.Atomic != isa.AtomicNone && b.Space == isa.GM,
			pastEnd: r.Addr >= b.Addr+b.Bytes})
		t.numbers[in.Site] = n
	}
	return n
}

func (t *tracker) add(o origin) shadow.Origin {
	t.origins = append(t.origins, o)
	return shadow.Origin(min(len(t.origins), math.MaxUint16))
}

// storedBy returns the origin for a mark that a store takes to an output.
func (t *tracker) storedBy(n shadow.Origin, by store) shadow.Origin {
	o := *t.origin(n)
	key := storedOrigin{o.at, by}
	if t.stores[key] == 0 {
		if t.stores == nil {
			t.stores = map[storedOrigin]shadow.Origin{}
		}
		o.stored, o.earlier = by, nil
		t.stores[key] = t.add(o)
	}
	return t.stores[key]
}

func (t *tracker) origin(n shadow.Origin) *origin { return &t.origins[n-1] }

func (t *tracker) markInGM(b *isa.Buffer, r isa.Region, n shadow.Origin, by store) {
	// This bounds the memory that a kernel costs whose whole output is garbage.
	const mostRuns = 1 << 22
	if t.GM.Tensors[b.Index].Role == memory.Workspace {
		t.gm.Set(r, n)
		return
	}
	t.gm.Set(r, t.storedBy(n, by))
	t.outputRuns += r.Count
	if t.outputRuns > mostRuns && t.Residents == nil {
		t.reportOutputs()
	}
}

// reportOutputs reports the marks that lie in the outputs, and removes them.
func (t *tracker) reportOutputs() {
	t.outputRuns = 0
	for _, out := range t.GM.Tensors {
		if out.Role != memory.Output && out.Role != memory.InOut || out.Bytes == 0 || t.gm.Empty() {
			continue
		}
		var last isa.Region
		var lastOrigin shadow.Origin
		t.gm.Runs(out.Addr, out.Addr+out.Bytes, func(addr, bytes int, n shadow.Origin) {
			if t.reportInOutput != nil && (n != lastOrigin || addr != last.End()) {
				t.reportInOutput(t.env, func() string { return elementAt(out, addr) }, t.origin(n))
			}
			last, lastOrigin = isa.Span(addr, bytes), n
		})
		t.gm.Clear(isa.Span(out.Addr, out.Bytes))
	}
}

func elementAt(t *memory.Tensor, addr int) string {
	return fmt.Sprintf("element %d of %q", (addr-t.Addr)/t.Type.Size(), t.Name)
}
