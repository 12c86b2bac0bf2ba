package formulas

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/tensor"
)

// The counts are those of the vendor's source, when it runs on the simulator.
func TestStepsOverRowsAreTheVendors(t *testing.T) {
	const rows, columns, tmpBytes = 16, 256, 64 << 10
	type s = tensor.Shape
	var y, x, gamma, beta, mean, variance, other LocalTensor[float32]
	var p NormParams
	var tmp LibraryParams
	matrix, layer, batches := s{rows, columns}, s{1, rows, columns}, s{rows, 1, columns}
	para := LayerNormPara{ALength: rows, RLength: columns, RLengthWithPadding: columns}
	for name, c := range map[string]struct {
		steps int
		call  func()
	}{
		"Broadcast of a row":    {3, func() { Broadcast(y, x, matrix, s{1, columns}, 0, tmp) }},
		"Broadcast of a column": {2, func() { Broadcast(y, x, matrix, s{rows, 1}, 1, tmp) }},
		"Broadcast, ragged":     {3, func() { Broadcast(y, x, s{rows, 250}, s{rows, 1}, 1, tmp) }},
		"Arange":                {70, func() { Arange(y, 1, 1, rows*columns) }},
		"CumSum":                {17, func() { CumSum(y, other, x, CumSumInfo{Outter: rows, Inner: columns}, tmp) }},
		"Sum":                   {32, func() { SumRows(y, x, SumParams{Outter: rows, Inner: columns, N: columns}, tmp) }},
		"ReduceSum":             {5, func() { ReduceSumPattern(y, x, PatternAR, rows, columns, tmp) }},
		"ReduceMax":             {6, func() { ReduceMaxPattern(y, x, PatternAR, rows, columns, tmp) }},
		"ReduceMean":            {6, func() { ReduceMean(y, x, PatternRA, rows, columns, tmp) }},
		"Pad":                   {52, func() { Pad(y, x, 2, 4, 0, PadTilingFunc(s{rows, 250}, s{rows, 250}, tmpBytes, 4), tmp) }},
		"RmsNorm":               {58, func() { RmsNorm(y, x, gamma, 1, GetRmsNormTilingInfo(layer, layer, tmpBytes, 4, false), p) }},
		"Normalize":             {72, func() { Normalize(y, other, mean, variance, x, gamma, beta, 1, para, tmp) }},
		"LayerNormRstd": {127, func() {
			LayerNormRstd(y, mean, other, x, gamma, beta, 1, para, GetLayerNormRstdTilingInfo(matrix, tmpBytes, 4), tmp)
		}},
		"BatchNorm": {133, func() {
			BatchNorm(y, mean, variance, x, gamma, beta, 1, GetBatchNormNDTilingInfo(batches, batches, tmpBytes, 4, false), p)
		}},
		"GroupNorm": {86, func() {
			GroupNorm(y, mean, variance, x, gamma, beta, 1, GetGroupNormNDTilingInfo(s{1, rows, 16, 16}, tmpBytes, 4, false, 4), p)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			b, locals := new(bench), []*LocalTensor[float32]{&y, &x, &gamma, &beta, &mean, &variance, &other}
			var operands []*held[float32]
			for range locals {
				operands = append(operands, input[float32](b, uniform(1, rows*columns, 1, 2)))
			}
			o := b.run(t, "a2", tmpBytes, func() {
				for i, local := range locals {
					*local = operands[i].ub
				}
				tmp, p = b.shared(), NormParams{SharedTmpBuffer: b.tmp}
				c.call()
			})
			assert.Equal(t, c.steps, o.clean(t).steps)
		})
	}
}
