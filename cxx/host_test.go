package cxx_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/tooltest"
	"github.com/aicoresim/aicoresim/sim"
)

// A hostRun is one case of a program under testdata/host.
type hostRun struct {
	*cxx.Outcome
	dir, printed string
}

func buildHostProgram(t *testing.T, file string) func(t *testing.T, name string) hostRun {
	t.Helper()
	tooltest.NeedCompiler(t)
	c, err := chip.Lookup("Ascend910B4")
	require.NoError(t, err)
	program, err := cxx.Build(t.Context(), cxx.Source{Paths: []string{filepath.Join("testdata", "host", file)}}, c)
	require.NoError(t, err)
	return func(t *testing.T, name string) hostRun {
		t.Helper()
		device, err := sim.NewDevice(c)
		require.NoError(t, err)
		var printed strings.Builder
		dir := t.TempDir()
		outcome, err := program.Run(t.Context(), device, cxx.Options{Args: []string{name}, Dir: dir, Stdout: &printed, Stderr: &printed})
		require.NoError(t, err)
		return hostRun{outcome, dir, printed.String()}
	}
}

func TestHostRuntime(t *testing.T) {
	run := buildHostProgram(t, "runtime.asc")
	launches := func(want int) func(*testing.T, hostRun) {
		return func(t *testing.T, r hostRun) { assert.Len(t, r.Launches, want) }
	}
	for name, check := range map[string]func(*testing.T, hostRun){
		"device":    func(t *testing.T, r hostRun) { assert.Equal(t, "Ascend910B4 20 40 1000\n", r.printed) },
		"copies":    launches(0),
		"threads":   launches(10),
		"cpu-debug": launches(2),
		"timing": func(t *testing.T, r hostRun) {
			require.Len(t, r.Launches, 701)
			cold, warm := r.Launches[0].DurationUs, r.Launches[1].DurationUs
			elapsedUs, err := strconv.ParseFloat(r.printed, 64)
			require.NoError(t, err)
			assert.Less(t, warm, cold)
			assert.InEpsilon(t, 700*warm, elapsedUs, 1e-6)
			assert.InEpsilon(t, cold+700*warm, r.DurationUs, 1e-6)
		},
		"graph": func(t *testing.T, r hostRun) {
			assert.Len(t, r.Launches, 2)
			text, err := os.ReadFile(filepath.Join(r.dir, "graph.json"))
			require.NoError(t, err)
			var tasks []struct{ Task string }
			require.NoError(t, json.Unmarshal(text, &tasks))
			require.Len(t, tasks, 7)
			assert.Equal(t, "launch", tasks[3].Task)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(t, name)
			require.NoError(t, r.Err(), r.printed)
			check(t, r)
		})
	}
}

// hostMarks gives the mark, "// <- NAME", of each line of the faulty program that has one.
func hostMarks(t *testing.T) map[string]string {
	t.Helper()
	marks := map[string]string{}
	for _, file := range []string{"faults.asc", "scale.h"} {
		source, err := os.ReadFile(filepath.Join("testdata", "host", file))
		require.NoError(t, err)
		for i, line := range strings.Split(string(source), "\n") {
			if _, mark, ok := strings.Cut(line, "// <- "); ok {
				marks[file+":"+strconv.Itoa(i+1)] = mark
			}
		}
	}
	return marks
}

func TestHostFaults(t *testing.T) {
	run, marks := buildHostProgram(t, "faults.asc"), hostMarks(t)
	assert.NoError(t, run(t, "none").Err())

	for _, want := range []struct {
		name    string
		kind    diag.Kind
		message string
		// at is the mark of the finding's line, if that is not its name. related are among those of its other lines.
		at      string
		related []string
	}{
		{name: "host reads", kind: diag.HostAccess, message: `byte 12 of "xDevice"`, related: []string{"malloc"}},
		{name: "memcpy to device", kind: diag.HostAccess, message: `"xDevice"`},
		{name: "past the end", kind: diag.HostCopy, message: `"xDevice"[4,2052)`, related: []string{"malloc"}},
		{name: "past pinned memory", kind: diag.HostCopy, message: "[8,2056) of 2048 B of host memory"},
		{name: "past destMax", kind: diag.HostCopy, message: "write 16 B, but is told that there is room for 8 B"},
		{name: "negative memset", kind: diag.HostCopy, message: "a size of -4 B"},
		{name: "direction", kind: diag.HostCopy, message: "pointers make it ACL_MEMCPY_DEVICE_TO_HOST"},
		{name: "null source", kind: diag.HostCopy, message: "null pointer as its source"},
		{name: "wrong free", kind: diag.HostCall, message: "not device memory"},
		{name: "host freed twice", kind: diag.HostCall, message: "has been freed"},
		{name: "no blocks", kind: diag.HostCall, message: "scale is not launched"},
		{name: "destroyed stream", kind: diag.HostCall, message: "has been destroyed"},
		{name: "second device", kind: diag.HostCall, message: "only one is simulated"},
		{name: "not recorded", kind: diag.HostCall, message: "has not been recorded"},
		{name: "no graph", kind: diag.HostCall, message: "never captured"},
		{name: "freed twice", kind: diag.DoubleFree, message: `"xDevice"`, related: []string{"malloc", "free"}},
		{name: "copy after free", kind: diag.UseAfterFree, message: "aclrtMemcpy", related: []string{"malloc", "free"}},
		{name: "launch after free", kind: diag.UseAfterFree, message: "the kernel", at: "load", related: []string{"free"}},
		{name: "host pointer", kind: diag.GMBounds, message: "not device memory", at: "load"},
		{name: "early copy back", kind: diag.RaceHost, message: `reads "y"[0,2048), which scale writes`, related: []string{"launch", "store"}},
		{name: "early overwrite", kind: diag.RaceHost, message: "which scale reads", related: []string{"launch", "load"}},
		{name: "early free", kind: diag.RaceHost, message: `frees "x"`, related: []string{"launch"}},
		{name: "early time", kind: diag.RaceHost, message: "aclrtEventElapsedTime"},
		{name: "early host free", kind: diag.RaceHost, message: "which aclrtMemcpyAsync writes"},
		{name: "two streams", kind: diag.RaceStreams, message: "on another stream", related: []string{"launch"}},
		{name: "too few blocks", kind: diag.OutputUnwritten, message: "elements 256 to 511", at: "store", related: []string{"copy back"}},
		{name: "shared output", kind: diag.OutputUnwritten, message: "elements 256 to 511", at: "store", related: []string{"shared free"}},
		{name: "input never copied", kind: diag.UninitEscapes, message: `element 0 of "y"`, at: "store", related: []string{"load", "copy back"}},
	} {
		t.Run(want.name, func(t *testing.T) {
			r := run(t, want.name)
			found := r.Diagnostics
			for _, launch := range r.Launches {
				found = append(found, launch.Diagnostics...)
			}
			require.Len(t, found, 1, r.printed)
			f := found[0]
			t.Log("\n" + f.Render())
			assert.Equal(t, want.kind, f.Kind)
			assert.Equal(t, want.name == "early free" || want.name == "early host free", f.Severity == diag.Warning)
			assert.Contains(t, f.Message, want.message)
			assert.Equal(t, cmp.Or(want.at, want.name), marks[f.At], f.At)
			var related []string
			for _, line := range f.Related {
				related = append(related, marks[line.At])
			}
			assert.Subset(t, related, want.related)
			assert.Equal(t, f.Kind.Fatal(), r.ExitCode != 0, "only a fatal finding ends the program")
		})
	}
}
