package sim

import (
	"math"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A Result is what a launch did. It holds no host time, so equal launches give equal results.
type Result struct {
	// Completed is false if a fault stopped the kernel. The times are then those up to the fault.
	Completed bool `json:"completed"`
	Blocks    int  `json:"blocks"`
	// Instructions counts what the pipes of all cores executed, flags and barriers included.
	Instructions int64 `json:"instructions"`
	// Cycles and DurationUs are the profiler's task duration: from the launch until the slowest core ends.
	Cycles     int64   `json:"cycles"`
	DurationUs float64 `json:"duration_us"`
	// CoreUs is the mean time of a core.
	CoreUs  float64 `json:"core_us"`
	FreqMHz int     `json:"freq_mhz"`
	// Calibrated is false for a chip whose timing has not been compared with enough measurements.
	Calibrated bool `json:"calibrated"`
	// Bound is the key of the busiest pipe.
	Bound string `json:"bound"`
	// Bottleneck is what most of the duration goes to, which need not be that pipe's work.
	Bottleneck Bottleneck `json:"bottleneck"`
	// RooflineUs is the least time that the chip's peak rates allow for the launch's bytes and arithmetic, and Roof the
	// rate that sets it. RooflineDistance is the duration over that time. All are zero if nothing was moved or computed.
	RooflineUs       float64 `json:"roofline_us"`
	Roof             Roof    `json:"roof"`
	RooflineDistance float64 `json:"roofline_distance"`
	// Pipes has an entry for each [PipeKey]: its mean over the cores. In a mixed kernel those are the cube cores or
	// the vector cores, whichever keep that pipe busier.
	Pipes map[string]PipeUse `json:"pipes"`
	// Memory has "ub", and "l1", "l0a", "l0b", "l0c" and "bt" where they are used: the fullest on any core.
	Memory  map[string]memory.Usage `json:"memory"`
	Traffic pipeline.Traffic        `json:"traffic"`
	// CubeOps counts two for each multiply-add of an Mmad, and VectorOps one for each lane of a vector instruction.
	CubeOps   int64 `json:"cube_ops"`
	VectorOps int64 `json:"vector_ops"`

	// Diagnostics has the errors first, then the warnings.
	Diagnostics []diag.Finding `json:"diagnostics"`
	// SkippedChecks were asked for, but need values that this run did not have or could not judge.
	SkippedChecks []diag.Kind `json:"skipped_checks"`
	Notes         []string    `json:"notes"`

	// Cores has each core's share. It is not stored in reports.
	Cores []CoreResult `json:"-"`

	// undecided is a race that may be harmless, which only values can tell. lacksInputs says that some inputs had none.
	undecided   *diag.Site
	lacksInputs bool
	// l2 is as a launch of a sequence has left it.
	l2 *memory.L2
}

// PipeUse is how long a pipe had work under way, latency included and waits for flags not.
type PipeUse struct {
	BusyUs float64 `json:"busy_us"`
	// Ratio is that time over the core's. Pipes overlap, so ratios may add up to more than 1.
	Ratio float64 `json:"ratio"`
}

// A CoreResult is one core's share of a launch.
type CoreResult struct {
	Core   isa.Core
	TimeUs float64
	// BusyUs is indexed by [isa.Pipe].
	BusyUs [isa.NumPipes]float64
}

// PipeKey is the name of a pipe in the vendor's profiles, and in [Result.Pipes].
func PipeKey(p isa.Pipe) string {
	return [...]string{isa.S: "scalar", isa.V: "vec", isa.M: "mac", isa.MTE1: "mte1", isa.MTE2: "mte2", isa.MTE3: "mte3",
		isa.FIX: "fixpipe", isa.All: "all"}[p]
}

// newResult is the result of launching nothing.
func newResult(c *chip.Chip) *Result {
	r := &Result{
		FreqMHz: c.FreqMHz, Calibrated: c.Calibrated, Pipes: map[string]PipeUse{},
		Memory:      map[string]memory.Usage{"ub": memory.Unused(c, isa.UB)},
		Diagnostics: []diag.Finding{}, SkippedChecks: []diag.Kind{}, Notes: []string{},
	}
	for p := range isa.All {
		r.Pipes[PipeKey(p)] = PipeUse{}
	}
	return r
}

// rounded drops the digits that only the last bits of a division decide.
func rounded(v float64) float64 { return math.Round(v*1e4) / 1e4 }

func (r *Result) summarise(cores []isa.Core, stats *pipeline.Stats, usage func(isa.Space) memory.Usage) {
	r.Cycles, r.DurationUs = int64(math.Ceil(stats.End.Cycles())), math.Ceil(stats.End.Microseconds(r.FreqMHz)*1e4)/1e4
	r.Traffic = stats.Traffic
	for i, s := range stats.Cores {
		c := CoreResult{Core: cores[i], TimeUs: s.Time.Microseconds(r.FreqMHz)}
		for p, busy := range s.Busy {
			c.BusyUs[p] = busy.Microseconds(r.FreqMHz)
		}
		r.Cores = append(r.Cores, c)
		r.Instructions, r.CubeOps, r.VectorOps = r.Instructions+s.Instructions, r.CubeOps+s.CubeOps, r.VectorOps+s.VectorOps
		r.Completed = r.Completed && !s.Hung
	}
	for _, c := range r.Cores {
		r.CoreUs += c.TimeUs / float64(len(r.Cores))
	}
	r.CoreUs = rounded(r.CoreUs)
	for p := range isa.All {
		use := r.pipeUse(p)
		r.Pipes[PipeKey(p)] = use
		if use.BusyUs > r.Pipes[r.Bound].BusyUs {
			r.Bound = PipeKey(p)
		}
	}
	for space := isa.UB; int(space) < isa.NumSpaces; space++ {
		if u := usage(space); u.PeakBytes > 0 {
			r.Memory[strings.ToLower(space.String())] = u
		}
	}
}

// pipeUse is the mean over the cores of one kind. In a mixed kernel it takes the kind on which the pipe is busier, so
// that the idle MTE2 of the vector cores does not hide the busy one of the cube cores.
func (r *Result) pipeUse(p isa.Pipe) (use PipeUse) {
	for _, kind := range []isa.CoreKind{isa.Coupled, isa.AIC, isa.AIV} {
		var busyUs, timeUs, cores float64
		for _, c := range r.Cores {
			if c.Core.Kind == kind {
				busyUs, timeUs, cores = busyUs+c.BusyUs[p], timeUs+c.TimeUs, cores+1
			}
		}
		if timeUs > 0 && busyUs/cores > use.BusyUs {
			use = PipeUse{rounded(busyUs / cores), rounded(busyUs / timeUs)}
		}
	}
	return use
}
