package cli_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/internal/tooltest"
	"github.com/aicoresim/aicoresim/traces"
)

// withLaunches moves the test to an empty folder, and returns the path of a program whose arguments say what it does.
func withLaunches(t *testing.T) (source string) {
	tooltest.NeedCompiler(t)
	source, err := filepath.Abs("testdata/exec/launches.asc")
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	return source
}

// execute runs exec on a source, with the flags and arguments of a line.
func execute(source, line string) outcome {
	return command("exec", append([]string{source}, strings.Fields(line)...)...)
}

func TestExecShowsOneLaunchAsRunDoes(t *testing.T) {
	source := withLaunches(t)
	out := execute(source, "--explain -- fill print").exits(t, 0).stdout
	assert.Regexp(t, `^y is 1 on 2201\n\nPASS  fill on Ascend910B3: [\d.]+ us, .*; the program exited with 0\n`, out)
	for _, part := range []string{"1 block", "mte3", "buffer 256 B", "no findings", "Critical path", "launches.asc:"} {
		assert.Contains(t, out, part)
	}
	assert.Contains(t, execute(source, "-DVALUE=7 --chip 310p -- fill print").exits(t, 0).stdout, "y is 7 on 2002")
	assert.Contains(t, execute(source, "--log-level info -- fill").exits(t, 0).stderr, `"kernel": "fill"`)
	assert.Contains(t, execute(source, "").exits(t, 0).stdout, "PASS  launches.asc on Ascend910B3: no kernel was launched")
}

func TestExecFailsForAFindingOrTheProgramsOwnCheck(t *testing.T) {
	source := withLaunches(t)
	out := execute(source, "-- racy").exits(t, 1).stdout
	assert.Contains(t, out, "FAIL  racy on Ascend910B3: race-pipes")
	assert.Contains(t, out, "30 | AscendC::DataCopy(yGm, tile, n);")
	assert.Contains(t, out, "called from launches.asc:40\n")
	execute(source, "--disable race-pipes -- racy").exits(t, 0)

	assert.Contains(t, execute(source, "-- fill early").exits(t, 1).stdout, "| aclrtMemcpy(&first")
	assert.Contains(t, execute(source, "-- fill 3").exits(t, 1).stdout, "FAIL  fill on Ascend910B3: the program exited with 3\n")
}

func TestExecTurnsAutoSyncOff(t *testing.T) {
	source := withLaunches(t)
	execute(source, "-- twice").exits(t, 0)
	assert.Contains(t, execute(source, "--no-auto-sync -- twice").exits(t, 1).stdout, "fix: call PipeBarrier<PIPE_V>() between the two")
}

func TestExecSumsUpManyLaunches(t *testing.T) {
	out := execute(withLaunches(t), "-- "+strings.Repeat("fill fill racy ", 100)).exits(t, 1).stdout
	assert.Regexp(t, `fill +200 .*\n +racy +100 `, out)
	assert.Equal(t, 1, strings.Count(out, "error[race-pipes]"))
	assert.Contains(t, out, "in launch 3, of racy, and in 99 later launches")
	assert.Less(t, strings.Count(out, "\n"), 24)
}

func TestExecPrintsOneObject(t *testing.T) {
	source := withLaunches(t)
	o := execute(source, "--json --explain -- fill big print 3").exits(t, 1)
	assert.Equal(t, "y is 1 on 2201", o.stderr)
	got := decode[cxx.Outcome](t, o)
	require.Len(t, got.Launches, 2)
	assert.Equal(t, 3, got.ExitCode)
	assert.Equal(t, "fill", got.Launches[1].Op)
	assert.EqualValues(t, 45056*4, got.Launches[1].Traffic.WriteBytes)
	assert.InDelta(t, got.Launches[0].DurationUs+got.Launches[1].DurationUs, got.DurationUs, 1e-3)
	for i, launch := range decode[struct {
		Launches []struct{ Explanation traces.Explanation }
	}](t, o).Launches {
		assert.Equal(t, got.Launches[i].Cycles, launch.Explanation.Cycles)
	}
	assert.JSONEq(t, `{"schema": 1, "exit_code": 0, "duration_us": 0, "diagnostics": [], "launches": []}`,
		execute(source, "--json").exits(t, 0).stdout)
}

func TestExecPicksTheLaunchToShow(t *testing.T) {
	source := withLaunches(t)
	for line, shown := range map[string]string{
		"--explain -- fill big fill":      "2 of 3: fill",
		"--explain -- big racy racy":      "2 of 3: racy",
		"--launch 3 -- fill big fill":     "3 of 3: fill",
		"--launch fill -- racy fill big":  "3 of 3: fill",
		"--trace t.json -- fill fill big": "3 of 3: fill",
	} {
		assert.Contains(t, execute(source, line).stdout, "launch   "+shown, line)
	}
	assert.Contains(t, execute(source, "--launch 3 -- fill big").exits(t, 2).stderr, "made 2 launches")
	assert.Contains(t, execute(source, "--launch add -- fill").exits(t, 2).stderr, "there were fill")
}

