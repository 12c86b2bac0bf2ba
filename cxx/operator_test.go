package cxx_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/tooltest"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

const operators = "testdata/operators"

func loadOperator(t *testing.T, path string, source cxx.OperatorSource) *sim.Operator {
	t.Helper()
	tooltest.NeedCompiler(t)
	if !filepath.IsAbs(path) {
		path = filepath.Join(operators, path)
	}
	source.Paths = []string{path}
	op, err := cxx.LoadOperator(t.Context(), source)
	require.NoError(t, err)
	return op
}

type (
	tensors = map[string]*tensor.Tensor
	attrs   = map[string]any
)

func values(dtype tensor.DType, numbers ...float64) *tensor.Tensor {
	return tensor.Must(tensor.FromFloats(dtype, numbers))
}

func runOn(t *testing.T, chip string, op *sim.Operator, job sim.Job) *sim.Report {
	t.Helper()
	report, err := op.Run(t.Context(), simtest.Device(t, chip), job)
	require.NoError(t, err)
	return report
}

func runCall(t *testing.T, op *sim.Operator, call sim.Call) *sim.Report {
	t.Helper()
	return runOn(t, "910B3", op, sim.Job{Call: call})
}

func scaleCall(dtype tensor.DType, elements int) sim.Call {
	return sim.Call{Tensors: tensors{"x": tensor.Must(tensor.Placeholder(dtype, 2, elements/2))}, Attrs: attrs{"factor": 0.5}}
}

func loadScale(t *testing.T, path string) *sim.Operator {
	op := loadOperator(t, path, cxx.OperatorSource{})
	op.Reference = func(c *sim.Call) []sim.Expected {
		y := c.Tensors["x"].Floats()
		for i := range y {
			y[i] = c.Float("factor")*y[i] + 3
		}
		if bias := c.Tensors["bias"]; bias != nil {
			for i, b := range bias.Floats() {
				y[i] += b
			}
		}
		return []sim.Expected{{Name: "y", Values: y, Tolerance: tensor.Tolerance{Atol: 4e-3}}}
	}
	return op
}

func TestAProjectRunsWithItsOwnTiling(t *testing.T) {
	t.Parallel()
	op := loadScale(t, "scale_custom")
	assert.Equal(t, "ScaleCustom", op.Name)
	assert.Equal(t, []tensor.DType{tensor.Float32, tensor.Float16}, op.DTypes)

	report := runOn(t, "910B3", op, sim.Job{Call: scaleCall(tensor.Float16, 40*512), Verify: true})
	require.NoError(t, report.Err())
	assert.Equal(t, tensor.Shape{40 * 512}, report.Tensors["y"].Shape())
	stored, err := json.Marshal(report.Tiling)
	require.NoError(t, err)
	assert.JSONEq(t, `{"key": 1, "blocks": 40, "struct": "ScaleTiling", "bytes": 40, "fields": [
		{"name": "tile", "value": 256}, {"name": "share.buffers", "value": 2}, {"name": "share.elements", "value": 512},
		{"name": "factor", "value": 0.5}, {"name": "offsets", "value": [1, 2]}]}`, string(stored))

	timed := runOn(t, "910B3", op, sim.Job{Call: scaleCall(tensor.Float16, 40*512), Options: sim.Options{TimingOnly: true}})
	assert.Equal(t, report.Cycles, timed.Cycles)

	t.Run("an optional input, on another chip", func(t *testing.T) {
		call := scaleCall(tensor.Float32, 4096)
		call.Tensors["bias"] = tensor.Must(tensor.Placeholder(tensor.Float32, 4096))
		report := runOn(t, "310P3", op, sim.Job{Call: call, Verify: true})
		require.NoError(t, report.Err())
		assert.EqualValues(t, 2, report.Tiling.Key)
		assert.Equal(t, 8, report.Blocks)
	})
	t.Run("fewer cores", func(t *testing.T) {
		call := scaleCall(tensor.Float16, 40*512)
		call.MaxCores = 5
		report := runOn(t, "910B3", op, sim.Job{Call: call, Verify: true})
		require.NoError(t, report.Err())
		assert.Equal(t, 5, report.Blocks)
	})
	t.Run("tunings", func(t *testing.T) {
		call := scaleCall(tensor.Float16, 40*512)
		call.Tune = map[string]int{"tile": 128, "share.buffers": 1}
		tuned := runOn(t, "910B3", op, sim.Job{Call: call, Verify: true})
		require.NoError(t, tuned.Err())
		assert.Equal(t, (2+1)*128*2, tuned.Memory["ub"].PeakBytes)

		call.Tune = map[string]int{"block-dim": 39}
		assert.Equal(t, diag.OutputUnwritten, runCall(t, op, call).Diagnostics[0].Kind)

		call.Tune = map[string]int{"share.buffers": 256}
		_, err := op.Run(t.Context(), simtest.Device(t, "910B3"), sim.Job{Call: call})
		assert.ErrorContains(t, err, "share.buffers")
	})
	t.Run("refusals", func(t *testing.T) {
		with := func(name string, value any) sim.Call {
			call := scaleCall(tensor.Float16, 512)
			call.Attrs[name] = value
			return call
		}
		for want, call := range map[string]sim.Call{
			"scale_custom.cpp:20: 100 is no multiple of 256":                           scaleCall(tensor.Float16, 100),
			"(bfloat16), and on Ascend910B3 the definition takes (float32), (float16)": scaleCall(tensor.BFloat16, 512),
			"the attribute factor is required":                                         {Tensors: scaleCall(tensor.Float16, 512).Tensors},
			"x is required":                                                            {},
			"needs ClosedLibrary, which no source here defines":                        with("mode", "closed"),
			"scale_custom.cpp:18":                                                      with("mode", "crash"),
			"attribute offsets":                                                        with("offsets", "1,x"),
		} {
			assert.Contains(t, runCall(t, op, call).Refusal, want)
		}
		assert.Equal(t, sim.StatusNoKernel, runOn(t, "310B1", op, sim.Job{Call: scaleCall(tensor.Float16, 512)}).Status)
	})
}

