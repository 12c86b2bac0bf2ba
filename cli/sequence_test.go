package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/internal/tooltest"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

const twoScales = `
[tensors]
x = { shape = "64x1024", range = [1, 2] }

[[call]]
name = "double"
op = "scale"
tensors = { x = "x", y = "doubled" }

[[call]]
name = "triple"
op = "scale"
tensors = { x = "doubled as 128x512", y = "y" }
attr = { factor = 3 }
tune = { tile = 256 }
cores = 2
`

func TestASequenceIsRunAsAnOperatorIs(t *testing.T) {
	inScratch(t)
	write(t, "two.toml", twoScales)
	screen := command("run two.toml --verify --output y=y.npy --output doubled=d.npy --trace t.json --html p.html").exits(t, 0).stdout
	assert.Regexp(t, `^PASS  two on Ascend910B3: [\d.]+ us in 2 calls; values verified against the reference\n`, screen)
	assert.Regexp(t, `2  triple +scale .* 100%`, screen)
	y, err := tensor.Load("y.npy", tensor.LoadOptions{})
	require.NoError(t, err)
	assert.Equal(t, tensor.Shape{128, 512}, y.Shape())
	for _, value := range y.Floats() {
		require.True(t, value >= 6 && value <= 12, value)
	}

	o := command("run two.toml --json").exits(t, 0)
	whole := decode[*sim.Report](t, o)
	var trace struct {
		TraceEvents []struct {
			Cat, Name string
			Ts        float64
		}
	}
	require.NoError(t, json.Unmarshal([]byte(read(t, "t.json")), &trace))
	starts, last := map[string]float64{}, 0.0
	for _, e := range trace.TraceEvents {
		switch e.Cat {
		case "launch":
			starts[e.Name] = e.Ts
		case "work":
			last = max(last, e.Ts)
		}
	}
	assert.InDeltaMapValues(t, map[string]float64{"double": 0, "triple": whole.Launches[0].DurationUs}, starts, 0.002)
	assert.InDelta(t, whole.DurationUs, last, 1)

	write(t, "a.json", o.stdout)
	write(t, "b.json", command("run two.toml --json --tune triple.tile=4096").exits(t, 0).stdout)
	assert.Regexp(t, `(?s)less time.*triple.tile +256 +4096.*triple, us`, command("diff a.json b.json").exits(t, 0).stdout)
	assert.Contains(t, command("diff a.json:1 b.json:1").exits(t, 0).stdout, "do not differ")

	command("run two.toml --expect y=y.npy").exits(t, 0)
	command("run two.toml --expect y=y.npy --attr double.factor=4").exits(t, 1)
	assert.Contains(t, command("run two.toml --verify --tune double.quirk=1").exits(t, 1).stdout, "doubled differs from the reference")
	assert.Contains(t, command("run two.toml --tune triple.tile=65536").exits(t, 1).stdout, "in call triple")
	assert.Contains(t, command("run two.toml --launch double --explain").exits(t, 0).stdout, "1 of 2: double")
	assert.Contains(t, command("ops two.toml").exits(t, 0).stdout, "triple.factor")

	points := decode[[]sweep.Point](t, command("sweep two.toml --json --tune triple.tile=256,4096").exits(t, 0))
	assert.True(t, points[0].Verified)
	assert.Equal(t, whole.Cycles, points[1].Cycles)
}

func TestASequenceFindsItsFilesBesideIt(t *testing.T) {
	tooltest.NeedCompiler(t)
	project, err := filepath.Abs("../cxx/testdata/operators/scale_custom")
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS("model/scale_custom", os.DirFS(project)))
	save(t, "model/x.npy", tensor.Must(tensor.New(tensor.Float16, 256)))
	write(t, "model/mixed.toml", "\ufeff"+strings.ReplaceAll(`
		tensors.x.file = "x.npy"
		[[call]]
		op = "scale_custom"
		tensors = { x = "x", y = "shifted" }
		attr = { factor = 1.0, offsets = [2, 5] }
		[[call]]
		op = "scale"
		tensors = { x = "shifted", y = "y" }`, "\n", "\r\n"))
	screen := command("run model/mixed.toml --verify --print y").exits(t, 0).stdout
	assert.Contains(t, screen, "verified against the reference, but shifted not compared")
	assert.Contains(t, screen, "[14")
	assert.Contains(t, command("sweep model/mixed.toml").exits(t, 0).stdout, "unverified: there is no reference for the call ScaleCustom")
	assert.False(t, decode[[]sweep.Point](t, command("sweep model/mixed.toml --verify --json"))[0].Verified)
	command("run model/mixed.toml --output y=y.npy").exits(t, 0)
	assert.True(t, decode[[]sweep.Point](t, command("sweep model/mixed.toml --expect y=y.npy --json"))[0].Verified)
}

