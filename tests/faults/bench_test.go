package faults_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

// BenchmarkChecks runs each operator's default call with the checks off and on in turn, so that other work on the
// host slows both alike, and reports the ratio.
func BenchmarkChecks(b *testing.B) {
	for _, op := range kernels.All() {
		for _, timingOnly := range []bool{false, true} {
			b.Run(op.Name+choose(timingOnly, "/timing-only", "/values"), func(b *testing.B) {
				d, job := simtest.Device(b, a2), sim.Job{Options: sim.Options{TimingOnly: timingOnly}}
				report, err := op.Run(b.Context(), d, job)
				require.NoError(b, err)
				job.Tensors = report.Tensors // so that making them is not timed

				timed := func(checks diag.Checks) time.Duration {
					job.Checks = checks
					start := time.Now()
					_, err := op.Run(b.Context(), d, job)
					require.NoError(b, err)
					return time.Since(start)
				}
				var off, on time.Duration
				for b.Loop() {
					off += timed(diag.Checks{Off: true})
					on += timed(diag.Checks{})
				}
				b.ReportMetric(on.Seconds()/off.Seconds(), "on/off")
			})
		}
	}
}
