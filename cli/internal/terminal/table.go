package terminal

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Table lines up columns. Unlike text/tabwriter, it sees through colours and aligns each column its own way.
type Table struct {
	// Indent begins each line.
	Indent string
	// Right lists the columns that are aligned to the right.
	Right []int
	Rows  [][]string
}

// Add appends a row. Its last cell may run on past its column, unless that is aligned to the right.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Heading appends a row of column names.
func (t *Table) Heading(p Palette, cells ...string) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = p.Dim(cell)
	}
	t.Add(row...)
}

// Write prints the rows.
func (t *Table) Write(w io.Writer) {
	widths := map[int]int{}
	for _, row := range t.Rows {
		for i, cell := range row {
			if i < len(row)-1 || slices.Contains(t.Right, i) {
				widths[i] = max(widths[i], Width(cell))
			}
		}
	}
	for _, row := range t.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			padding := strings.Repeat(" ", max(widths[i]-Width(cell), 0))
			cells[i] = cell + padding
			if slices.Contains(t.Right, i) {
				cells[i] = padding + cell
			}
		}
		fmt.Fprintln(w, strings.TrimRight(t.Indent+strings.Join(cells, "  "), " "))
	}
}

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Width is the number of columns that a text takes on the screen.
func Width(text string) int { return utf8.RuneCountInString(colourCode.ReplaceAllString(text, "")) }

// Wrap joins items into lines of about that many columns. A line that goes on keeps its separator.
func Wrap(items []string, separator string, columns int) (lines []string) {
	for _, item := range items {
		last := len(lines) - 1
		switch {
		case last < 0:
			lines = []string{item}
		case Width(lines[last]+separator+item) <= columns:
			lines[last] += separator + item
		default:
			lines[last] += strings.TrimSpace(separator)
			lines = append(lines, item)
		}
	}
	return lines
}
