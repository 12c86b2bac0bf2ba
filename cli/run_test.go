package cli_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func tuneQuirk(quirk int) string { return fmt.Sprintf("--tune=quirk=%d", quirk) }

// counting returns first, first+step, and so on, as a 4x4 tensor.
func counting(dtype tensor.DType, first, step float64) *tensor.Tensor {
	values := make([]float64, 16)
	for i := range values {
		values[i] = first + step*float64(i)
	}
	return tensor.Must(tensor.FromFloats(dtype, values, 4, 4))
}

func save(t *testing.T, path string, x *tensor.Tensor) {
	require.NoError(t, tensor.Save(path, x, tensor.SaveOptions{}))
}

func load(t *testing.T, path string) *tensor.Tensor {
	x, err := tensor.Load(path, tensor.LoadOptions{})
	require.NoError(t, err)
	return x
}

func TestScreen(t *testing.T) {
	report := decode[sim.Report](t, command("run scale --json"))
	screen := command("run ACLNNSCALE --verify").exits(t, 0).stdout
	assert.Regexp(t, fmt.Sprintf(`^PASS  scale on Ascend910B3: %.2f us, `, report.DurationUs), screen)
	assert.Regexp(t, `^PASS.* us, bound by \w+ \(\w`, command("run scale --timing-only --shape x=2048x1024").stdout)
	assert.Regexp(t, `^PASS.* us, bound by its launch`, command("run scale --shape x=32").stdout)
	assert.Regexp(t, report.Bound+` +█+·* +\d+% +[\d.]+ us  < bound`, screen)
	for _, words := range []string{
		"x float16 64x1024", "40 blocks, buffers=2, quirk=0, tile=1024", "128 KiB read, 128 KiB written",
		"4%  8,192 of 196,608 B", "in 2 x 2 KiB, out 2 x 2 KiB", "y matches the reference in 65,536 elements", "no findings",
	} {
		assert.Contains(t, screen, words)
	}
	assert.LessOrEqual(t, strings.Count(screen, "\n"), 24)
	assert.NotContains(t, screen, "\x1b")
	assert.NotContains(t, screen, "uncalibrated")
	assert.Contains(t, command("run scale --chip 310p").stdout, "us uncalibrated")
	assert.Contains(t, command("run scale --timing-only").stdout, "skipped: ")
	assert.Contains(t, command("run scale --shape x=0").exits(t, 0).stdout, "nothing to launch")
}

func TestFirstLineSaysWhetherValuesWereCompared(t *testing.T) {
	inScratch(t)
	save(t, "x.npy", counting(tensor.Float16, 1, 1))
	save(t, "y.npy", counting(tensor.Float16, 2, 2))
	for flags, pattern := range map[string]string{
		"":                                 `^PASS .*; values not compared\n`,
		"--timing-only":                    `^PASS .*; values not compared\n`,
		"--shape x=0":                      `^PASS .*; values not compared\n`,
		"--verify":                         `^PASS .*; values verified against the reference\n`,
		"--input x=x.npy --expect y=y.npy": `^PASS .*; values verified against the expected values\n`,
		"--input x=x.npy --expect y=x.npy --verify": `^FAIL .*; values compared with the reference and the expected values\n`,
		"--verify --tune tile=32768":                `^FAIL .*: capacity; values not compared\n`,
	} {
		assert.Regexp(t, pattern, command("run scale "+flags).stdout)
	}

	op := rescale()
	op.Outputs, op.Reference = append(op.Outputs, sim.Output{Name: "wide"}), nil
	o := runIn(t.Context(), []*sim.Operator{op}, strings.Fields("run rescale --input x=x.npy --shape wide=1 --expect x=y.npy")...)
	assert.Regexp(t, `^PASS .*, but wide not compared\n`, o.stdout)
}

