package check

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/findings"
)

// A Log gathers the faults of one launch, one per source line and kind. It counts repeats without building their text again.
type Log struct {
	chip    string
	enabled map[diag.Kind]bool
	index   map[key]*entry
	entries []*entry
	// note, while it is set, ends the related lines of each new finding.
	note *diag.Related
}

type key struct {
	kind     diag.Kind
	severity diag.Severity
	file     string
	line     int
}

type entry struct {
	finding diag.Finding
	cores   map[string]bool
}

// NewLog returns an empty log that keeps the kinds which checks enables.
func NewLog(chip string, checks diag.Checks) *Log {
	l := &Log{chip: chip, enabled: map[diag.Kind]bool{}, index: map[key]*entry{}}
	for _, kind := range diag.Kinds() {
		l.enabled[kind] = checks.Enabled(kind)
	}
	return l
}

// On reports whether any of the kinds is looked for.
func (l *Log) On(kinds ...diag.Kind) bool {
	return slices.ContainsFunc(kinds, func(k diag.Kind) bool { return l.enabled[k] })
}

// Add counts one occurrence of f. Only for the first does it call describe, if not nil, to fill in the text.
func (l *Log) Add(f diag.Finding, describe func(*diag.Finding)) {
	if !l.enabled[f.Kind] {
		return
	}
	k := key{kind: f.Kind, severity: f.Severity, file: f.Message}
	if f.Site != nil {
		k.file, k.line = f.Site.File, f.Site.Line
	}
	e := l.index[k]
	if e == nil {
		e = &entry{finding: f, cores: map[string]bool{}}
		if describe != nil {
			describe(&e.finding)
		}
		if l.note != nil {
			e.finding.Related = append(e.finding.Related, *l.note)
		}
		findings.Complete(&e.finding, l.chip)
		l.index[k] = e
		l.entries = append(l.entries, e)
	} else {
		e.finding.Count++
	}
	if f.Core != "" {
		e.cores[f.Core] = true
		e.finding.Cores = len(e.cores)
	}
}

// All returns the errors and then the warnings, each in the order found.
func (l *Log) All() []diag.Finding {
	all := make([]diag.Finding, len(l.entries))
	for i, e := range l.entries {
		all[i] = e.finding
	}
	slices.SortStableFunc(all, func(a, b diag.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	return all
}
