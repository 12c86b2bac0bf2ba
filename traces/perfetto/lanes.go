package perfetto

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/traces/internal/chrome"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// A bar is what a lane shows of a slice.
type bar struct {
	*record.Slice
	category string
	from, to chrome.Nanoseconds
}

// The categories of bars.
const (
	workBar    = "work"
	waitBar    = "wait"
	setBar     = "set"
	latencyBar = "latency"
	issueBar   = "issue"
)

// pipeLanes are the two lanes of a pipe. Bars on them never overlap in part, which Perfetto cannot draw: one that
// would is cut short, and one that marks a moment is a single nanosecond.
type pipeLanes struct {
	held, beside []bar
	latencyEnd   chrome.Nanoseconds
}

func (p *writer) layOut(core []record.Slice) (pipes [isa.NumPipes]pipeLanes) {
	for i := range core {
		s := &core[i]
		lanes, role := &pipes[s.Shape.Pipe], record.RoleOf(s.Shape)
		if s.Shape.Pipe != isa.S || role != record.Working {
			pipes[isa.S].issue(bar{s, issueBar, chrome.NanosecondsOn(p.Chip, s.IssueStart), chrome.NanosecondsOn(p.Chip, s.Issued)})
		}
		from, _ := s.Span()
		start := chrome.NanosecondsOn(p.Chip, from)
		end := chrome.NanosecondsOn(p.Chip, s.End)
		done := chrome.NanosecondsOn(p.Chip, s.Done)
		switch {
		case role == record.Setting:
			lanes.beside = append(lanes.beside, bar{s, setBar, max(done-1, 0), max(done, 1)})
		case role == record.Waiting && start == end:
			lanes.beside = append(lanes.beside, bar{s, waitBar, max(end-1, 0), max(end, 1)})
		case role == record.Waiting:
			lanes.held = append(lanes.held, bar{s, waitBar, start, end})
		case s.Shape.Pipe == isa.S:
			lanes.held = append(lanes.held, bar{s, workBar, start, done}) // it waits for its own loads
		default:
			lanes.held = append(lanes.held, bar{s, workBar, start, end})
			if from := max(end, lanes.latencyEnd); done > from {
				lanes.beside = append(lanes.beside, bar{s, latencyBar, from, done})
				lanes.latencyEnd = done
			}
		}
	}
	return pipes
}

// issue joins calls that follow each other into one bar.
func (l *pipeLanes) issue(b bar) {
	if n := len(l.held); n > 0 && l.held[n-1].category == issueBar && l.held[n-1].to == b.from {
		l.held[n-1].to = b.to
	} else if b.to > b.from {
		l.held = append(l.held, b)
	}
}