func TestScreenOfAFailure(t *testing.T) {
	overflow := command("run scale --tune tile=32768").exits(t, 1).stdout
	for _, words := range []string{"FAIL  scale on Ascend910B3: capacity", "262,144 of 196,608 B: 65,536 B over",
		`| out := NewTQue`} {
		assert.Contains(t, overflow, words)
	}
	assert.NotRegexp(t, `\d us`, overflow, "the time up to a fault means nothing")

	wrong := command("run scale --verify", tuneQuirk(quirkWrong)).exits(t, 1).stdout
	assert.Contains(t, wrong, "FAIL  scale on Ascend910B3: wrong values")
	assert.Contains(t, wrong, "y differs from the reference")
	command("run scale --verify --rtol 0.02 --atol 1e-6", tuneQuirk(quirkWrong)).exits(t, 0)
}

func TestEqualRunsGiveEqualBytes(t *testing.T) {
	var texts [2][]string
	for i := range texts {
		inScratch(t)
		o := command("run scale --json --explain --output y=y.npy --trace t.json --html p.html --pprof p.pb.gz --msprof prof").exits(t, 0)
		texts[i] = []string{o.stdout, command("run scale --explain").stdout}
		for _, path := range []string{"y.npy", "t.json", "p.html", "p.pb.gz", "prof/OpBasicInfo.csv",
			"prof/PipeUtilization.csv", "prof/trace.json"} {
			assert.NotEmpty(t, read(t, path), path)
			texts[i] = append(texts[i], read(t, path))
		}
	}
	assert.Equal(t, texts[0], texts[1])
	assert.NotContains(t, texts[0][0], "null")
}

func TestFlagsReachTheJob(t *testing.T) {
	r := decode[sim.Report](t, command("run rescale --json --chip a3 --set ub_bytes=256KB --cores 2 --l2 warm --seed 7 --dtype fp32"+
		" --tune tile=64 --attr factor=0.5 --values ids=1,2,3,4 --shape ids=2x2 --shape wide=").exits(t, 0))
	assert.Equal(t, sim.CallRecord{
		Inputs: map[string]sim.TensorRecord{
			"x":    {DType: tensor.Float32, Shape: []int{4096}},
			"wide": {DType: tensor.Float32, Shape: []int{}},
			"ids":  {DType: tensor.Int64, Shape: []int{2, 2}, Values: "1,2,3,4"},
		},
		Attrs: map[string]any{"factor": 0.5}, Base: "Ascend910_9382", Set: map[string]string{"ub_bytes": "262144"},
		L2: "warm", Seed: 7, Cores: 2,
	}, r.Call)
	assert.Equal(t, 2, r.Blocks)
	assert.Equal(t, 2*2*64*4, r.Memory["ub"].PeakBytes)
}

func TestEveryFormOfAFileGivesTheSameResult(t *testing.T) {
	inScratch(t)
	x := counting(tensor.Float32, 1, 1)
	save(t, "Plain File, a=b 输入.NPY", x)
	save(t, "double.npy", counting(tensor.Float64, 1, 1))
	save(t, "half.npy", counting(tensor.Float16, 1, 1))
	save(t, "one.safetensors", x)
	save(t, "raw.bin", x)
	save(t, "fortran.npy", tensor.Must(x.Transpose(0, 1)))
	write(t, "fortran.npy", strings.Replace(read(t, "fortran.npy"), "False", "True ", 1))
	header := `{"other":{"dtype":"F32","shape":[4,4],"data_offsets":[0,64]},"x":{"dtype":"F32","shape":[4,4],"data_offsets":[64,128]},` +
		`"layers.0:w":{"dtype":"F32","shape":[4,4],"data_offsets":[128,192]}}`
	write(t, "many.safetensors", string(binary.LittleEndian.AppendUint64(nil, uint64(len(header))))+header+
		string(make([]byte, 64))+string(x.Bytes())+string(x.Bytes()))

	for _, args := range [][]string{
		{"x=Plain File, a=b 输入.NPY"}, {"x=double.npy"}, {"x=half.npy", "--dtype=fp32"}, {"x=half.npy", "--dtype=x=fp32"},
		{"x=one.safetensors"}, {"x=many.safetensors"}, {"x=many.safetensors:layers.0:w"}, {"x=fortran.npy"},
		{"x=raw.bin", "--dtype=fp32", "--shape=x=4x4"},
	} {
		r := decode[sim.Report](t, command("run scale --json",
			append([]string{"--output=y=Out, a=b 输出.npy", "--input"}, args...)...).exits(t, 0))
		assert.Equal(t, args[0][2:], r.Call.Inputs["x"].File)
		assert.Equal(t, counting(tensor.Float32, 2, 2).Bytes(), load(t, "Out, a=b 输出.npy").Bytes(), args)
		require.NoError(t, os.Remove("Out, a=b 输出.npy"))
	}
	command("run rescale --input x=half.npy --input wide=many.safetensors").rejects(t, `"layers.0:w"`)
	command("run scale --input x=half.npy --shape x=16").rejects(t, "--shape says 16")
	command("run scale --input x=half.npy --dtype int16").rejects(t, "--dtype x=int16")
}

