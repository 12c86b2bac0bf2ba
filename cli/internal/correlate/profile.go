package correlate

import (
	"errors"
	"regexp"
	"strings"

	"github.com/aicoresim/aicoresim/tensor"
)

// A Profile is a profiler's table with a row for each launch. Cells are interpreted only as they are needed, so a
// damaged one costs at most its row.
type Profile struct {
	records  []record
	notation notation
}

// Parse reads a kernel_details.csv or an op_summary_*.csv, as the profiler or a spreadsheet saves it.
func Parse(text []byte) (*Profile, error) {
	records, separator, err := readSheet(text)
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, errors.New("there is no row below the headings")
	}
	return &Profile{records, notationOf(records, separator)}, nil
}

// Durations outside these bounds are damage.
const minDurationUs, maxDurationUs = 1e-3, 1e12

func (p *Profile) duration(r *record) (float64, *Skip) {
	cell := r.cells[colDuration]
	us, why := p.notation.read(colDuration, cell)
	switch {
	case cell == "" || why == nil && us == 0:
		return 0, skip(notRecorded, "it has no duration")
	case why == nil && (us < minDurationUs || us > maxDurationUs):
		return 0, skip(unreadable, "%s %q is not a kernel's time", headings[colDuration][0], cell)
	}
	return us, why
}

// figure is a number that we can do without, or 0.
func (p *Profile) figure(r *record, c column) float64 {
	value, _ := p.notation.read(c, r.cells[c])
	return value
}

// The profiler puts quotes around shapes to keep spreadsheets from taking them for numbers. Without those, 4096,128
// may have become 4096128 or 4,096,128; and where the decimal mark is a comma, 4096,5120 may have become 4096,512.
var (
	likeInteger = regexp.MustCompile(`^\d{4,}$|^[\d,]*,0\d\d(,\d{3})*$`)
	likeDecimal = regexp.MustCompile(`^\d+,\d+$`)
)

// shapes reads a cell such as "4096,1024;1024". An empty shape is a scalar, or a tensor that was left out.
func (p *Profile) shapes(r *record, c column) (shapes []tensor.Shape, why *Skip) {
	cell := r.cells[c]
	if cell == "" {
		return nil, nil
	}
	if likeInteger.MatchString(cell) || p.notation.commas && likeDecimal.MatchString(cell) {
		return nil, skip(ambiguous, "%s %q has lost its quotes, and a spreadsheet may have changed it as a number; "+
			"put quotes around it if it is right", headings[c][0], cell)
	}
	for _, item := range items(cell) {
		shape, err := tensor.ParseShape(item)
		if err != nil {
			return nil, skip(unreadable, "%s %q is not a list of shapes of a size that tensors can have", headings[c][0], cell)
		}
		shapes = append(shapes, shape)
	}
	return shapes, nil
}

// items splits a cell that has something for each tensor.
func items(cell string) []string {
	list := strings.Split(strings.Trim(cell, `"“”`), ";")
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	return list
}
