package check

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Resident is what the checks remember of one of a program's allocations, from launch to launch. Its addresses count
// from the allocation's start.
//
// A program declares no outputs. So what is a fault in an output is one here when the host copies those bytes back, and
// it then goes to the log of the launch that is to blame.
type Resident struct {
	// Passed is set by the program, for a launch with a parameter that points into the allocation.
	Passed bool
	// Uses are those of the last launch, if some check of order is on.
	Uses []Use

	unwritten, uninit, infinite runs
	// dtype is the type that the last store knew it by.
	dtype  tensor.DType
	writer writer
}

// A Use is the bytes that a launch accessed in one mode, and a line that did so.
type Use struct {
	Mode    isa.AccessMode
	Regions []isa.Region
	At      *diag.Site
}

// A writer is the launch to blame for gaps: the last that stored to a resident, or else the last that was passed it.
type writer struct {
	launch    *env
	at        *diag.Site
	rewritten string
}

// NewResident returns the past of fresh memory.
func NewResident(bytes int) *Resident { return &Resident{unwritten: runs{{hi: bytes}}} }

// Overwrite says that the host has written some bytes.
func (r *Resident) Overwrite(addr, bytes int) { r.CopyFrom(addr, &Resident{}, 0, bytes) }

// CopyFrom says that the host has copied some bytes within the device. Their marks go with them.
func (r *Resident) CopyFrom(addr int, src *Resident, srcAddr, bytes int) {
	move := func(to *runs, from runs) {
		to.replace(addr, addr+bytes, from.appendWithin(nil, srcAddr, srcAddr+bytes, addr-srcAddr))
	}
	move(&r.unwritten, src.unwritten)
	move(&r.uninit, src.uninit)
	move(&r.infinite, src.infinite)
	if r.writer.at == nil && src.writer.launch != nil {
		r.writer = src.writer
	}
	if r.dtype == 0 {
		r.dtype = src.dtype
	}
}

// CopyBack judges bytes that the host takes as a result. What no launch is to blame for goes to the host's log.
func (r *Resident) CopyBack(name string, region isa.Region, by diag.Related, host *Log) {
	var unwritten, uninit, infinite runs
	for i := range region.Count {
		lo := region.Addr + i*region.Stride
		unwritten = r.unwritten.appendWithin(unwritten, lo, lo+region.Bytes, 0)
		uninit = r.uninit.appendWithin(uninit, lo, lo+region.Bytes, 0)
		infinite = r.infinite.appendWithin(infinite, lo, lo+region.Bytes, 0)
	}
	t := &memory.Tensor{Buffer: isa.Buffer{Name: name}, Type: r.dtype}
	reportRuns(t, uninit, &by, reportUninitOutput)
	reportRuns(t, infinite, &by, reportInfiniteOutput)

	var found gaps
	for _, gap := range unwritten {
		found.add(isa.Span(gap.lo, gap.hi-gap.lo))
	}
	switch w := r.writer; {
	case found.count == 0:
	case w.launch == nil:
		host.Add(diag.Finding{Kind: diag.OutputUnwritten, Site: by.Site,
			Message: fmt.Sprintf("%s is copied to the host, but no launch, copy or memset wrote it", span(&t.Buffer, found.first)),
			Remedy:  "check that this is the pointer which the kernel got, and that the launch comes first"}, nil)
	default:
		f := found.finding(t, w.at, w.rewritten)
		f.Remedy += "; or copy back only what the kernel writes"
		f.Related = []diag.Related{by}
		w.launch.Log.Add(f, nil)
	}
}

func reportRuns(t *memory.Tensor, marked runs, by *diag.Related, report func(*env, func() string, *origin)) {
	for _, r := range marked {
		launch := r.origin.earlier
		launch.Log.note = by
		report(launch, func() string { return elementAt(t, r.lo) }, r.origin)
		launch.Log.note = nil
	}
}

// loadResidents puts the marks that earlier launches left into GM.
func (l *Launch) loadResidents() {
	for i, r := range l.Residents {
		t := l.GM.Tensors[i]
		l.marks.uninit.load(t, r.uninit)
		l.marks.infinite.load(t, r.infinite)
		l.followed[i] = l.followed[i] && len(r.unwritten) > 0
		if !l.followed[i] {
			continue
		}
		written := 0
		for _, gap := range r.unwritten {
			l.unstored.Clear(isa.Span(t.Addr+written, gap.lo-written))
			written = gap.hi
		}
		l.unstored.Clear(isa.Span(t.Addr+written, t.Bytes-written))
	}
}

func (t *tracker) load(into *memory.Tensor, marked runs) {
	numbers := map[*origin]shadow.Origin{}
	for _, r := range marked {
		if numbers[r.origin] == 0 {
			numbers[r.origin] = t.add(*r.origin)
		}
		t.gm.Set(isa.Span(into.Addr+r.lo, r.hi-r.lo), numbers[r.origin])
	}
}

// saveResidents takes what the launch has left in GM.
func (l *Launch) saveResidents() {
	if l.Residents == nil {
		return
	}
	// It has only what findings are worded from, so that the launch's logs and its memory can go.
	past := &env{Setup: Setup{Chip: l.Chip, Log: l.Log, Residents: []*Resident{}}, racedAt: l.racedAt, counterSlip: l.counterSlip}
	for i, r := range l.Residents {
		t := l.GM.Tensors[i]
		r.Uses = l.usesOf(t)
		stored := slices.ContainsFunc(r.Uses, func(u Use) bool { return u.Mode != isa.Read })
		if stored {
			r.dtype = t.Type
			r.uninit, r.infinite = l.marks.uninit.save(t, past), l.marks.infinite.save(t, past)
		} else if r.Passed && r.writer.at == nil {
			r.dtype, r.writer = t.Type, writer{launch: past}
		}
		if stored && len(r.unwritten) > 0 {
			var left runs
			by := l.hazards.Unwritten(&t.Buffer, func(gap isa.Region) {
				left = r.unwritten.appendWithin(left, gap.Addr-t.Addr, gap.End()-t.Addr, 0)
			})
			if r.unwritten = left; len(left) > 0 {
				r.writer = writer{past, by.Site, l.rewritten(t)}
			}
		}
	}
}

func (l *Launch) usesOf(t *memory.Tensor) (uses []Use) {
	for mode := isa.Read; mode <= isa.Atomic && l.logsAccesses; mode++ {
		regions, at := l.hazards.Accessed(&t.Buffer, mode)
		for i := range regions {
			regions[i].Addr -= t.Addr
		}
		if len(regions) > 0 {
			uses = append(uses, Use{mode, regions, at})
		}
	}
	return uses
}

func (t *tracker) save(from *memory.Tensor, launch *env) (marked runs) {
	if t.gm.Empty() {
		return nil
	}
	origins := map[shadow.Origin]*origin{}
	t.gm.Runs(from.Addr, from.Addr+from.Bytes, func(addr, bytes int, n shadow.Origin) {
		if origins[n] == nil {
			origins[n] = new(*t.origin(n))
			if origins[n].earlier == nil {
				origins[n].earlier = launch
			}
		}
		marked = marked.append(run{addr - from.Addr, addr - from.Addr + bytes, origins[n]})
	})
	return marked
}
