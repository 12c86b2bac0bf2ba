package cxx_test

import (
	"testing"

	"github.com/aicoresim/aicoresim/diag"
)

func TestVectorCalls(t *testing.T) {
	p := buildLibraryProgram(t, "910B3", "vector.asc")
	p.prints(t, map[string]string{
		"dequant":   "1 33 127 -3 -35 -1 30.5 0 31",
		"fused":     "4 127 0 124 15 3 9",
		"registers": "6 6 10 500 70 8",
		"modes":     "-7 2 -7 65504",
	})
	p.finds(t, map[string]libraryFault{
		"wrong scale": {diag.Parameter, "scale", "as a tensor of scales, but SetDeqScale last gave it a half"},
	})
}
