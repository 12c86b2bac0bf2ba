package correlate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A step is a launch of a millisecond on float16 tensors.
type step struct{ kind, inputs, outputs, device string }

func timeline(steps ...step) (lines []string) {
	types := func(shapes string) string { return strings.Repeat("FLOAT16;", strings.Count(shapes, ";")) + "FLOAT16" }
	for i, s := range steps {
		lines = append(lines, fmt.Sprintf(`%s|%d|1000|"""%s"""|%s|"""%s"""|%s|%s`,
			s.kind, 1000*(i+1), s.inputs, types(s.inputs), s.outputs, types(s.outputs), s.device))
	}
	return lines
}

func TestAnInputThatHasLeftL2MakesALaunchCold(t *testing.T) {
	o := defaults()
	var err error
	o.Chip, err = o.Chip.With(map[string]string{"l2_bytes": "1MB"})
	require.NoError(t, err)
	const start = "Start Time(us)"
	stateOfAdd := func(start string, lines []string) L2 {
		head := "Type|" + start + "|Duration(us)|Input Shapes|Input Data Types|Output Shapes|Output Data Types|Device_id\n"
		r := compare(t, head+strings.Join(lines, "\n"), o)
		require.Len(t, r.Rows, 1)
		return r.Rows[0].L2
	}
	var (
		skipped = step{kind: "Embed", inputs: "64", outputs: "64,1,1024"} // 128 KB
		little  = step{kind: "Up", inputs: "8", outputs: "256,1024"}
		much    = step{kind: "Up", inputs: "8", outputs: "512,1024"}
		weights = step{kind: "Up", inputs: "512,1024", outputs: "8"}
		down    = step{kind: "Down", inputs: "8", outputs: "64,1024"}
		view    = step{kind: "Down", inputs: "8", outputs: "64,8,128"}
		add     = step{kind: "Add", inputs: "64,1024;64,1024", outputs: "64,1024"}
	)
	elsewhere := much
	elsewhere.device = "1"
	for name, c := range map[string]struct {
		steps []step
		want  L2
	}{
		"pushed out by outputs":   {[]step{skipped, much, down, add}, Cold},
		"pushed out by weights":   {[]step{skipped, weights, down, add}, Cold},
		"still there":             {[]step{skipped, little, down, add}, Warm},
		"read again in between":   {[]step{skipped, little, {kind: "Norm", inputs: "64,1024", outputs: "8"}, little, down, add}, Warm},
		"of no known launch":      {[]step{much, down, add}, Warm},
		"a view of a new output":  {[]step{skipped, much, view, down, add}, Warm},
		"another device's":        {[]step{skipped, elsewhere, down, add}, Warm},
		"too large for any state": {[]step{much, much, much, {kind: "Add", inputs: "512,1024;512,1024", outputs: "512,1024"}}, Warm},
	} {
		lines := timeline(c.steps...)
		assert.Equal(t, c.want, stateOfAdd(start, lines), name)
		assert.Equal(t, Warm, stateOfAdd("Other", lines), "%s, in no known order", name)
		slices.Reverse(lines)
		assert.Equal(t, c.want, stateOfAdd(start, lines), "%s, sorted otherwise", name)
	}
	o.L2 = Warm
	assert.Equal(t, Warm, stateOfAdd(start, timeline(skipped, much, down, add)))
}
