// Package faults has no code. Its tests show that the checker finds each kind of fault, and nothing else.
//
// A fault is a pair: a small kernel, and the same kernel fixed. The comment "<- name" marks the line that the finding
// must point at, and "<- name note" each line that it must also name. Run with -v to read the findings.
//
// The race checker is also compared with a slow one that builds the happens-before graph, on random programs and on
// the built-in kernels with their flags and barriers dropped one at a time.
package faults
