package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkSteps gives the host's time for whole launches: of many cores, of queues, and of the cube.
func BenchmarkSteps(b *testing.B) {
	for _, name := range []string{"flag-add-2", "queue-add-2", "basic-matmul-1"} {
		b.Run(name, func(b *testing.B) {
			var instructions int64
			for b.Loop() {
				result, err := findSteps(name)[0].run(b.Context(), 1)
				require.NoError(b, err)
				instructions += result.Instructions
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(instructions), "ns/instruction")
		})
	}
}
