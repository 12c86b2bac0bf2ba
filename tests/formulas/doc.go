// Package formulas tests the activations, the maths functions and the quantising libraries: their values against math
// in float64, and their steps and scratch against those of the vendor's libraries.
//
// Kernels run without auto-sync, so that a barrier that a library lacks is a race.
package formulas
