package cxx_test

import (
	"testing"

	"github.com/aicoresim/aicoresim/diag"
)

func TestVectorCalls(t *testing.T) {
	p := buildLibraryProgram(t, "910B3", "vector.asc")
	p.prints(t, map[string]string{
		"dequant":   "1 33 127 -3 -35 -1 30.5 0 31",
		"fused":     "4 127 0 124 15 3 9 2 3",
		"registers": "6 6 10 500 70 8",
		"modes":     "-7 2 -7 65504",
		"compare":   "7 2 2.5 66 2.5 2 -1 2.5 3",
		"gather":    "57 -1 41 57 7",
	})
	p.finds(t, map[string]libraryFault{
		"wrong scale": {diag.Parameter, "scale", "as a tensor of scales, but SetDeqScale last gave it a half"},
	})
}

func TestSortingAndLayouts(t *testing.T) {
	for _, chip := range []string{"910B3", "310P3"} {
		p := buildLibraryProgram(t, chip, "ordering.asc")
		p.prints(t, map[string]string{
			"sort":      "63 62 0 9 18 0",
			"merge":     "4 3",
			"topk":      "0 1 2 0 55 46 64 64",
			"transpose": "16 1 512 256 1 16 1",
			"copies":    "8 24 33 16",
		})
		p.finds(t, map[string]libraryFault{"wrong tiling": {diag.Parameter, "tiling", "the tiling is not one for the first 4"}})
		if chip == "910B3" {
			p.prints(t, map[string]string{"transdata": "544 1 16 0 2 16"})
		}
	}
}