func TestAKernelsOwnTilingStructIsNotGenerated(t *testing.T) {
	t.Parallel()
	op := loadOperator(t, "scale_custom", cxx.OperatorSource{Source: cxx.Source{Defines: []string{"OWN=int only"}}})
	_, err := op.Run(t.Context(), simtest.Device(t, "910B3"), sim.Job{Call: scaleCall(tensor.Float16, 512)})
	require.ErrorContains(t, err, "REGISTER_TILING_DEFAULT")
	assert.NotContains(t, err.Error(), "redefinition")
}

func TestAnEditOfAProjectIsBuilt(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my project")
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(operators, "scale_custom"))))
	run := func() *sim.Report { return runCall(t, loadScale(t, dir), scaleCall(tensor.Float16, 512)) }
	edit := func(file, from, to string) {
		text, err := os.ReadFile(filepath.Join(dir, file))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(strings.Replace(string(text), from, to, 1)), 0o600))
	}
	require.NoError(t, run().Err())

	edit("op_host/scale_custom_tiling.h", "uint16_t, tile", "uint64_t, tile")
	edit("op_kernel/scale_custom.cpp", "yGm[at]", "yGm[at + 16]")
	report := run()
	assert.Equal(t, diag.GMBounds, report.Diagnostics[0].Kind)
	assert.Equal(t, "scale_custom.cpp:36", report.Diagnostics[0].Site.String())

	edit("op_host/scale_custom.cpp", "set_tile(256)", "set_tiles(256)")
	_, err := cxx.LoadOperator(t.Context(), cxx.OperatorSource{Source: cxx.Source{Paths: []string{dir}}})
	assert.ErrorContains(t, err, "scale_custom.cpp:28")
}