func TestExecWritesEveryViewWithoutAPathOfTheHost(t *testing.T) {
	source := withLaunches(t)
	command("exec --html p.html --trace t.json --pprof p.gz --msprof m", source, "-I", t.TempDir(),
		"--", "fill", "big", "--file="+source).exits(t, 0)
	samples, err := profile.ParseData([]byte(read(t, "p.gz")))
	require.NoError(t, err)
	assert.Contains(t, samples.String(), "AscendC::Duplicate")
	assert.Regexp(t, `Store .*launches.asc:26`, samples.String())
	assert.Contains(t, read(t, "p.html"), "AscendC::DataCopy(yGm, tile, n);")
	assert.Contains(t, read(t, "p.html"), "Ascend910B3 -- fill big --file=launches.asc")
	assert.Contains(t, read(t, "t.json"), "launches.asc:26")
	assert.Contains(t, read(t, "m/OpBasicInfo.csv"), "fill")

	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	for _, text := range []string{samples.String(), read(t, "p.html"), read(t, "t.json"), read(t, "m/trace.json")} {
		for _, folder := range []string{filepath.Dir(source), cache, os.TempDir()} {
			assert.False(t, strings.Contains(text, folder+"/"), folder)
		}
	}

	assert.Contains(t, execute(source, "--html none.html").exits(t, 0).stdout, "no launch to show")
	assert.NoFileExists(t, "none.html")
}

func TestExecNeverOverwritesItsSource(t *testing.T) {
	withLaunches(t)
	write(t, "p.asc", "int main() {}\n")
	command("exec . --html p.asc").rejects(t, "is an input")
}

func TestExecKeepsTheLinesOfACompilersMessage(t *testing.T) {
	withLaunches(t)
	write(t, "bad.asc", "int main()\n{\n    return 1 +;\n}\n")
	o := command("exec bad.asc --json").exits(t, 2)
	assert.Empty(t, o.stdout)
	assert.Regexp(t, `\n.*bad.asc:3:\d+: error: .*\n`, o.stderr)
}

func TestExecRejectsBadFlagsBeforeItCompiles(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("CXX", "")
	for line, words := range map[string]string{
		"exec":                    "needs a .asc or .cpp file",
		"exec -- a.asc":           "needs a .asc or .cpp file",
		"exec a.asc --launch 0":   "counted from 1",
		"exec a.asc --l2 hot":     "cold or warm",
		"exec a.asc --chip 999":   "999",
		"exec a.asc --enable odd": "odd",
		"exec a.asc --gdb":        "install it",
	} {
		command(line).rejects(t, words)
	}
}

func TestDiffComparesTheLaunchesOfExec(t *testing.T) {
	source := withLaunches(t)
	for file, line := range map[string]string{"one": "fill", "two": "fill big", "failed": "fill 3", "none": ""} {
		write(t, file, execute(source, "--json -- "+line).stdout)
	}
	assert.Contains(t, command("diff one two:2").exits(t, 0).stdout, "more time")
	assert.Contains(t, command("diff one failed --threshold 50").exits(t, 1).stdout, "the program exited with 3")
	command("diff one two").rejects(t, "from :1 to :2")
	command("diff one two:3").rejects(t, "from :1 to :2")
	command("diff one none").rejects(t, "launched no kernel")
	command("merge one").rejects(t, "one")
}

func TestGdbStopsInAKernelAndKeepsCtrlC(t *testing.T) {
	tooltest.Need(t, "gdb")
	session := exec.CommandContext(t.Context(), testProgram(t), "exec", withLaunches(t), "--gdb", "--", "big", "3")
	commands, err := session.StdinPipe()
	require.NoError(t, err)
	printed, err := session.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, session.Start())
	out := bufio.NewReader(printed)

	_, err = io.WriteString(commands, "break launches.asc:26\nrun\nprint n\necho \\a\n")
	require.NoError(t, err)
	stopped, err := out.ReadString('\a')
	require.NoError(t, err, stopped)
	assert.Contains(t, stopped, "$1 = 45056")

	require.NoError(t, session.Process.Signal(os.Interrupt))
	_, err = io.WriteString(commands, "continue\nquit\n")
	require.NoError(t, err)
	rest, err := io.ReadAll(out)
	require.NoError(t, err)
	assert.Contains(t, string(rest), "FAIL  fill on Ascend910B3: the program exited with 3")
	assert.EqualError(t, session.Wait(), "exit status 1")
}

func TestNewStartsAProgramOfAnyName(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.Contains(t, command("new --cpp", "deep/2d Blur").exits(t, 0).stdout, "aicoresim exec op_2d_blur.asc")
	assert.Contains(t, read(t, "deep/2d Blur/op_2d_blur.asc"), "void op_2d_blur_kernel(")
	command("new --cpp", "deep/2d Blur").rejects(t, "already has op_2d_blur.asc")
}
