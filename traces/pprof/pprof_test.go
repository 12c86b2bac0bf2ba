package pprof

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
	"github.com/aicoresim/aicoresim/traces/internal/tracetest"
)

func TestProfileAgreesWithTheResult(t *testing.T) {
	p := traces.NewProfiler()
	result := tracetest.Timed(t, "910B3", tracetest.ExpTiles{Blocks: 3, Tiles: 20, Buffers: 2}.Kernel(), p)
	var b bytes.Buffer
	require.NoError(t, Write(&b, p))
	read, err := profile.Parse(&b)
	require.NoError(t, err)

	busy, calls := map[string]int64{}, map[string]int64{}
	for _, s := range read.Sample {
		pipe, leaf := s.Label["pipe"][0], s.Location[0].Line[0].Function.Name
		assert.Equal(t, "pipe "+pipe, s.Location[len(s.Location)-1].Line[0].Function.Name)
		busy[pipe] += s.Value[0]
		calls[pipe+" "+leaf[strings.LastIndex(leaf, "/")+1:]] += s.Value[2]
	}
	assert.EqualValues(t, 3*20, calls["MTE2 ascendc.DataCopy[...]"])
	for _, pipe := range []isa.Pipe{isa.V, isa.MTE2, isa.MTE3} {
		assert.InDelta(t, 3*1800*result.Pipes[sim.PipeKey(pipe)].BusyUs, busy[pipe.String()], 2, pipe)
	}

	var onV float64
	for _, line := range p.Profile().Lines() {
		onV += line.Busy[isa.V].Cycles()
	}
	assert.InDelta(t, busy["V"], onV, 2)
}

func TestPprofTakesNoLaunchAndReportsAFailedWrite(t *testing.T) {
	tracetest.CheckWriter(t, func(w io.Writer) error { return Write(w, traces.NewProfiler()) })
}
