package kernel

import (
	"slices"

	"github.com/aicoresim/aicoresim/cxx/internal/symbols"
	"github.com/aicoresim/aicoresim/cxx/internal/wire"
	"github.com/aicoresim/aicoresim/diag"
)

// Lines finds the source lines of a program's calls.
type Lines struct {
	mailbox *wire.Mailbox
	symbols *symbols.Table
	sites   map[uint32]*diag.Site
	names   map[*diag.Site]string
}

// NewLines is for one run.
func NewLines(mailbox *wire.Mailbox, table *symbols.Table) *Lines {
	return &Lines{mailbox, table, map[uint32]*diag.Site{}, map[*diag.Site]string{}}
}

// A source is the machine's Source for one runner.
type source struct {
	lines  *Lines
	stream *wire.Stream
}

func (s *source) Here() *diag.Site     { return s.lines.Of(s.stream) }
func (s *source) Panicked() *diag.Site { return s.Here() }

// Of is the line of a runner's call in progress.
func (l *Lines) Of(s *wire.Stream) *diag.Site {
	site := l.sites[s.Stack]
	if site == nil {
		site = l.symbols.Site(l.mailbox.Stack(s.Stack))
		l.sites[s.Stack] = site
	}
	return site
}

// argument and assigned find a buffer's name in its line. Every block of every launch asks again.
func (l *Lines) argument(site *diag.Site, call string) string {
	return l.name(site, func() string {
		// A pool of the kernel's own passes the buffer on from the line that names it.
		for _, frame := range site.Stack[max(0, slices.Index(site.Stack, site.Frame)):] {
			if name := l.symbols.Argument(&diag.Site{Frame: frame}, call); name != "" {
				return name
			}
		}
		return ""
	})
}

func (l *Lines) assigned(site *diag.Site) string {
	return l.name(site, func() string { return l.symbols.Assigned(site) })
}

func (l *Lines) name(site *diag.Site, find func() string) string {
	name, known := l.names[site]
	if !known {
		name = find()
		l.names[site] = name
	}
	return name
}