func TestTypesOfFiles(t *testing.T) {
	inScratch(t)
	save(t, "single.npy", counting(tensor.Float32, 1, 1))
	save(t, "ints.npy", counting(tensor.Int32, 1, 1))
	r := decode[sim.Report](t, command("run rescale --json --dtype half --input x=single.npy --input wide=single.npy --input ids=ints.npy"))
	assert.Equal(t, tensor.Float16, r.Call.Inputs["x"].DType)
	assert.Equal(t, tensor.Float32, r.Call.Inputs["wide"].DType)
	assert.Equal(t, tensor.Int32, r.Call.Inputs["ids"].DType)

	missing := command("run rescale --input x=single.npy").exits(t, 1).stdout
	assert.Contains(t, missing, "161001")
	assert.Contains(t, missing, "give wide by")
}

func TestExpect(t *testing.T) {
	inScratch(t)
	save(t, "x.npy", counting(tensor.Float16, 1, 1))
	save(t, "y.bin", counting(tensor.Float16, 2, 2))
	save(t, "off.npy", counting(tensor.Float32, 2, 3))
	assert.Contains(t, command("run scale --input x=x.npy --expect y=y.bin").exits(t, 0).stdout,
		"y matches the expected values")
	r := decode[sim.Report](t, command("run scale --input x=x.npy --expect y=off.npy --json").exits(t, 1))
	assert.Equal(t, 15, r.Comparisons[0].Result.Mismatches)
	assert.Equal(t, []int{3, 3}, r.Comparisons[0].Result.WorstIndex)
	assert.NotContains(t, command("run scale --input x=x.npy --expect y=off.npy").stdout, "--atol")
	save(t, "small.npy", counting(tensor.Float16, 0, 1e-5))
	save(t, "zeros.npy", counting(tensor.Float16, 0, 0))
	assert.Contains(t, command("run scale --input x=small.npy --expect y=zeros.npy").exits(t, 1).stdout, "--atol")
	command("run scale --shape x=32 --expect y=y.bin").rejects(t, "y.bin")
}

func TestInputsNeverChange(t *testing.T) {
	inScratch(t)
	save(t, "x.npy", counting(tensor.Float16, 1, 1))
	write(t, "chip.toml", command("chips a2 --toml").stdout)
	before := read(t, "x.npy")
	const call = "run rescale --chip chip.toml --shape wide=1 --input x=x.npy "
	command(call+"--output x=./x.npy").rejects(t, "is an input")
	command(call+"--trace x.npy").rejects(t, "is an input")
	command(call+"--html chip.toml").rejects(t, "is an input")
	if os.Symlink("x.npy", "link.npy") == nil {
		command(call+"--output x=link.npy").rejects(t, "is an input")
	}
	command(call+"--output x=after.npy").exits(t, 0)
	assert.Equal(t, counting(tensor.Float16, 2, 2).Floats(), load(t, "after.npy").Floats())
	assert.Equal(t, before, read(t, "x.npy"))
}

