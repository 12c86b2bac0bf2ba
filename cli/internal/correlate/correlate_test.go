package correlate

import (
	"context"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/kernels/add"
	"github.com/aicoresim/aicoresim/kernels/matmul"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// sample has the profiler's layout. Its times are made up, for a chip like the default one.
func sample(t testing.TB) string {
	text, err := os.ReadFile("testdata/kernel_details.csv")
	require.NoError(t, err)
	return string(text)
}

func defaults() Options { return Options{Operators: kernels.All(), Chip: chip.Default(), L2: Model} }

func compare(t *testing.T, text string, o Options) *Result {
	t.Helper()
	p, err := Parse([]byte(text))
	require.NoError(t, err)
	result, err := p.Compare(t.Context(), o)
	require.NoError(t, err)
	return result
}

// profile takes rows with | between their cells, and ' for the profiler's quotes.
func profile(rows ...string) string {
	const head = "Type|Duration(us)|Input Shapes|Input Data Types|Output Shapes|Input Formats|Accelerator Core\n"
	return head + strings.ReplaceAll(strings.Join(rows, "\n"), "'", `"""`)
}

func TestRowsBecomeCalls(t *testing.T) {
	r := compare(t, sample(t), defaults())
	var calls []string
	for _, row := range r.Rows {
		calls = append(calls, strings.Join([]string{row.Name, row.Op, row.DType, row.Shapes, string(row.L2)}, " "))
	}
	assert.Equal(t, []string{
		"norm rmsnorm bfloat16 64x1x1024, 1024 warm",
		"up matmul bfloat16 64x256, 512x256 cold",
		"gate swiglu bfloat16 64x5120 warm",
		"down matmul float16 64x256, 256x128 cold",
		"残差 add float32 64x1x1024, 64x1x1024 warm",
		"scores softmax float16 8x64x128 warm",
		"slow add float16 512x1024, 512x1024 warm",
	}, calls)
	assert.Equal(t, []Skip{{8, "Add", broadcast, "the inputs are 4096, scalar"},
		{9, "ZerosLike", OtherOperator, ""}}, r.Skipped)
	assert.Empty(t, r.Warnings)
}

func TestAPredictionIsThatOfARun(t *testing.T) {
	for _, l2 := range []L2{Cold, Warm} {
		device, err := sim.NewDevice(chip.Default())
		require.NoError(t, err)
		report, err := matmul.Operator().Run(t.Context(), device,
			sim.Job{Options: sim.Options{WarmL2: l2 == Warm}, Call: sim.Call{
				Tensors: map[string]*tensor.Tensor{
					"a": tensor.Must(tensor.Placeholder(tensor.BFloat16, 64, 256)),
					"b": tensor.Must(tensor.Placeholder(tensor.BFloat16, 512, 256)),
				},
				Attrs: map[string]any{"transpose-b": true}, LikeVendor: true,
			}})
		require.NoError(t, err)
		o := defaults()
		o.L2 = l2
		row := compare(t, sample(t), o).Rows[1]
		assert.Equal(t, report.DurationUs, row.PredictedUs)
		assert.InDelta(t, (report.DurationUs-21.25)/21.25*100, row.ErrorPercent, 1e-9)
	}
}

func TestAttributesFollowFromShapes(t *testing.T) {
	for row, want := range map[string]map[string]any{
		"MatMul|5|'32,64;64,48'|FLOAT16;FLOAT16|'32,48'":   {"transpose-a": false, "transpose-b": false},
		"MatMulV2|5|'64,32;64,48'|FLOAT16;FLOAT16|'32,48'": {"transpose-a": true, "transpose-b": false},
		"MatMul|5|'8,64;48,64;48'|FLOAT16;FLOAT16;FLOAT":   {"transpose-a": false, "transpose-b": true},
		"matmulv3|5|'64,32;48,64'|FLOAT16;FLOAT16|N/A":     {"transpose-a": true, "transpose-b": true},
		"SwiGlu|5|'4,64,32'|FLOAT|'4,32,32'":               {"dim": 1},
		"Add|5|'1,64;64'|FLOAT;FLOAT|'1,64'":               nil,

		"MaskedSoftmaxWithRelPosBias|5|'2,2,16,16;;2,16,16'|FLOAT16;DT_UNDEFINED;FLOAT16|'2,2,16,16'": nil,
		"GroupedMatmulAdd|5|'64,32;64,48;2;2,32,48'|FLOAT16;FLOAT16;INT64;FLOAT|'2,32,48'":            nil,
		"EmbeddingRenorm|5|'100,64;8'|FLOAT;INT32|'100,64'":                                           nil,
	} {
		r := compare(t, profile(row), defaults())
		if assert.Len(t, r.Rows, 1, "%s: %v", row, r.Skipped) {
			assert.Equal(t, want, r.Rows[0].Attrs, row)
		}
	}
}

func TestSkippedRowsSayWhy(t *testing.T) {
	for _, c := range []struct {
		row    string
		reason Reason
		detail string
	}{
		{"Add|5|'8;8'|FLOAT;FLOAT|'8'|ND;ND|AI_CPU", otherCore, "AI_CPU"},
		{"|5|'8;8'|FLOAT;FLOAT", notRecorded, "no type"},
		{"Add|5|N/A|N/A", notRecorded, "no shapes"},
		{"Add|N/A|'8;8'|FLOAT;FLOAT", notRecorded, "no duration"},
		{"Add|0|'8;8'|FLOAT;FLOAT", notRecorded, "no duration"},
		{"Add|NaN|'8;8'|FLOAT;FLOAT", unreadable, `"NaN"`},
		{"Add|-5|'8;8'|FLOAT;FLOAT", unreadable, `"-5"`},
		{"Add|1e-320|'8;8'|FLOAT;FLOAT", unreadable, `"1e-320"`},
		{"Add|5|'8;8'|FLOAT", unreadable, "2 shapes"},
		{"SwiGlu|5|4096.6144|FLOAT", unreadable, `"4096.6144"`},
		{"SwiGlu|5|'-1,64'|FLOAT", unreadable, "-1,64"},
		{"Add|5|'64,1;1,64'|FLOAT;FLOAT", broadcast, "64x1, 1x64"},
		{"Add|5|'8;8'|INT64;INT64", otherType, "x is int64"},
		{"Add|5|'8;8'|BOOL;BOOL", otherType, "BOOL"},
		{"MatMul|5|'16,32;4,2,16,16'|FLOAT16;FLOAT16|'16,64'|ND;FRACTAL_NZ", otherFormat, "FRACTAL_NZ"},
		{"MatMul|5|'16,32;32,64;64;1'|FLOAT16;FLOAT16;FLOAT16;INT8", extraInput, "input 4"},
		{"MatMul|5|'16,32;32,64'|FLOAT16;FLOAT16|'16,65'", otherShape, "no product"},
		{"MatMul|5|'2,16,32;32,64'|FLOAT16;FLOAT16", otherShape, "not two matrices"},
		{"RmsNorm|5|'8,64'|FLOAT", otherShape, "gamma"},
		{"SwiGlu|5|'8,64'|FLOAT|'8,64'", otherShape, "gives 8x32"},
		{"SwiGlu|5|'8,63'|FLOAT", refused, "63"},
		{"MatMul|5|'16,4096;16,4096'|FLOAT16;FLOAT16", ambiguous, "transposed"}, // 16x16 or 4096x4096
		{"SwiGlu|5|4096128|FLOAT", ambiguous, `"4096128"`},
		{"SwiGlu|5|4,096,128|FLOAT", ambiguous, `"4,096,128"`},
		{"SwiGlu|5,5|4096,512|FLOAT", ambiguous, `"4096,512"`},
		{"SwiGlu|1,892|'8,64'|FLOAT", ambiguous, `"1,892" may be 1.892 or 1892`},
	} {
		r := compare(t, profile(c.row), defaults())
		if assert.Len(t, r.Skipped, 1, c.row) {
			assert.Equal(t, 2, r.Skipped[0].Line)
			assert.Equal(t, c.reason, r.Skipped[0].Reason, c.row)
			assert.Contains(t, r.Skipped[0].Detail, c.detail)
		}
	}
}

func TestAUsersOperatorRunsEachCallOnce(t *testing.T) {
	var tilings atomic.Int64
	mine := add.Operator()
	plan := mine.Tiling
	mine.Name, mine.Aliases = "my-sum", []string{"AddCustom"}
	mine.Tiling = func(c *sim.TilingContext) (sim.Plan, error) {
		tilings.Add(1)
		return plan(c)
	}
	o := defaults()
	o.Operators = []*sim.Operator{mine}
	const row = "AddCustom|5|'64;64'|FLOAT;FLOAT\n"

	compare(t, profile(row), o)
	once := tilings.Swap(0)
	r := compare(t, profile(strings.Repeat(row, 500), "AddCustom|5|'64;64'|FLOAT16;FLOAT16"), o)
	assert.Equal(t, 2*once, tilings.Load())
	assert.Equal(t, "my-sum", r.Operators[0].Op)
	assert.Equal(t, 501, r.Operators[0].Rows)
}

func TestSummaryTakesTheSizesOfErrors(t *testing.T) {
	s := summarise("op", []Row{
		{MeasuredUs: 10, PredictedUs: 5, ErrorPercent: -50}, {MeasuredUs: 10, PredictedUs: 11, ErrorPercent: 10},
		{MeasuredUs: 10, PredictedUs: 8, ErrorPercent: -20}, {MeasuredUs: 10, PredictedUs: 20, ErrorPercent: 100},
	})
	assert.InDeltaSlice(t, []float64{40, 44, 35, 45, 85},
		[]float64{s.MeasuredUs, s.PredictedUs, s.MedianPercent, s.MeanPercent, s.P90Percent}, 1e-9)
}

func TestAProfileContradictsAnotherChip(t *testing.T) {
	for name, want := range map[string]string{
		"910B4": "clock is 1800 MHz, but that of Ascend910B4 is 1650; try --chip Ascend910B3",
		"910B2": "AI_VECTOR_CORE kernels have 40 blocks, but Ascend910B2 has 48",
		"310P3": "AI_CORE kernels have 20 blocks, but Ascend310P3 has 8",
	} {
		c, err := chip.Lookup(name)
		require.NoError(t, err)
		assert.Contains(t, strings.Join(compare(t, sample(t), Options{Chip: c}).Warnings, ""), want)
	}
}

func TestCancelling(t *testing.T) {
	p, err := Parse([]byte(sample(t)))
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	o := defaults()
	o.Progress = func(int, int) { cancel() }
	_, err = p.Compare(ctx, o)
	assert.ErrorIs(t, err, context.Canceled)
}
