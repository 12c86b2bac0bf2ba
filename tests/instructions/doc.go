// Package instructions holds one small kernel for each instruction, so that a test fails for any that lacks an effect,
// a footprint, a cost, a wrapper or a test of its values.
//
// A new instruction needs one entry in the table of its unit: vector_test.go, transfer_test.go or control_test.go.
// Take its expected values from Go's math or from paper, and choose them so that a similar instruction would miss them.
// Strides, masks, types and faults are tested in package ascendc.
package instructions
