package cli

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A table lines up columns. Unlike text/tabwriter, it sees through colours and aligns each column its own way.
type table struct {
	indent string
	// right lists the columns that are aligned to the right.
	right []int
	rows  [][]string
}

// add appends a row. Its last cell may run on past its column, unless that is aligned to the right.
func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (t *table) heading(p palette, cells ...string) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = p.dim(cell)
	}
	t.add(row...)
}

func (t *table) write(w io.Writer) {
	widths := map[int]int{}
	for _, row := range t.rows {
		for i, cell := range row {
			if i < len(row)-1 || slices.Contains(t.right, i) {
				widths[i] = max(widths[i], width(cell))
			}
		}
	}
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			padding := strings.Repeat(" ", max(widths[i]-width(cell), 0))
			if cells[i] = cell + padding; slices.Contains(t.right, i) {
				cells[i] = padding + cell
			}
		}
		fmt.Fprintln(w, strings.TrimRight(t.indent+strings.Join(cells, "  "), " "))
	}
}

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

func width(text string) int { return utf8.RuneCountInString(colourCode.ReplaceAllString(text, "")) }

// wrap joins items into lines of about that many columns. A line that goes on keeps its separator.
func wrap(items []string, separator string, columns int) (lines []string) {
	for _, item := range items {
		last := len(lines) - 1
		switch {
		case last < 0:
			lines = []string{item}
		case width(lines[last]+separator+item) <= columns:
			lines[last] += separator + item
		default:
			lines[last] += strings.TrimSpace(separator)
			lines = append(lines, item)
		}
	}
	return lines
}
