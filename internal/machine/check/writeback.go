package check

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/cacheline"
	"github.com/aicoresim/aicoresim/isa"
)

// A write-back stores all 64 B of a line, as they were when the core cached it. It undoes every other store to the
// line that is neither over before that, nor begun after the write-back.

// A sharedLine is two cores' scalar stores to one line, in no fixed order.
type sharedLine struct{ first, second *scalarLine }

// A lostStore is some bytes that the write-back of a line may undo.
type lostStore struct {
	line  *scalarLine
	bytes uint64
	by    change
	count int
}

func (l *scalarLines) writeBack(line *scalarLine) {
	line.flushed = line.writer.order.Epoch(isa.S)
	line.quiet = line.flushed == line.since
	own := l.byNumber[line.number].copyOf(line.writer)
	own.dirty = nil
	if own.changed != 0 {
		l.lose(line, own.changed, own.by)
	}
}

func (l *scalarLines) lose(line *scalarLine, bytes uint64, by change) {
	same := func(s lostStore) bool {
		return s.line.at == line.at && s.by == by && s.line.writer.id == line.writer.id
	}
	if i := slices.IndexFunc(l.lost, same); i >= 0 {
		l.lost[i].count++
	} else {
		l.lost = append(l.lost, lostStore{line, bytes, by, 1})
	}
}

// finish runs when the launch is over, since until then a core may add to its stores.
func (l *scalarLines) finish() {
	for _, s := range l.shared {
		// Cores that store to the very same bytes lose nothing else, and the race check judges those.
		if s.first.stored != s.second.stored {
			l.reportSharedLine(s)
		}
	}
	for _, s := range l.lost {
		for i := 0; i < s.count && !l.raced[[2]*diag.Site{s.line.at, s.by.at}]; i++ {
			l.reportLostStore(s)
		}
	}
}

func aboutStore(line *scalarLine) diag.Finding {
	return diag.Finding{Kind: diag.CacheLineShared, Site: line.at, Core: line.writer.name, Pipe: isa.S.String(), Instruction: isa.SetValue.String()}
}

func (l *scalarLines) reportSharedLine(s sharedLine) {
	l.Log.Add(aboutStore(s.second), func(f *diag.Finding) {
		var sharers []isa.Core
		for _, other := range l.shared {
			for _, id := range [...]isa.Core{other.first.writer.id, other.second.writer.id} {
				if other.first.number == s.first.number && !slices.Contains(sharers, id) {
					sharers = append(sharers, id)
				}
			}
		}
		who := fmt.Sprintf("%d cores (%s)", len(sharers), coreList(sharers))
		if l.InRounds() {
			who = "several blocks"
		}
		f.Message = fmt.Sprintf("%s store into the cache line %s; a flush writes back the whole line, so values get lost",
			who, span(s.first.tensor, cacheline.Region(s.first.number)))
		f.Related = []diag.Related{{Message: s.first.writer.name + " stores here", Site: s.first.at}}
		f.Remedy = "give each core 64 B of its own"
		if l.Chip.DataCopyPad {
			f.Remedy += ", or write from UB with DataCopyPad"
		}
	})
}

func (l *scalarLines) reportLostStore(s lostStore) {
	l.Log.Add(aboutStore(s.line), func(f *diag.Finding) {
		line := s.line
		f.Message = fmt.Sprintf("SetValue makes %s write back all of the cache line %s, which may undo what %s on %s stores to %s",
			line.writer.name, span(line.tensor, cacheline.Region(line.number)), s.by.op, s.by.core, span(line.tensor, cacheline.FirstRun(line.number, s.bytes)))
		f.Related = []diag.Related{{Message: fmt.Sprintf("%s stores here", s.by.op), Site: s.by.at}}
		f.Remedy = "give scalar stores lines of 64 B of their own; or order the two, with DataCacheCleanAndInvalid between them"
	})
}
