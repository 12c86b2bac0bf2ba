package faults_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/internal/tooltest"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// A pair's twin is the same two kernels in Ascend C. Those of one chip are one program, in this folder.
const twinDir = "testdata/twins"

var twinPrograms = map[string]string{a2: "a2.asc", atlas300: "310p.asc", "910A": "910a.asc"}

// withoutTwin says why a pair has none.
var withoutTwin = map[string]string{
	"noTimes":      "only Go makes 0 of a field that is left out",
	"countLeftOut": "only Go makes 0 of a field that is left out",
}

func twinned() []pair {
	return slices.DeleteFunc(slices.Concat(pairs(), maskLeak), func(p pair) bool { return withoutTwin[p.name] != "" })
}

// twinSays has what a twin's finding says in place of the words of its pair.
var twinSays = strings.NewReplacer(
	"PipeBarrier(PIPE_V)", "PipeBarrier<PIPE_V>()",
	"PipeBarrier(PIPE_M)", "PipeBarrier<PIPE_M>()",
	"PipeBarrier(PIPE_MTE2)", "PipeBarrier<PIPE_MTE2>()",
	"PipeBarrier(PIPE_MTE3)", "PipeBarrier<PIPE_MTE3>()",
	"WaitFlag(V_MTE2, 3)", "WaitFlag<HardEvent::V_MTE2>(3)",
	"WaitFlag(V_MTE3, 2)", "WaitFlag<HardEvent::V_MTE3>(2)",
	"DataSyncBarrier(DSB_DDR)", "DataSyncBarrier<MemDsbT::DDR>()",
	"UnitFlag", "unitFlag",
	"call SoftSyncAll", "call SyncAll(gmWorkspace, ubWorkspace)",
	"SoftSyncAll polls", "SyncAll polls",
	"updated in place", "aclrtMemcpy",
	"index out of range", "null pointer",
	// The elements of an array share its name.
	"held by in0", "held by in",
	"held by in7", "held by in",
)

// goOnly matches what a user of C++ could not write, or would not know.
var goOnly = regexp.MustCompile(`\b(New[A-Z]\w+|SetWaitFlag|IsAI[CV]|SyncAllMixed|SoftSyncAll|KeepMask|MmadWithBias|` +
	`SharedTmpBuffer|Block(Len|Count)|CmatrixInitVal|IsPad|UnitFlag|(Src|Dst)[A-Z]\w+|Go|updated in place)\b|` +
	`(PipeBarrier|WaitFlag)\([A-Z]|SetFlag\(`)

func TestEveryPairHasATwin(t *testing.T) {
	goFiles, err := filepath.Glob("*_test.go")
	require.NoError(t, err)
	twinFiles, err := filepath.Glob(filepath.Join(twinDir, "*"))
	require.NoError(t, err)
	goSource, twinSource := readAll(t, goFiles), readAll(t, twinFiles)

	var kernels, want []string
	for _, match := range regexp.MustCompile(`(?m)^__global__ .*? void (\w+)\(`).FindAllStringSubmatch(twinSource, -1) {
		kernels = append(kernels, match[1])
	}
	for _, p := range twinned() {
		want = append(want, p.name)
		assert.Contains(t, twinPrograms, cmp.Or(p.chip, a2), p.name)
		// In Go the branch is the fault and the read its note. In C++ the read stands for both.
		if note := " " + p.name + " note"; p.name != "branchOnJunk" {
			assert.Equal(t, strings.Count(goSource, note), strings.Count(twinSource, note), "the notes of %s", p.name)
		}
	}
	assert.ElementsMatch(t, want, kernels)
	assert.Len(t, withoutTwin, len(pairs())+len(maskLeak)-len(want), "it names only pairs")
}

func readAll(t *testing.T, files []string) string {
	t.Helper()
	var text []byte
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		text = append(text, source...)
	}
	return string(text)
}

