package cxx_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func TestOverloads(t *testing.T) {
	for _, chip := range []string{"910B3", "310P3"} {
		t.Run(chip, func(t *testing.T) {
			outcome, printed := buildKernels(t, "calls.asc", chip).run(t, sim.Options{})
			require.NoError(t, outcome.Err())
			assert.Contains(t, printed, "done")
		})
	}
}

func TestASourceThatTestsTheKindOfCoreIsBuiltForEach(t *testing.T) {
	outcome, printed := buildKernels(t, "kinds.asc", "910B3").run(t, sim.Options{})
	require.NoError(t, outcome.Err())
	assert.Equal(t, "constructed\nmixed: 107 207 207\nvector: 208\ncube: 109\n", printed)

	outcome, printed = buildKernels(t, "kinds.asc", "310P3").run(t, sim.Options{}, "coupled")
	require.NoError(t, outcome.Err())
	assert.Equal(t, "constructed\nvector: 309\n", printed, "a core with both units is neither AIC nor AIV")
}

func TestAnInfinityThatIsAConstantIsNoOverflow(t *testing.T) {
	outcome, printed := buildKernels(t, "kinds.asc", "910B3").run(t, sim.Options{}, "constant")
	assert.Empty(t, outcome.Launches[0].Diagnostics)
	assert.Contains(t, printed, "y: -inf")
}

func TestAVariableCanLieInGM(t *testing.T) {
	outcome, printed := buildKernels(t, "variables.asc", "910B3").run(t, sim.Options{})
	require.NoError(t, outcome.Err())
	assert.Empty(t, outcome.Launches[0].Diagnostics)
	assert.Equal(t, "4 49\n", printed, "block 0 has the last turn")

	path, err := filepath.Abs("testdata/kernels/variables.asc")
	require.NoError(t, err)
	op := loadOperator(t, path, cxx.OperatorSource{Outs: map[string]tensor.Shape{"y": {8}}})
	report := runOn(t, "910B3", op, sim.Job{Call: sim.Call{MaxCores: 3}, DTypes: map[string]tensor.DType{"y": tensor.Int32}})
	require.NoError(t, report.Err())
	assert.Equal(t, []float64{0, 1, 4, 9, 16, 25, 36, 49}, report.Tensors["y"].Floats())
}

func TestPlainCppInKernels(t *testing.T) {
	program := buildKernels(t, "pointers.asc", "910B3")
	sixteen := func(value int) string { return strings.Repeat(fmt.Sprint(" ", value), 16) }
	for name, want := range map[string]string{
		"plain":   "y: 13 14 4 5 6 2 6 23 0 256 19 64\n",
		"own":     "y:" + sixteen(100) + sixteen(3100) + sixteen(6100) + "\n",
		"scalars": "",
		"speak":   "[AIV Block 0/1] 3 and 1.5 -2 5000000000% ffffffff\n" + `DumpTensor: desc=5, int32 of "x" at byte 8 of GM, on aiv0` + "\n2, 3, 4\n",
	} {
		t.Run(name, func(t *testing.T) {
			outcome, printed := program.run(t, sim.Options{}, name)
			require.NoError(t, outcome.Err())
			assert.Equal(t, want, printed)
		})
	}
}

func TestWhatGoesWrongInAKernelIsAFindingAtItsLine(t *testing.T) {
	program := buildKernels(t, "pointers.asc", "910B3")
	source, err := os.ReadFile(program.path)
	require.NoError(t, err)
	lines := strings.Split(string(source), "\n")
	for name, want := range map[string]struct {
		kind diag.Kind
		says string
	}{
		"past-end":     {diag.GMBounds, `"x"`},
		"before-start": {diag.GMBounds, `"y"`},
		"past-ub":      {diag.Capacity, "byte 32 of UB"},
		"unwritten":    {diag.UninitEscapes, `"y"[0,4)`},
		"host-tensor":  {diag.GMBounds, "device memory"},
		"no-buffer":    {diag.Parameter, "never assigned"},
		"narrowed":     {diag.FieldOverflow, "256"},
		"null":         {diag.Panic, "null pointer"},
		"divide":       {diag.Panic, "divides an integer by 0"},
		"stack":        {diag.Panic, "run out of stack"},
		"exit":         {diag.Panic, "calls exit"},
		"killed":       {diag.Panic, "was ended"},
		"assert":       {diag.Panic, "`x[1] == 0` fails: x[1] is 1"},
		"spin":         {diag.Runaway, "no call"},
		"loop":         {diag.Runaway, "10000 instructions"},
		"host-call":    {diag.Parameter, "only the host has"},
		"kernel-call":  {diag.Parameter, "only a kernel has"},
		"no-launch":    {diag.Parameter, "without <<<...>>>"},
	} {
		t.Run(name, func(t *testing.T) {
			outcome, printed := program.run(t, sim.Options{MaxInstructions: 10_000}, name)
			var found *diag.Finding
			require.ErrorAs(t, outcome.Err(), &found)
			assert.Equal(t, want.kind, found.Kind)
			assert.Contains(t, found.Message, want.says)
			marked := 1 + slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, "// <- "+name) })
			assert.Equal(t, fmt.Sprint("pointers.asc:", marked), found.At)
			switch {
			case name == "assert":
				assert.Regexp(t, `^before\n\[ASSERT\] .*pointers.asc:.*\nstatus 507015\n$`, printed, "the host goes on, as with a chip")
			case len(outcome.Launches) > 0 && want.kind.Fatal() && name != "killed":
				assert.Equal(t, "before\n", printed, "what the program has printed is not lost")
			}
		})
	}
}

func TestTheProgramEndsWithItsRun(t *testing.T) {
	program := buildKernels(t, "pointers.asc", "910B3")
	ctx, cancel := context.WithCancel(t.Context())
	output, input := io.Pipe()
	pid := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(output).ReadString('\n')
		pid <- strings.TrimSpace(line)
		cancel()
	}()
	_, err := program.Run(ctx, program.device(t), cxx.Options{Args: []string{"sleep"}, Stdout: input})
	require.ErrorIs(t, err, context.Canceled)
	assert.NoDirExists(t, "/proc/"+<-pid)
}