func TestNoResultReplacesASourceOfASequence(t *testing.T) {
	tooltest.NeedCompiler(t)
	t.Chdir(t.TempDir())
	const kernel = "#include \"kernel_operator.h\"\n__global__ __vector__ void idle(GM_ADDR x) {}\n"
	write(t, "idle.asc", kernel)
	write(t, "s.toml", "tensors.x.shape = [2, 8]\n[[call]]\nop = 'idle.asc'\ntensors.x = 'x'")
	command("run s.toml").exits(t, 0)
	command("run s.toml --html idle.asc").rejects(t, "idle.asc")
	command("sweep s.toml --csv idle.asc").rejects(t, "idle.asc")
	assert.Equal(t, kernel, read(t, "idle.asc"))

	assert.Len(t, decode[[]sweep.Point](t, command("sweep idle.asc --shape x=16 --search --json")), 1, "its cores are not searched")
}

func TestBadSequences(t *testing.T) {
	inScratch(t)
	for _, c := range [][3]string{
		{"cores = 2", "blocks = 2", `line 16: a sequence has no key "blocks"`},
		{`"64x1024"`, "64x1024", "line 3"},
		{`{ shape = "64x1024", range = [1, 2] }`, `"64x1024"`, "line 3"},
		{`shape = "64x1024", `, "", "tensor x: it needs a shape"},
		{"[1, 2]", "[2, 1]", "the lower first"},
		{`op = "scale"`, `op = "scales"`, `call double: there is no operator "scales"`},
		{`op = "scale"`, `op = "bad.toml"`, "its op must be"},
		{`op = "scale"`, "", "its op must be"},
		{"doubled as", "dubled as", `"dubled" is no input`},
		{"128x512", "128x5", "cannot reshape"},
		{"factor = 3", `factor = "x"`, "must be a number"},
		{"[tensors]", "format = 2\n[tensors]", "from a newer aicoresim"},
		{twoScales, `base = "Ascend910B3"`, "chip file"},
		{twoScales, "", "needs a call"},
	} {
		write(t, "bad.toml", strings.Replace(twoScales, c[0], c[1], 1))
		command("run bad.toml").rejects(t, c[2])
	}
	write(t, "two.toml", twoScales)
	command("run absent.toml").rejects(t, "absent.toml")
	command("run two.toml --launch 3").rejects(t, "the calls are 1 to 2")
	command("run two.toml --html two.toml").rejects(t, "two.toml")
	command("run two.toml -D N=1").rejects(t, "keys of each call")
	command("run scale --launch 1").rejects(t, "for a sequence")
	assert.Equal(t, twoScales, read(t, "two.toml"))
}

func TestTheExampleSequences(t *testing.T) {
	run := func(name, flags string) *sim.Report {
		return decode[*sim.Report](t, builtIn("run ../examples/sequences/"+name+".toml --json "+flags).exits(t, 0))
	}
	assert.Len(t, run("llama-mlp", "--timing-only").Launches, 5)
	assert.Len(t, run("swin-attention", "--timing-only").Launches, 3)
	assert.Less(t, run("bias-softmax-fused", "--timing-only").DurationUs, 0.9*run("bias-softmax", "--timing-only").DurationUs)

	assert.Empty(t, run("llama-mlp", "--verify --shape x=8x256 --shape gamma=256 --shape w_gate_up=512x256 --shape w_down=256x256").Diagnostics)
	assert.Empty(t, run("swin-attention", "--verify --shape q=64x3x49x32 --shape k=64x3x49x32 --shape v=64x3x49x32").Diagnostics)
	weights := filepath.Join(t.TempDir(), "weights.npy")
	const small = "--dtype float32 --shape scores=2x1x64x64 --shape position=2x1x64x64 --shape causal=1x64x64 "
	run("bias-softmax", small+"--output weights="+weights)
	run("bias-softmax-fused", small+"--expect weights="+weights)
}
