package check

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// scratch finds bytes at the top of UB that both the kernel and a library call use. To reserve them does no harm, and
// shipping kernels take all of UB as one buffer.
type scratch struct {
	*scope
	// written are the parts that calls have written unasked.
	written []scratchWrite
	// used has one entry for each buffer in which an instruction has reached that high.
	used []scratchUse
}

type scratchWrite struct {
	isa.Region
	call string
	at   *diag.Site
}

type scratchUse struct {
	buffer   *isa.Buffer
	from, to int
	at       *diag.Site
}

// Scratch says that a library call is about to write a part of UB that it has not reserved.
func (c *Core) Scratch(part isa.Region, call string, at *diag.Site) {
	s, w := &c.bounds.scratch, scratchWrite{part, call, at}
	if !slices.Contains(s.written, w) {
		s.written = append(s.written, w)
		s.judge()
	}
}

// use follows an access that ends above the start of the library's scratch.
func (s *scratch) use(a *isa.Access, at *diag.Site) {
	i := slices.IndexFunc(s.used, func(u scratchUse) bool { return u.buffer.Site == a.Buffer.Site && u.buffer.Addr == a.Buffer.Addr })
	if i < 0 {
		i, s.used = len(s.used), append(s.used, scratchUse{a.Buffer, a.Addr, a.Addr, at})
	}
	if u := &s.used[i]; a.Addr < u.from || a.End() > u.to {
		u.from, u.to = min(u.from, a.Addr), max(u.to, a.End())
		s.judge()
	}
}

func (s *scratch) judge() {
	for _, w := range s.written {
		for _, u := range s.used {
			shared, clobbered := w.Overlap(isa.Span(u.from, u.to-u.from))
			// A library's own views of UB are not among the kernel's buffers.
			if clobbered && slices.ContainsFunc(s.unit.Local[isa.UB].Buffers(), func(b diag.Buffer) bool { return b.Site == u.buffer.Site }) {
				s.report(w, u, shared.Bytes)
			}
		}
	}
}

func (s *scratch) report(w scratchWrite, u scratchUse, bytes int) {
	s.Report(diag.Finding{Kind: diag.ScratchClobber, Site: w.at, Instruction: w.call}, func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s writes to the library's scratch, UB[%d,%d), and the kernel uses %d B of %q there",
			w.call, w.Addr, w.End(), bytes, u.buffer.Name)
		f.Related = []diag.Related{{Message: "reserved here", Site: u.buffer.Site}, {Message: "used here", Site: u.at}}
		f.Remedy = fmt.Sprintf("keep the kernel's buffers below byte %d", w.Addr)
	})
}