// editedScale copies the project, and writes some files into it.
func editedScale(t *testing.T, files map[string]string) string {
	dir := filepath.Join(t.TempDir(), "aclnn_samples", "ScaleCustom")
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(operators, "scale_custom"))))
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func TestAProjectsBuildGivesItsKernelOptions(t *testing.T) {
	t.Parallel()
	kernel, err := os.ReadFile(operators + "/scale_custom/op_kernel/scale_custom.cpp")
	require.NoError(t, err)
	dir := editedScale(t, map[string]string{
		"../../CMakeLists.txt": "",
		"op_host/CMakeLists.txt": `if (BUILD_OPEN_PROJECT)
			add_ops_compile_options(OP_NAME ScaleCustom OPTIONS --cce-auto-sync=off -Werror)
			add_ops_compile_options(OP_NAME Other OPTIONS --cce-auto-sync=on -DOWN=,)
			endif()`,
		"op_kernel/CMakeLists.txt": `if ("${CMAKE_BUILD_TYPE}x" STREQUAL "Debugx")
			add_ops_compile_options(ALL OPTIONS -DOWN=,)
			endif()
			add_ops_compile_options(ALL COMPUTE_UNIT ascend310p OPTIONS -DOWN=,)
			add_ops_compile_options(ALL OPTIONS -DBY=5)`,
		"op_kernel/scale_custom.cpp": "static_assert(BY == 5);\n" + string(kernel),
	})
	found := runCall(t, loadScale(t, dir), scaleCall(tensor.Float16, 512)).Diagnostics
	require.NotEmpty(t, found)
	assert.Equal(t, diag.RaceInPipe, found[0].Kind)
}

func TestSetDataPtrWritesThrough(t *testing.T) {
	t.Parallel()
	host, err := os.ReadFile(operators + "/scale_custom/op_host/scale_custom.cpp")
	require.NoError(t, err)
	edited := strings.NewReplacer("ScaleTiling tiling;", `void* raw = context->GetRawTilingData()->GetData();
		ScaleTiling dropped, tiling; dropped.SetDataPtr(raw); dropped.set_tile(1); tiling.SetDataPtr(raw);
		char spare[64]; Share other; other.SetDataPtr(spare);`,
		"tiling.SaveToBuffer", "//").Replace(string(host))
	op := loadScale(t, editedScale(t, map[string]string{"op_host/scale_custom.cpp": edited}))
	require.NoError(t, runOn(t, "910B3", op, sim.Job{Call: scaleCall(tensor.Float16, 512), Verify: true}).Err())
}

func TestWhatIsInDoubtInAProjectIsRefused(t *testing.T) {
	t.Parallel()
	tooltest.NeedCompiler(t)
	host, err := os.ReadFile(operators + "/scale_custom/op_host/scale_custom.cpp")
	require.NoError(t, err)
	load := func(path string) error {
		_, err := cxx.LoadOperator(t.Context(), cxx.OperatorSource{Source: cxx.Source{Paths: []string{path}}})
		return err
	}
	assert.ErrorContains(t, load(editedScale(t, map[string]string{"op_host/old.cpp": string(host)})), "both have OP_ADD(ScaleCustom)")
	assert.ErrorContains(t, load(operators+"/scale_custom/op_kernel/scale_custom.cpp"), "name the project's folder")

	// A second operator, with a fixed number of blocks, the inference that msopgen writes, and no kernel.
	dir := editedScale(t, map[string]string{"op_host/count.cpp": `#include "register/op_def_registry.h"
		struct Count : ops::OpDef {
			explicit Count(const char* name) : OpDef(name) {
				Input("x").DataType({ge::DT_FLOAT});
				Output("y").DataType({ge::DT_INT32});
				SetInferDataType([](gert::InferDataTypeContext* c) { return c->SetOutputDataType(0, c->GetInputDataType(0)); });
				AICore().SetTiling([](gert::TilingContext* c) { return c->SetBlockDim(8); }).AddConfig("ascend910b");
			}
		};
		OP_ADD(Count);`})
	call := sim.Call{Tensors: tensors{"x": values(tensor.Float32, 1)}, MaxCores: 2}
	_, err = loadOperator(t, dir, cxx.OperatorSource{Kernel: "Count"}).Run(t.Context(), simtest.Device(t, "910B3"), sim.Job{Call: call})
	require.ErrorContains(t, err, "no source for the kernel Count")

	kernel := `extern "C" __global__ __aicore__ void count(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR) {}`
	require.NoError(t, os.WriteFile(filepath.Join(dir, "op_kernel", "count.cpp"), []byte("#include \"kernel_operator.h\"\n"+kernel), 0o600))
	assert.Contains(t, runCall(t, loadOperator(t, dir, cxx.OperatorSource{Kernel: "Count"}), call).Refusal, "launches 8 blocks even on a chip of 2")
}

