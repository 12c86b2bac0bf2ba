package tracetest

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A TraceEvent is a trace's record, with the type of ids that its dialect must have.
type TraceEvent[ID int | string] struct {
	Ph, Name, Cat string
	Pid, Tid      ID
	Ts, Dur       float64
	ID            int
	Args          map[string]any
}

// Nanoseconds gives the start and the end of an event.
func (e TraceEvent[ID]) Nanoseconds() (from, to int) {
	from = int(math.Round(e.Ts * 1000))
	return from, from + int(math.Round(e.Dur*1000))
}

// ReadTrace returns what write writes, as text and as events.
func ReadTrace[ID int | string](t *testing.T, write func(io.Writer) error) (string, []TraceEvent[ID]) {
	t.Helper()
	var b bytes.Buffer
	require.NoError(t, write(&b))
	var trace struct{ TraceEvents []TraceEvent[ID] }
	require.NoError(t, json.Unmarshal(b.Bytes(), &trace))
	return b.String(), trace.TraceEvents
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

// CheckWriter checks that a writer succeeds, and that it reports a failed write.
func CheckWriter(t *testing.T, write func(io.Writer) error) {
	t.Helper()
	assert.NoError(t, write(io.Discard))
	assert.ErrorIs(t, write(fullDisk{}), io.ErrShortWrite)
}