func TestTwins(t *testing.T) {
	tooltest.NeedCompiler(t)
	for chip, file := range twinPrograms {
		t.Run(chip, func(t *testing.T) {
			t.Parallel()
			ofChip := slices.DeleteFunc(twinned(), func(p pair) bool { return cmp.Or(p.chip, a2) != chip })
			source := cxx.Source{Paths: []string{filepath.Join(twinDir, file)}, Defines: []string{launchesOf(ofChip)}}
			program, err := cxx.Build(t.Context(), source, simtest.Device(t, chip).Chip())
			require.NoError(t, err)
			for _, p := range ofChip {
				w := twin{pair: p, program: program}
				if p.name == maskLeak[1].name {
					w.earlier = &twin{pair: maskLeak[0], program: program}
				}
				t.Run(p.name, w.test)
			}
		})
	}
}

// launchesOf defines the macro that main.h expects.
func launchesOf(pairs []pair) string {
	var b strings.Builder
	for _, p := range pairs {
		fmt.Fprintf(&b, "LAUNCH(%s, ", p.name)
		for i := range p.gm {
			fmt.Fprintf(&b, "gm[%d], ", i)
		}
		b.WriteString("fixed) ")
	}
	return "LAUNCHES=" + b.String()
}

type twin struct {
	pair
	program *cxx.Program
	// earlier, if set, runs first on the same device.
	earlier *twin
}

func (w twin) test(t *testing.T) {
	// A fix must hold without auto-sync, and a fault show in spite of it.
	strict, usual := mode{noAutoSync: true}, mode{}
	w.run(t, strict, "fixed").assertCorrect(t, strict)
	r := w.run(t, usual, "faulty")
	if w.autoSyncCures {
		assert.NotContains(t, kindsOf(r.Diagnostics), w.kind)
		r = w.run(t, strict, "faulty")
	}

	w.says = slices.Clone(w.says)
	for i, text := range w.says {
		w.says[i] = twinSays.Replace(text)
	}
	w.assertFound(t, strict, r.Diagnostics)
	assert.Equal(t, !w.endsLaunch(), r.Completed)
	assert.Empty(t, goOnly.FindAllString(rendered(r.Diagnostics), -1))
}

func (w twin) run(t *testing.T, m mode, form string) run {
	t.Helper()
	device := simtest.Device(t, cmp.Or(w.chip, a2))
	if w.earlier != nil {
		w.earlier.runOn(t, device, m, form)
	}
	return w.runOn(t, device, m, form)
}

// runOn hands the tensors over in files, and takes them back so.
func (w twin) runOn(t *testing.T, device *sim.Device, m mode, form string) run {
	t.Helper()
	r, dir := run{gm: w.gm}, t.TempDir()
	args := []string{w.name, form, strconv.Itoa(max(1, w.blocks))}
	for _, g := range w.gm {
		values := tensor.Must(tensor.FromFloats(g.dtype, g.before))
		require.NoError(t, os.WriteFile(filepath.Join(dir, g.name), values.Bytes(), 0o600))
		r.tensors, args = append(r.tensors, values), append(args, string(g.role), g.name)
	}
	var printed strings.Builder
	outcome, err := w.program.Run(t.Context(), device, cxx.Options{
		Args: args, Dir: dir, Stdout: &printed, Stderr: &printed, NoAutoSync: m.noAutoSync,
		Checks: w.options().Checks, Launch: func(string) sim.Options { return w.options() },
	})
	require.NoError(t, err)
	require.Empty(t, rendered(outcome.Diagnostics), "the host code is correct")
	require.Len(t, outcome.Launches, 1, printed.String())
	r.Result = &outcome.Launches[0].Result
	for i, g := range w.gm {
		after, err := os.ReadFile(filepath.Join(dir, g.name))
		require.NoError(t, err)
		copy(r.tensors[i].Bytes(), after)
	}
	return r
}
