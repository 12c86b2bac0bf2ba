// Package defaults holds the built-in operators' default designs to the best that sweep --search finds.
package defaults

import (
	"bytes"
	"encoding/json"
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cli"
	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/sim"
)

var wide = flag.Bool("wide", false, "search every call, which takes many minutes")

// A call is a layer of a model. Its flags are shapes unless they start with a dash.
type call struct {
	layer, flags string
	quick        bool
}

// A linear layer stores its weight transposed, and the weight's gradient takes the layer's input so.
const transposed, gradient = " --attr=transpose-b=true", " --attr=transpose-a=true"

var calls = map[string][]call{
	"swiglu": {
		{"Llama 3 8B, decoding 16", "x=16x28672", true},
		{"Llama 2 7B, decoding 1", "x=1x22016 --dtype=bfloat16", false},
		{"Qwen2 7B, 128 tokens", "x=128x37888 --dtype=bfloat16", false},
		{"Llama 2 7B, 512 tokens", "x=512x22016", false},
		{"Llama 3 8B, 7168 tokens", "x=7168x28672", false},
		{"DeepSeek-V2-Lite expert", "x=4096x2816", false},
		{"Qwen3 0.6B", "x=1024x6144 --dtype=float32", false},
	},
	"add": {
		{"Llama 2 7B, decoding 16", "x=16x4096 --dtype=bfloat16", true},
		{"Llama 2 7B, decoding 1", "x=1x4096", false},
		{"Llama 2 7B, 128 tokens", "x=128x4096", false},
		{"Llama 2 7B, 2048 tokens", "x=2048x4096", false},
		{"Llama 2 13B, 8192 tokens", "x=8192x5120", false},
		{"BERT-base", "x=512x768 --dtype=float32", false},
	},
	"rmsnorm": {
		{"Llama 2 7B, decoding 16", "x=16x4096 --dtype=bfloat16", true},
		{"Llama 2 7B, decoding 1", "x=1x4096", false},
		{"Llama 2 13B, 128 tokens", "x=128x5120", false},
		{"Llama 2 7B, 2048 tokens", "x=2048x4096", false},
		{"Llama 2 70B, 8192 tokens", "x=8192x8192 --dtype=bfloat16", false},
		{"Qwen3, the heads of Q", "x=65536x128", false},
		{"T5-base", "x=4096x768 --dtype=float32", false},
	},
	"softmax": {
		{"Llama 2 7B, decoding", "src=32x4096", true},
		{"A router of 64 experts", "src=4096x64 --dtype=float32", false},
		{"BERT-base", "src=2x12x512x512", false},
		{"ViT-B, one image", "src=12x197x197", false},
		{"ViT-B", "src=8x12x197x197", false},
		{"ImageNet's classes", "src=256x1000 --dtype=float32", false},
	},
	"masked-softmax": {
		{"Swin-T, one image", "x=1x64x3x49x49 mask=64x49x49", true},
		{"Swin-T, stage 1", "x=32x64x3x49x49 mask=64x49x49", false},
		{"Swin-T, stage 4", "x=32x1x24x49x49", false},
		{"Swin-B at 384", "x=2x64x4x144x144 mask=64x144x144", false},
		{"BEiT-B", "x=32x1x12x197x197", false},
		{"CLIP ViT-B/32, two images", "x=2x1x12x50x50", false},
		{"SwinV2-T", "x=8x64x3x64x64 mask=64x64x64", false},
	},
	"embedding-renorm": {
		{"GPT-2, decoding 16", "self=50257x768 indices=16", true},
		{"BERT-base", "self=30522x768 indices=8x512", false},
		{"Llama 2 7B", "self=32000x4096 indices=2048 --dtype=bfloat16", false},
		{"DLRM, rows of 16", "self=1000000x16 indices=65536", false},
		{"DLRM, rows of 128", "self=1000000x128 indices=16384", false},
		{"DLRM, a small batch", "self=100000x64 indices=4096 --dtype=float32", false},
	},
	"grouped-matmul-add": {
		{"A small weight, many tokens", "x=16384x256 weight=16384x256 group-list=1", false},
		{"LoRA, one adapter", "x=2048x768 weight=2048x16 group-list=1", true},
		{"The same in 8 groups", "x=16384x256 weight=16384x256", false},
		{"Granite 3.0 1B-A400M", "x=2048x1024 weight=2048x512", false},
		{"DeepSeek-V2-Lite", "x=8192x2048 weight=8192x1408 --dtype=bfloat16", false},
		{"OLMoE", "x=4096x2048 weight=4096x1024", false},
		{"LoRA, 4 adapters", "x=8192x4096 weight=8192x16 group-list=4", false},
		{"BERT-base", "x=4096x768 weight=4096x768 group-list=1", false},
	},
	"matmul": {
		{"ViT-B, one image", "a=197x768 b=768x768", true},
		{"Swin-T, QKV", "a=6272x96 b=96x288", false},
		{"Swin-T, attention", "a=6144x49x32 b=6144x49x32" + transposed, false},
		{"ViT-B, attention", "a=96x197x64 b=96x197x64" + transposed, false},
		{"BERT-large, feed-forward", "a=512x1024 b=1024x4096", false},
		{"BERT-base, feed-forward", "a=1024x768 b=3072x768" + transposed, false},
		{"Llama 2 7B, decoding 1", "a=1x4096 b=4096x4096" + transposed, false},
		{"Llama 2 7B, decoding 16", "a=16x4096 b=11008x4096" + transposed, false},
		{"Llama 2 70B, K and V", "a=32x8192 b=8192x1024", false},
		{"Llama 2 7B, down", "a=256x11008 b=4096x11008" + transposed, false},
		{"Llama 2 7B, 2048 tokens", "a=2048x4096 b=4096x4096 --dtype=bfloat16" + transposed, false},
		{"Llama 2 7B, W8A8", "a=512x4096 b=4096x4096 --dtype=int8" + transposed, false},
		{"DeepSeek-V3, the router", "a=128x7168 b=256x7168" + transposed, false},
		{"ViT-L at 384, feed-forward", "a=577x1024 b=4096x1024" + transposed, false},
		{"BERT-base, the output's gradient", "a=4096x768 b=4096x768" + gradient, false},
		{"ViT-B, QKV's gradient", "a=1576x768 b=1576x2304" + gradient, false},
		{"Swin-T, feed-forward's gradient", "a=25088x96 b=25088x384" + gradient, false},
		{"LoRA's gradient", "a=2048x4096 b=2048x16" + gradient, false},
		{"ViT-B, V's gradient", "a=96x197x197 b=96x197x64" + gradient, false},
	},
}

