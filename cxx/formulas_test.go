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

func TestRowsAndShapes(t *testing.T) {
	p := buildLibraryProgram(t, "a2", "shapes.asc")
	p.prints(t, map[string]string{
		"moves":      "3 0 1 8 10.5 7 33 18 13 -7 16",
		"filters":    "2 -1 -1 3 0 6 32 0",
		"reduces":    "315 16 36 51 17.5 10 4",
		"normalises": "3 7 11.5 13 36 7 0.5 13 2 4 -3 0.5 40 20",
		"welford":    "2 4",
		"softmax":    "32 3 1 0.03125 144",
		"sizes":      "512 256 1536 1536 2432 2432 1 0 7744 800 0",
	})
	p.finds(t, map[string]libraryFault{
		"shapes":   {diag.Parameter, "shapes", "[2 16] cannot become [4 16]"},
		"size":     {diag.Parameter, "size", "the size of src is not"},
		"front":    {diag.Parameter, "front", "2 x 16 is no basic block"},
		"constant": {diag.Parameter, "constant", "leaves out the last 3"},
	})
}
