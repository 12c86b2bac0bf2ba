package hazard

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// Unwritten calls gap for each run of a writable GM tensor that no core wrote, in order. It returns a line that wrote
// some of the tensor, if any did.
func (l *Launch) Unwritten(tensor *isa.Buffer, gap func(isa.Region)) (writer Party) {
	t := l.tensors[tensor.Index]
	bursts := append(make(byAddr, 0, len(t.retired)+t.kept+t.fresh), t.retired...)
	for _, log := range t.logs {
		for i := range log.entries {
			if log.mode != isa.Read {
				bursts, writer = append(bursts, log.entries[i].Region), log.party(&log.entries[i])
			}
		}
	}
	bursts = joinAll(bursts) // in order, and so a heap
	covered, end := tensor.Addr, tensor.Addr+tensor.Bytes
	for len(bursts) > 0 && covered < end {
		r := &bursts[0]
		if r.Addr > covered {
			gap(isa.Span(covered, min(r.Addr, end)-covered))
		}
		covered = max(covered, r.Addr+r.Bytes)
		if r.Addr, r.Count = r.Addr+r.Stride, r.Count-1; r.Count == 0 {
			*r, bursts = bursts[len(bursts)-1], bursts[:len(bursts)-1]
		}
		if len(bursts) > 0 {
			heap.Fix(&bursts, 0)
		}
	}
	if covered < end {
		gap(isa.Span(covered, end-covered))
	}
	return writer
}

// EachStore visits what has been written of a writable GM tensor so far.
func (l *Launch) EachStore(tensor *isa.Buffer, visit func(isa.Region)) {
	t := l.tensors[tensor.Index]
	for _, r := range t.retired {
		visit(r)
	}
	for _, log := range t.logs {
		for i := 0; log.mode != isa.Read && i < len(log.entries); i++ {
			visit(log.entries[i].Region)
		}
	}
}

// Stored reports whether any core has stored to a writable GM tensor.
func (l *Launch) Stored(tensor *isa.Buffer) bool {
	return slices.ContainsFunc(l.tensors[tensor.Index].logs, func(log *log) bool {
		return log.mode != isa.Read && len(log.entries) > 0
	})
}

// Accessed returns the bytes of a writable GM tensor that were accessed in one mode, but for those that it forgot, and
// a line that did so.
func (l *Launch) Accessed(tensor *isa.Buffer, mode isa.AccessMode) (regions []isa.Region, at *diag.Site) {
	for _, log := range l.tensors[tensor.Index].logs {
		for i := 0; log.mode == mode && i < len(log.entries); i++ {
			regions = append(regions, log.entries[i].Region)
		}
		if at == nil && len(regions) > 0 {
			at = log.party(&log.entries[0]).Site
		}
	}
	return joinAll(regions), at
}

// Rewritten returns some bytes of a writable GM tensor that plain stores wrote twice, if it knows of any.
func (l *Launch) Rewritten(tensor *isa.Buffer) (isa.Region, bool) {
	var stores []isa.Region
	for _, log := range l.tensors[tensor.Index].logs {
		if log.mode != isa.Write {
			continue
		}
		if log.repeated.Count > 0 {
			return log.repeated, true
		}
		for i := range log.entries {
			stores = append(stores, log.entries[i].Region)
		}
	}
	slices.SortFunc(stores, func(a, b isa.Region) int { return cmp.Compare(a.Addr, b.Addr) })
	for i := 1; i < len(stores); i++ {
		if shared, ok := stores[i-1].Overlap(stores[i]); ok {
			return shared, true
		}
	}
	return isa.Region{}, false
}

// byAddr is a heap that only shrinks, and not through Pop.
type byAddr []isa.Region

func (h *byAddr) Len() int           { return len(*h) }
func (h *byAddr) Less(i, j int) bool { return (*h)[i].Addr < (*h)[j].Addr }
func (h *byAddr) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *byAddr) Push(any)           {}
func (h *byAddr) Pop() any           { return nil }
