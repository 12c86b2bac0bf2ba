package cxx_test

import (
	"testing"

	"github.com/aicoresim/aicoresim/diag"
)

func TestFormulasAndQuantisation(t *testing.T) {
	p := buildLibraryProgram(t, "a2", "formulas.asc")
	p.prints(t, map[string]string{
		"endings": "1 16 0 16 0.25 0.75 0.841471 0.75 3",
		// The estimate of 1 / 1 is 511 / 512, and one term of the series makes exp(0.5) 1.5.
		"flags":   "0.845703 62.875 2.5 5 10 1 1 3 13 1.5 25 125 32",
		"quant":   "5 127 1 127 3 71 3 72 2 72",
		"dequant": "504 18 5 18 9 72 1156 70",
		"sizes":   "8000 512 8 0 12000 1536 1000 64 20256 1536 2000 256 4688 1088 4000 1024 12000",
	})
	p.finds(t, map[string]libraryFault{"scratch": {diag.TmpTooSmall, "scratch", "Tanh needs at least 128 B of scratch"}})
}
