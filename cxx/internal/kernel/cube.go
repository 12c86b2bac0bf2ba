package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// The cube's calls. The devkit describes each.

func (*Block) LoadData(op isa.Op, dst, src devkit.View, params isa.LoadDataParams) {
	devkit.LoadData(op, dst, src, params)
}

// Mmad that is given no bias starts, with fromBiasTable, from the first row of that table.
func (b *Block) Mmad(c, left, right, bias devkit.View, fromBiasTable bool, params isa.MmadParams) {
	if fromBiasTable && !bias.IsSet() && !params.CmatrixInitVal {
		bias = b.onChip(isa.BT, 0, c.DType())
	}
	devkit.Mmad(c, left, right, bias, params)
}

func (*Block) Fixpipe(dst, src devkit.View, params isa.FixpipeParams) {
	devkit.Fixpipe(dst, src, params)
}

func (*Block) DataCopyMatrix(dst, src devkit.View, params devkit.DataCopyParams, relu bool) {
	devkit.DataCopyMatrix(dst, src, params, relu)
}