func TestAProjectInARepository(t *testing.T) {
	t.Parallel()
	op := loadOperator(t, "repo/math/shift", cxx.OperatorSource{})
	call := sim.Call{Tensors: tensors{"x": values(tensor.Float32, 0.5, 1), "by": values(tensor.Int32, 3)}, Attrs: attrs{"times": 20}}
	report := runCall(t, op, call)
	require.NoError(t, report.Err())
	assert.Equal(t, []float64{60.5, 61}, report.Tensors["y"].Floats())
	assert.EqualValues(t, 1<<8, report.Tiling.Key)
	assert.Equal(t, "ShiftTiling", report.Tiling.Struct)
	assert.Equal(t, 16<<20+8, report.WorkspaceBytes)

	timed := runOn(t, "910B3", op, sim.Job{Call: call, Options: sim.Options{TimingOnly: true}})
	assert.Equal(t, report.Cycles, timed.Cycles, "a kernel that reads values is run again with them")

	call.Attrs["times"] = 30
	_, err := op.Run(t.Context(), simtest.Device(t, "910B3"), sim.Job{Call: call})
	assert.ErrorContains(t, err, "template arguments that are not selected")
}

func TestListsOfTensors(t *testing.T) {
	t.Parallel()
	op := loadOperator(t, "repo/math/negate_list", cxx.OperatorSource{ListLengths: map[string]int{"x": 2}, Outs: map[string]tensor.Shape{"unused": {2}}})
	report := runCall(t, op, sim.Call{Tensors: tensors{"x.0": values(tensor.Float32, 1), "x.1": values(tensor.Float32, 2, 3)}})
	require.NoError(t, report.Err())
	assert.Equal(t, []float64{-1}, report.Tensors["y.0"].Floats())
	assert.Equal(t, []float64{-2, -3}, report.Tensors["y.1"].Floats())
	assert.Equal(t, []float64{0, 0}, report.Tensors["unused"].Floats())
}

func TestABareKernel(t *testing.T) {
	t.Parallel()
	const signature = "line(GM_ADDR x, int32_t* counts, float* y, Line f, uint32_t n, bool twice)"
	op := loadOperator(t, "bare.cpp", cxx.OperatorSource{Kernel: "line", Outs: map[string]tensor.Shape{"y": {2}}})
	call := sim.Call{
		Tensors: tensors{"x": values(tensor.Float16, 1, 2), "counts": values(tensor.Int32, 100, 200)},
		Attrs:   attrs{"f.slope": 1.5, "f.offset.sign": -1, "f.offset.steps": "4,6", "n": 2, "twice": true},
	}
	report := runCall(t, op, call)
	require.NoError(t, report.Err())
	assert.Equal(t, []float64{93, 196}, report.Tensors["y"].Floats())
	assert.Equal(t, 40, report.Blocks)
	assert.Equal(t, []float64{-7, -4}, runOn(t, "910B3", op, sim.Job{Call: call, Omit: []string{"counts"}}).Tensors["y"].Floats())

	call.Attrs["n"] = -1
	assert.Contains(t, runCall(t, op, call).Refusal, "n: ")
	delete(call.Attrs, "n")
	assert.Equal(t, "the attribute n is required; the kernel is "+signature, runCall(t, op, call).Refusal)
	delete(call.Tensors, "counts")
	assert.Equal(t, "counts is required, and is null; the kernel is "+signature, runCall(t, op, call).Refusal)
	_, err := op.ParseAttr("m", "1")
	assert.ErrorContains(t, err, signature)

	op = loadOperator(t, "bare.cpp", cxx.OperatorSource{Kernel: "bump<int16_t, 4>", InPlace: []string{"x"}})
	report = runCall(t, op, sim.Call{Tensors: tensors{"x": values(tensor.Int16, 1, 2)}, MaxCores: 1})
	assert.Equal(t, []float64{5, 2}, report.Tensors["x"].Floats())

	for kernel, want := range map[string]string{"": "choose one with --kernel: line, bump", "bump": "is a template", "lime": "no kernel lime"} {
		source := cxx.OperatorSource{Source: cxx.Source{Paths: []string{filepath.Join(operators, "bare.cpp")}}, Kernel: kernel}
		_, err := cxx.LoadOperator(t.Context(), source)
		assert.ErrorContains(t, err, want)
	}
}
