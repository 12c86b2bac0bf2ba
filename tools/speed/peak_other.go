//go:build !unix

package main

import "os"

// peakBytes is 0, for unknown: the state of a finished process does not have it here.
func peakBytes(*os.ProcessState) float64 { return 0 }
