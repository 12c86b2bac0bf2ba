// Package simtest runs kernels in ordinary Go tests. A finding fails the test, and is printed at the kernel's line.
//
//	func TestGelu(t *testing.T) {
//		for _, report := range simtest.Run(t, gelu.Operator(), sim.Job{}, "a2", "300i") {
//			simtest.AtMostCycles(t, &report.Result, 200_000)
//		}
//	}
package simtest

import (
	"errors"
	"maps"
	"testing"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Device returns a device for a chip's name or file.
func Device(t testing.TB, chipName string) *sim.Device {
	t.Helper()
	c, err := chip.Open(chipName)
	if err != nil {
		t.Fatal(err)
	}
	d, err := sim.NewDevice(c)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// Run runs a job on each chip, or on the default one. Unless the job is timing-only, it is verified against the
// operator's reference. A refusal, a mismatch or any finding fails the test. The job's own tensors do not change.
func Run(t testing.TB, op *sim.Operator, job sim.Job, chips ...string) []*sim.Report {
	t.Helper()
	if len(chips) == 0 {
		chips = []string{chip.Default().Name}
	}
	job.Verify = job.Verify || !job.TimingOnly && op.CanVerify()
	if job.Print == nil {
		job.Print = t.Output()
	}
	var reports []*sim.Report
	for _, name := range chips {
		own := job
		own.Tensors = maps.Clone(job.Tensors)
		for _, out := range op.Outputs {
			if given := own.Tensors[out.Name]; given != nil {
				own.Tensors[out.Name] = given.Clone()
			}
		}
		report, err := op.Run(t.Context(), Device(t, name), own)
		if err != nil {
			t.Fatalf("%s on %s: %v", op.Name, name, err)
		}
		if err := report.Err(); clean(t, &report.Result) && err != nil {
			t.Errorf("%s on %s with %v: %v", op.Name, name, report.Call.Inputs, err)
		}
		reports = append(reports, report)
	}
	return reports
}

// Launch runs a kernel on a chip. Any finding fails the test.
func Launch(t testing.TB, chipName string, kernel sim.Kernel, args ...sim.Arg) *sim.Result {
	t.Helper()
	result := Try(t, chipName, kernel, args...)
	clean(t, result)
	return result
}

// Try runs a kernel that may be faulty. Its findings are in the result, and do not fail the test.
func Try(t testing.TB, chipName string, kernel sim.Kernel, args ...sim.Arg) *sim.Result {
	t.Helper()
	result, err := Device(t, chipName).Launch(t.Context(), kernel, args, sim.Options{Print: t.Output()})
	if _, isFinding := errors.AsType[*diag.Finding](err); err != nil && !isFinding {
		t.Fatal(err)
	}
	return result
}

func clean(t testing.TB, result *sim.Result) bool {
	t.Helper()
	for _, f := range result.Diagnostics {
		t.Error("\n" + f.Render())
	}
	return len(result.Diagnostics) == 0
}

// Close fails the test unless got holds the wanted values, in C order, within the default tolerance of its type.
func Close(t testing.TB, got *tensor.Tensor, want []float64) {
	t.Helper()
	expected, err := tensor.FromFloats(tensor.Float64, want, got.Shape()...)
	if err != nil {
		t.Fatal(err)
	}
	comparison, err := tensor.Compare(got, expected, tensor.DefaultTolerance(got.DType()))
	if err != nil {
		t.Fatal(err)
	}
	if !comparison.OK() {
		t.Error(comparison)
	}
}

// AtMostCycles fails the test if the launch took longer.
func AtMostCycles(t testing.TB, result *sim.Result, cycles int64) {
	t.Helper()
	if result.Cycles > cycles {
		t.Errorf("the launch took %d cycles, bound by %s; at most %d are allowed", result.Cycles, result.Bound, cycles)
	}
}
