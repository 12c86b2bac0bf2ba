package perfetto

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/traces"
	"github.com/aicoresim/aicoresim/traces/internal/tracetest"
)

func TestPerfettoSlicesNestAndArrowsJoinSetsToWaits(t *testing.T) {
	for _, k := range tracetest.KernelsOfEachKind() {
		t.Run(k.Name, func(t *testing.T) {
			var executed tracetest.Events
			r, err := traces.NewRecorder(traces.RecordOptions{})
			require.NoError(t, err)
			result := tracetest.Timed(t, k.Chip, k.Kernel, r, &executed)
			_, events := tracetest.ReadTrace[int](t, func(w io.Writer) error { return Write(w, r) })

			open := map[int][]int{} // the ends of each lane's enclosing slices
			ends := map[string]map[int]int{"s": {}, "f": {}}
			var bar tracetest.TraceEvent[int]
			instructions := 0
			for _, e := range events {
				from, to := e.Nanoseconds()
				switch e.Ph {
				case "X":
					stack := open[e.Tid]
					for len(stack) > 0 && stack[len(stack)-1] <= from {
						stack = stack[:len(stack)-1]
					}
					require.True(t, len(stack) == 0 || to <= stack[len(stack)-1], "%+v overlaps its neighbour", e)
					require.LessOrEqual(t, float64(to)/1000, result.DurationUs)
					if open[e.Tid], bar = append(stack, to), e; e.Cat != "issue" && e.Cat != "latency" {
						require.Regexp(t, `^kernels.go:\d+$|^$`, e.Args["at"])
						instructions++
					}
				case "s", "f":
					barFrom, barTo := bar.Nanoseconds()
					require.True(t, e.Tid == bar.Tid && barFrom <= from && from < barTo)
					require.Equal(t, map[string]string{"s": "set", "f": "wait"}[e.Ph], bar.Cat)
					ends[e.Ph][e.ID] = from
				}
			}
			assert.Equal(t, len(executed), instructions)
			assert.Len(t, ends["s"], tracetest.CountWaits(executed))
			for id, from := range ends["s"] {
				require.GreaterOrEqual(t, ends["f"][id], from)
			}
		})
	}
}

func TestPerfettoTakesNoLaunchAndReportsAFailedWrite(t *testing.T) {
	r, err := traces.NewRecorder(traces.RecordOptions{})
	require.NoError(t, err)
	tracetest.CheckWriter(t, func(w io.Writer) error { return Write(w, r) })
}