func TestWhatAFailedRunWrites(t *testing.T) {
	for flags, want := range map[string][]string{
		"--shape x=15":      {"y.npy"},
		"--shape x=65536":   {"p.html", "y.npy"},
		"--tune tile=32768": {"deep", "p.html", "t.json", "y.npy"},
	} {
		inScratch(t)
		write(t, "y.npy", "earlier")
		o := command("run scale --json --explain --output y=y.npy --html p.html --trace t.json --msprof deep/prof "+flags).exits(t, 1)
		assert.False(t, decode[sim.Report](t, o).Completed)
		assert.Equal(t, want, filesHere(t), flags)
		assert.Equal(t, "earlier", read(t, "y.npy"))
	}
	command("run scale --shape x=65536 --past-limits").exits(t, 0)
}

func TestInterruptedRunWritesNothing(t *testing.T) {
	inScratch(t)
	stuck := make(chan struct{})
	defer close(stuck)
	for _, inKernel := range []bool{true, false} {
		ctx, cancel := context.WithCancel(t.Context())
		op := scale()
		op.Reference = func(c *sim.Call) []sim.Expected {
			if !inKernel {
				cancel()
				<-stuck
			}
			return scaled(c, "y")
		}
		op.Tiling = func(c *sim.TilingContext) (sim.Plan, error) {
			plan, err := tileScale(c, "y")
			main := plan.Kernel.Main
			plan.Kernel.Main = func(k *ascendc.Core) { cancel(); main(k) }
			return plan, err
		}
		o := runIn(ctx, []*sim.Operator{op}, "run", "scale", "--verify", "--output=y=y.npy", "--trace=t.json",
			tuneQuirk(quirkEndless))
		assert.Equal(t, outcome{130, "", "aicoresim: interrupted\n"}, o)
		assert.Empty(t, filesHere(t))
	}
}

func TestChecks(t *testing.T) {
	leak := tuneQuirk(quirkLeak)
	assert.Contains(t, command("run scale", leak).exits(t, 0).stdout, "warning[leak]")
	assert.Contains(t, command("run scale --warnings-fail", leak).exits(t, 1).stdout, "FAIL  scale on Ascend910B3: leak")
	assert.Contains(t, command("run scale --warnings-fail --disable leak", leak).exits(t, 0).stdout, "off: leak")
	command("run scale --warnings-fail --no-checks", leak).exits(t, 0)
	command("run scale --warnings-fail --no-checks --enable leak", leak).exits(t, 1)
	assert.Contains(t, command("run scale --max-instructions 999", tuneQuirk(quirkEndless)).exits(t, 1).stdout, "[runaway]")
}

func TestTextStaysOutOfJSON(t *testing.T) {
	const call = "run scale --values x=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 --print y --log-level debug"
	o := command(call, "--json", tuneQuirk(quirkPrint)).exits(t, 0)
	assert.True(t, decode[sim.Report](t, o).Completed)
	plain := command(call, tuneQuirk(quirkPrint)).stdout
	for _, words := range []string{"[aiv0 operators_test.go", "y (float16 16):", "32"} {
		assert.Contains(t, o.stderr, words)
		assert.Contains(t, plain, words)
	}
	assert.Contains(t, o.stderr, "tiled")
	assert.Empty(t, command("run scale").stderr)
}

func TestExplanationAndTimelineChoices(t *testing.T) {
	inScratch(t)
	type explained struct {
		Cycles      int64
		Explanation *struct{ Cycles int64 }
	}
	r := decode[explained](t, command("run scale --json --explain"))
	assert.Equal(t, r.Cycles, r.Explanation.Cycles)
	assert.Nil(t, decode[explained](t, command("run scale --json --html p.html")).Explanation)

	assert.Contains(t, command("run scale --trace one.json --trace-cores aiv7").exits(t, 0).stdout, "Wrote one.json")
	assert.Contains(t, read(t, "one.json"), "aiv7")
	assert.NotContains(t, read(t, "one.json"), "aiv8")
	command("run scale --trace late.json --trace-cores aiv7 --trace-window 1000:").exits(t, 0)
	assert.Contains(t, read(t, "one.json"), "Muls")
	assert.NotContains(t, read(t, "late.json"), "Muls")
}
