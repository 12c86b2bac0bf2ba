// Package tuning has the design choices that the built-in operators share, with their bounds, so that all name and
// describe them alike.
package tuning

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// MinTile is two blocks of any float type, which [kit.Columns] needs.
const MinTile = 32

// Quickest is the default of a size that an estimate chooses, together with the number of cores.
const Quickest = "the quickest, by an estimate from the chip's figures"

// maxTile is one that a single copy can move.
const maxTile = 1 << 18

// Buffers describes the tuning that every operator has.
func Buffers(byDefault string) sim.Tuning {
	return sim.Tuning{Name: "buffers", Doc: "buffers per queue; 2 overlap copies and arithmetic", DefaultDoc: byDefault,
		Min: 1, Max: 4, Values: []int{1, 2, 3, 4}}
}

// TileElements describes the tuning "tile".
func TileElements(doc, byDefault string) sim.Tuning {
	return sim.Tuning{Name: "tile", Doc: doc, DefaultDoc: byDefault, Min: MinTile, Max: maxTile,
		Values: []int{512, 1024, 1536, 2048, 3072, 4096, 6144, 8192, 12288, 16384, 24576, 32768}}
}

// BypassL2 describes the tuning "bypass-l2", which [kit.Input] applies.
func BypassL2() sim.Tuning {
	return Switch("bypass-l2", "1 reads the input past L2, which leaves L2 to the output",
		"1 if the input would push the output out of L2")
}

// Switch describes a tuning that is 0 or 1.
func Switch(name, doc, byDefault string) sim.Tuning {
	return sim.Tuning{Name: name, Doc: doc, DefaultDoc: byDefault, Max: 1, Values: []int{0, 1}}
}

// On settles a [Switch].
func On(c *sim.TilingContext, name string, otherwise bool) bool {
	if otherwise {
		return c.Tuning(name, 1) == 1
	}
	return c.Tuning(name, 0) == 1
}

// Either lists what an estimate should try for a tuning: the caller's value, or else the given ones.
func Either(c *sim.TilingContext, name string, values ...int) []int {
	if tuned, ok := c.Tune[name]; ok {
		return []int{tuned}
	}
	return values
}

// Rows describes the tuning "rows".
func Rows(byDefault string, most int) sim.Tuning {
	return sim.Tuning{Name: "rows", Doc: "rows per tile", DefaultDoc: byDefault, Min: 1, Max: most,
		Values: []int{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 512}}
}

// Pack describes the tuning "pack", which a [kit.Packer] applies.
func Pack() sim.Tuning {
	return Switch("pack", "1 takes the padding out of rows that are no multiple of 32 B, and stores a tile in one burst",
		"1 if that is faster than GM merges the rows' ends")
}

// Unbounded lists, for each float type, that UB does not limit a dimension. inputs makes those of a large call.
func Unbounded(c *chip.Chip, dimension string, inputs func(tensor.DType) map[string]*tensor.Tensor) []sim.Limit {
	var limits []sim.Limit
	for _, dtype := range kit.FloatsOn(c) {
		limits = append(limits, sim.Limit{DType: dtype, Dimension: dimension, Call: sim.Call{Tensors: inputs(dtype)}})
	}
	return limits
}

// LargestTile is the most elements, in whole blocks, that fit UB at bytesPerElement once reservedBytes are set aside.
// It is never below the least tile, so that a UB that is too small even for that shows up as a capacity finding.
func LargestTile(c *chip.Chip, dtype tensor.DType, bytesPerElement, reservedBytes int) int {
	return WholeBlocks(dtype, min(maxTile, max(MinTile, (c.UBTilingBytes-reservedBytes)/bytesPerElement)))
}

// WholeBlocks rounds a number of elements down to whole blocks.
func WholeBlocks(dtype tensor.DType, elements int) int {
	return elements - elements%(isa.BlockBytes/dtype.Size())
}
