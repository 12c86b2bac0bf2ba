// Package chrome streams Chrome's trace format: one JSON object, with some fields and then an array of events.
package chrome

import (
	"bufio"
	"encoding/json"
	"io"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A Event is a record of Chrome's trace format, of which Perfetto and MindStudio Insight each read a dialect.
type Event struct {
	Phase    string `json:"ph"`
	Name     string `json:"name"`
	Category string `json:"cat,omitempty"`
	// Process and Thread are numbers for Perfetto, and text for Insight.
	Process    any      `json:"pid"`
	Thread     any      `json:"tid,omitempty"`
	TimeUs     *float64 `json:"ts,omitempty"`
	DurationUs *float64 `json:"dur,omitempty"`
	ID         int      `json:"id,omitempty"`
	Binding    string   `json:"bp,omitempty"`
	Colour     string   `json:"cname,omitempty"`
	Args       Args     `json:"args,omitempty"`
}

// Args are what a viewer shows of the event that is selected.
type Args map[string]any

// Nanoseconds are what both viewers keep. Rounding here, and always down, keeps neighbours from overlapping there.
type Nanoseconds int64

// NanosecondsOn converts a time on a chip's clock.
func NanosecondsOn(c *chip.Chip, t pipeline.Time) Nanoseconds {
	return Nanoseconds(t * 1000 / (pipeline.Cycle * pipeline.Time(c.FreqMHz)))
}

// Us gives a time or a duration as an event has it.
func (t Nanoseconds) Us() *float64 { return new(float64(t) / 1000) }

// A File streams events, one a line, and remembers the first error.
type File struct {
	out       *bufio.Writer
	separator string
	lastID    int
	err       error
}

// NewFile starts a file with the fields of a struct, which come before the events.
func NewFile(w io.Writer, header any) *File {
	f := &File{out: bufio.NewWriter(w), separator: "\n"}
	fields, err := json.Marshal(header)
	f.err = err
	if err == nil {
		f.write(string(fields[:len(fields)-1]), []byte(`,"traceEvents":[`))
	}
	return f
}

// Add writes an event.
func (f *File) Add(e Event) {
	if f.err != nil {
		return
	}
	text, err := json.Marshal(e)
	f.err = err
	if err == nil {
		f.write(f.separator, text)
		f.separator = ",\n"
	}
}

func (f *File) write(prefix string, text []byte) {
	_, _ = f.out.WriteString(prefix) // a bufio.Writer repeats its error
	_, f.err = f.out.Write(text)
}

// NewID returns a number that ties the two ends of an arrow or a slice together.
func (f *File) NewID() int {
	f.lastID++
	return f.lastID
}

// Close ends the file, and returns the first error of all.
func (f *File) Close() error {
	if f.err != nil {
		return f.err
	}
	f.write("\n", []byte("]}\n"))
	return f.out.Flush()
}