func TestDefaultsAreWithinFivePercentOfASearch(t *testing.T) {
	for _, op := range kernels.All() {
		require.NotEmpty(t, calls[op.Name], op.Name)
		for _, c := range calls[op.Name] {
			if !c.quick && !*wide {
				continue
			}
			t.Run(op.Name+"/"+c.layer, func(t *testing.T) {
				var byDefault sim.Report
				var points []sim.Report
				command(t, &byDefault, c, "run", op.Name)
				// Without checks the search is quicker, and can only find more.
				command(t, &points, c, "sweep", op.Name, "--search", "--no-checks", "--checkpoint", filepath.Join(t.TempDir(), "points"))
				require.Greater(t, len(points), 20)
				best := points[0]
				t.Logf("%.2f us is %.1f%% behind %.2f us, on %d cores with %v", byDefault.DurationUs,
					100*(byDefault.DurationUs/best.DurationUs-1), best.DurationUs, best.Blocks, best.Tune)
				assert.LessOrEqual(t, byDefault.DurationUs, 1.05*best.DurationUs, "the default has %d cores and %v",
					byDefault.Blocks, byDefault.Tune)
			})
		}
	}
}

func TestEveryTuningListsValuesToSearch(t *testing.T) {
	for _, op := range kernels.All() {
		for _, tuning := range op.Tunings {
			require.Greater(t, len(tuning.Values), 1, "%s of %s", tuning.Name, op.Name)
			assert.IsIncreasing(t, tuning.Values)
			assert.GreaterOrEqual(t, tuning.Values[0], tuning.Min)
			assert.LessOrEqual(t, tuning.Values[len(tuning.Values)-1], tuning.Max)
		}
	}
}

func command(t *testing.T, result any, c call, args ...string) {
	t.Helper()
	for word := range strings.FieldsSeq(c.flags + " --timing-only --json") {
		if !strings.HasPrefix(word, "-") {
			word = "--shape=" + word
		}
		args = append(args, word)
	}
	var stdout, stderr bytes.Buffer
	require.Zero(t, cli.Run(t.Context(), args, &stdout, &stderr, kernels.All()...), stderr.String())
	require.NoError(t, json.Unmarshal(stdout.Bytes(), result))
}
