package traces

import (
	"bufio"
	"encoding/json"
	"io"

	"github.com/aicoresim/aicoresim/pipeline"
)

// A traceEvent is a record of Chrome's trace format, of which Perfetto and MindStudio Insight each read a dialect.
type traceEvent struct {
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
	Args       args     `json:"args,omitempty"`
}

type args map[string]any

// Both viewers keep whole nanoseconds. Rounding here, and always down, keeps neighbours from overlapping there.
type nanoseconds int64

func (r *Recorder) nanoseconds(t pipeline.Time) nanoseconds {
	return nanoseconds(t * 1000 / (pipeline.Cycle * pipeline.Time(r.chip.FreqMHz)))
}

func (t nanoseconds) us() *float64 { return new(float64(t) / 1000) }

// A traceFile streams events, one a line, and remembers the first error.
type traceFile struct {
	w         *bufio.Writer
	separator string
	lastID    int
	err       error
}

// newTraceFile starts a file with the fields of a struct, which come before the events.
func newTraceFile(w io.Writer, header any) *traceFile {
	f := &traceFile{w: bufio.NewWriter(w), separator: "\n"}
	fields, err := json.Marshal(header)
	if f.err = err; err == nil {
		f.write(string(fields[:len(fields)-1]), []byte(`,"traceEvents":[`))
	}
	return f
}

func (f *traceFile) add(e traceEvent) {
	if f.err != nil {
		return
	}
	var text []byte
	if text, f.err = json.Marshal(e); f.err == nil {
		f.write(f.separator, text)
		f.separator = ",\n"
	}
}

func (f *traceFile) write(prefix string, text []byte) {
	_, _ = f.w.WriteString(prefix) // a bufio.Writer repeats its error
	_, f.err = f.w.Write(text)
}

func (f *traceFile) newID() int {
	f.lastID++
	return f.lastID
}

func (f *traceFile) close() error {
	if f.err != nil {
		return f.err
	}
	f.write("\n", []byte("]}\n"))
	return f.w.Flush()
}
