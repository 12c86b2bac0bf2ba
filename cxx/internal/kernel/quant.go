package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/quant"
)

// The quantising libraries. Package quant describes each.

func (*Block) AscendQuant(a quant.Args, tmp frame.Tmp)              { quant.Quant(a, tmp) }
func (*Block) AscendDequant(a quant.DequantArgs, tmp frame.Tmp)     { quant.Dequant(a, tmp) }
func (*Block) AscendAntiQuant(a quant.AntiQuantArgs, tmp frame.Tmp) { quant.AntiQuant(a, tmp) }
