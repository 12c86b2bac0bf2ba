package correlate

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A column is one that we read. Their order and presence vary by release.
type column int

const (
	colName column = iota
	colType
	colCore
	colBlocks
	colInputShapes
	colInputTypes
	colInputFormats
	colOutputShapes
	colOutputTypes
	colDevice
	colStart
	colDuration // the measurements come last
	colCubeTime
	colCubeCycles
	colVectorTime
	colVectorCycles
	numColumns
)

// headings has each column's names, with that of kernel_details.csv first.
var headings = [numColumns][]string{
	colName:         {"Name", "Op Name"},
	colType:         {"Type", "OP Type"},
	colCore:         {"Accelerator Core", "Task Type"},
	colBlocks:       {"Block Dim", "Block Num"},
	colInputShapes:  {"Input Shapes"},
	colInputTypes:   {"Input Data Types"},
	colInputFormats: {"Input Formats"},
	colOutputShapes: {"Output Shapes"},
	colOutputTypes:  {"Output Data Types"},
	colDevice:       {"Device_id"},
	colStart:        {"Start Time(us)", "Task Start Time(us)"},
	colDuration:     {"Duration(us)", "Task Duration(us)"},
	colCubeTime:     {"aicore_time(us)"},
	colCubeCycles:   {"aic_total_cycles", "total_cycles"},
	colVectorTime:   {"aiv_time(us)"},
	colVectorCycles: {"aiv_total_cycles"},
}

// A record is a row's cells, with full-width characters made plain. One that has no value is empty.
type record struct {
	line  int
	cells [numColumns]string
}

// isLaunch is false for an empty row, a total or a note, and for the header, which comes again where files were joined.
func (r *record) isLaunch() bool {
	return r.cells[colType]+r.cells[colCore]+r.cells[colInputShapes] != "" && !names(r.cells[colDuration], colDuration)
}

// A header is the row that names the columns.
type header struct {
	// line and offset are where it starts.
	line, offset int
	separator    rune
	width        int
	index        map[column]int
}

// readSheet returns the rows below the header.
func readSheet(text []byte) (records []record, separator rune, err error) {
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	h, err := findHeader(text)
	if err != nil {
		return nil, 0, err
	}
	for r := newReader(text[h.offset:], h.separator); ; {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return records, h.separator, nil
		} else if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, 0, fmt.Errorf("line %d: %w", h.line-1+bad.StartLine, bad.Err)
		} else if err != nil {
			return nil, 0, err
		}
		line, _ := r.FieldPos(0)
		rec, err := h.record(h.line-1+line, cells)
		if err != nil {
			return nil, 0, err
		}
		if rec.isLaunch() {
			records = append(records, rec)
		}
	}
}

func newReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.ReuseRecord = true
	r.TrimLeadingSpace = separator != '\t'
	return r
}

// findHeader passes over titles, to the first line that has the heading of the durations.
func findHeader(text []byte) (header, error) {
	h := header{line: 1}
	for line := range bytes.Lines(text) {
		for _, h.separator = range ",;\t|" {
			cells, _ := newReader(line, h.separator).Read() // a title need not be CSV
			if len(cells) > 1 && slices.ContainsFunc(cells, func(cell string) bool { return names(cell, colDuration) }) {
				err := h.locate(cells)
				return h, err
			}
		}
		h.line, h.offset = h.line+1, h.offset+len(line)
	}
	return h, errors.New(`no line has the heading "Duration(us)" or "Task Duration(us)": ` +
		"give a profiler's kernel_details.csv or op_summary_*.csv")
}

func (h *header) locate(cells []string) error {
	h.width, h.index = len(cells), map[column]int{}
	for i, cell := range cells {
		for c := range numColumns {
			if !names(cell, c) {
				continue
			}
			if first, twice := h.index[c]; twice {
				return fmt.Errorf("line %d: columns %d and %d are both %q; remove one", h.line, first+1, i+1, headings[c][0])
			}
			h.index[c] = i
		}
	}
	for _, c := range []column{colType, colInputShapes, colInputTypes} {
		if _, ok := h.index[c]; !ok {
			return fmt.Errorf("line %d has no column %q: profile at level 1 or above, with shapes recorded", h.line,
				headings[c][0])
		}
	}
	return nil
}

// names reports whether a cell is a column's heading, letter case, spaces and punctuation aside.
func names(cell string, c column) bool {
	cell = letters(cell)
	return slices.ContainsFunc(headings[c], func(heading string) bool { return letters(heading) == cell })
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}

func (h *header) record(line int, cells []string) (record, error) {
	rec := record{line: line}
	if len(cells) > h.width && strings.TrimSpace(strings.Join(cells[h.width:], "")) != "" {
		return rec, fmt.Errorf("line %d has %d cells for %d headings: a cell with %q in it needs quotes",
			line, len(cells), h.width, h.separator)
	}
	for c, i := range h.index {
		if i >= len(cells) {
			continue
		}
		switch cell := strings.TrimSpace(norm.NFKC.String(cells[i])); strings.ToUpper(cell) {
		case "N/A", "NA", "#N/A":
		default:
			rec.cells[c] = cell
		}
	}
	return rec, nil
}
