package diag

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
)

// Render gives the finding as a compiler would print it, quoting the source where the file is at hand.
func (f *Finding) Render() string { return f.RenderFrom(os.ReadFile) }

// RenderFrom is [Finding.Render] with another way to get at source files.
func (f *Finding) RenderFrom(readFile func(name string) ([]byte, error)) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s[%s]: %s\n", f.Severity, f.Kind, f.Message)
	if where := f.where(); f.At != "" || where != "" {
		fmt.Fprintf(&b, "  --> %s\n%s", strings.TrimSpace(f.At+"  "+where), quote(f.Site, readFile))
	}
	if callers := f.Site.callers(); callers != "" {
		fmt.Fprintf(&b, "  called from %s\n", callers)
	}
	for _, r := range f.Related {
		if r.At == "" {
			fmt.Fprintf(&b, "  note: %s\n", r.Message)
		} else {
			fmt.Fprintf(&b, "  note: %s: %s\n%s", r.At, r.Message, quote(r.Site, readFile))
		}
	}
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, buf := range f.Buffers {
		fmt.Fprintf(table, "\t\t%s\t%s\t%d x %d B\tat %d\t  %s\n",
			buf.Name, buf.Position, buf.Count, buf.Bytes, buf.OffsetBytes, buf.At)
	}
	_ = table.Flush() // a Builder cannot fail
	if f.Remedy != "" {
		fmt.Fprintf(&b, "  fix: %s\n", f.Remedy)
	}
	return b.String()
}

func (f *Finding) where() string {
	var parts []string
	for _, part := range []string{f.Chip, f.Core, f.Pipe, f.Instruction} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	switch {
	case f.Cores > 1:
		parts = append(parts, fmt.Sprintf("%d times on %d cores", f.Count, f.Cores))
	case f.Count > 1:
		parts = append(parts, fmt.Sprintf("%d times", f.Count))
	}
	if len(parts) == 0 {
		return ""
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// callers lists the lines that lead to the site, innermost first, since a helper's line alone may not say which use it is.
func (s *Site) callers() string {
	if s == nil {
		return ""
	}
	var lines []string
	for _, frame := range s.Stack[slices.Index(s.Stack, s.Frame)+1:] {
		lines = append(lines, (&Site{Frame: frame}).String())
	}
	return strings.Join(lines, ", ")
}

func quote(s *Site, readFile func(string) ([]byte, error)) string {
	if s == nil {
		return ""
	}
	source, err := readFile(s.File)
	lines := strings.Split(string(source), "\n")
	if err != nil || s.Line < 1 || s.Line > len(lines) {
		return ""
	}
	return fmt.Sprintf("  %5d | %s\n", s.Line, strings.TrimSpace(lines[s.Line-1]))
}
