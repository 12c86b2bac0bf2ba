package cli_test

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/internal/tooltest"
	"github.com/aicoresim/aicoresim/sim"
)

// withSources moves the test to a folder with a copy of some projects and kernels.
func withSources(t *testing.T) {
	tooltest.NeedCompiler(t)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("../cxx/testdata/operators")))
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/exec")))
	t.Chdir(dir)
}

// commandsOn are those of a sweep's page, without the program's name.
func commandsOn(t *testing.T, page string) (commands []string) {
	for _, m := range regexp.MustCompile(`aicoresim ((?:run|exec) [^<"]+)`).FindAllStringSubmatch(read(t, page), -1) {
		commands = append(commands, strings.ReplaceAll(html.UnescapeString(m[1]), "'", ""))
	}
	require.NotEmpty(t, commands)
	return commands
}

func TestAProjectTakesTheCommandsOfAnOperator(t *testing.T) {
	withSources(t)
	const call = " scale_custom --shape x=40x512 --attr factor=2"
	out := command("run"+call+" --explain --output y=y.npy").exits(t, 0).stdout
	for _, part := range []string{"PASS  ScaleCustom", "key 1, 40 blocks", "share.elements=512", "offsets=[1,2]", "scale_custom.cpp:"} {
		assert.Contains(t, out, part)
	}
	assert.Regexp(t, `factor +none \(required\)[\s\S]*share.buffers +0 to 255`, command("ops scale_custom").exits(t, 0).stdout)
	assert.Contains(t, command("limits scale_custom").exits(t, 0).stdout, "states no limit")
	assert.Contains(t, command("run scale_custom --shape x=100 --attr factor=2").exits(t, 1).stdout, "100 is no multiple of 256")

	command("sweep"+call+" --tune tile=128,512,65535 --expect y=y.npy --save s.json --html s.html").exits(t, 0)
	points := decode[[]sweep.Point](t, command("merge s.json --json"))
	require.Len(t, points, 3)
	assert.Equal(t, "tile=512", points[0].Label())
	assert.True(t, points[1].Verified)
	assert.Contains(t, points[2].Failure, "capacity")
	assert.Regexp(t, `tile +512 +128`, command("diff s.json:1 s.json:2").stdout)
	assert.Equal(t, points[0].Cycles, decode[sim.Report](t, command(commandsOn(t, "s.html")[0]+" --json")).Cycles)

	assert.Contains(t, command("run"+call+" --format x=NHWC").exits(t, 1).stdout, "ClosedLibrary")
	command("run"+call+" --format x=NZ").rejects(t, "none of ND, NCL")
	command("run scale -D A=1").rejects(t, "is built in")
	command("run no/such").rejects(t, "no/such")
	command("sweep"+call+" --verify").rejects(t, "no reference")
	command("sweep"+call+" -- fill").rejects(t, "only a program")
}

func TestAMacroOfAKernelIsAnAxis(t *testing.T) {
	withSources(t)
	write(t, "count.h", "constexpr int kCount = ROUNDS;\n")
	write(t, "fill.cpp", `#include "kernel_operator.h"
#include "count.h"
static_assert(ROUNDS < 100, "too many rounds");
extern "C" __global__ __aicore__ void fill(__gm__ float* y, float value) {
    AscendC::LocalTensor<float> tile(AscendC::TPosition::VECOUT, 0, 8);
    for (int i = 0; i < kCount; i++) AscendC::Duplicate(tile, value, 8);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::GlobalTensor<float> out;
    out.SetGlobalBuffer(y);
    AscendC::DataCopy(out, tile, 8);
}
`)
	const call = " fill.cpp --out y=8 --attr value=1.5 --cores 1"
	assert.Contains(t, command("run"+call+" -D ROUNDS=1 --print y").exits(t, 0).stdout, "1.5")
	command("run"+call+" -D ROUNDS=1 --attr valeu=1").rejects(t, "fill(float* y, float value)")

	const swept = "sweep" + call + " -D ROUNDS=100,50,1 --checkpoint kept.jsonl"
	points := decode[[]sweep.Point](t, command(swept+" --json --csv s.csv --html s.html").exits(t, 0))
	assert.Equal(t, []string{"ROUNDS=1", "ROUNDS=50"}, []string{points[0].Label(), points[1].Label()})
	assert.Contains(t, points[2].Failure, "too many rounds")
	assert.Contains(t, read(t, "s.csv"), "define.ROUNDS")
	assert.Equal(t, points[0].Cycles, decode[sim.Report](t, command(commandsOn(t, "s.html")[0]+" --json")).Cycles)

	assert.Contains(t, command(swept).exits(t, 0).stderr, "going on from 2")
	write(t, "count.h", "constexpr int kCount = 100 - ROUNDS;\n")
	command(swept).rejects(t, "--checkpoint")
}

func TestASweepOfAProgramAddsItsLaunchesUp(t *testing.T) {
	withSources(t)
	source, err := filepath.Abs("launches.asc")
	require.NoError(t, err)
	whole := decode[struct {
		DurationUs float64 `json:"duration_us"`
	}](t, command("exec launches.asc --json -- fill big"))
	points := decode[[]sweep.Point](t, command("sweep", source, "-D", "VALUE=1,7", "--json", "--html", "s.html", "--", "fill", "big"))
	require.Len(t, points, 2)
	assert.Equal(t, whole.DurationUs, points[0].DurationUs)
	assert.Equal(t, 45056*4, points[0].UBBytes())
	assert.Equal(t, "exec launches.asc -D VALUE=1 --chip Ascend910B3 -- fill big", commandsOn(t, "s.html")[0])

	assert.Contains(t, command("sweep launches.asc -D VALUE=1,7 -- fill 3").exits(t, 1).stdout, "the program exited with 3")
	assert.Contains(t, command("sweep launches.asc -D VALUE=1,7 -- fill racy").exits(t, 1).stdout, "race-pipes")
	command("sweep launches.asc").rejects(t, "launches no kernel")
	command("sweep launches.asc --cores 1,2").rejects(t, "takes no --cores")
}

func TestNoPointOfACallerOutlivesAnEditOfItsProject(t *testing.T) {
	withSources(t)
	const swept = "sweep caller repo/math/shift repo/math/negate_list --checkpoint kept.jsonl"
	command(swept).exits(t, 0)
	const kernel = "scale_custom/op_kernel/scale_custom.cpp"
	write(t, kernel, read(t, kernel)+"\n")
	command(swept).rejects(t, "--checkpoint")
}
