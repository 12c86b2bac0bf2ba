// Package formulas tests the libraries of the vector unit, from the activations to the normalisations: their values
// against plain Go in float64, and their steps and scratch against those of the vendor's libraries.
//
// Kernels run without auto-sync, so that a barrier that a library lacks is a race.
package formulas
