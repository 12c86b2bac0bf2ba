package sim

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

const (
	// Version is the simulator's.
	Version = "1.1.1"
	// Schema is the version of a report's format.
	Schema = 1
)

// A Report is all that one job gave. Its JSON is what the command line prints; lists in it are never null.
type Report struct {
	Schema  int    `json:"schema"`
	Version string `json:"version"`
	Op      string `json:"op"`
	// Step is the name of a call in a sequence.
	Step string `json:"step,omitempty"`
	Chip string `json:"chip"`
	// Status is phase one's code, and Refusal its reason if that is not 0.
	Status  Status `json:"status"`
	Refusal string `json:"refusal,omitempty"`
	// Call and Tune hold what was really used, defaults included, so that the run can be repeated.
	Call           CallRecord     `json:"call"`
	Tune           map[string]int `json:"tune"`
	WorkspaceBytes int            `json:"workspace_bytes"`
	// Tiling is what the tiling function of an operator project gave.
	Tiling *TilingRecord `json:"tiling,omitempty"`
	Result
	Comparisons []Comparison `json:"comparisons"`
	// Launches are the reports of a sequence's calls, up to the first that was refused or stopped.
	Launches []*Report `json:"launches,omitempty"`

	// Tensors has the call's tensors after the run. It is not stored in reports.
	Tensors map[string]*tensor.Tensor `json:"-"`
}

// A CallRecord describes a job without its data.
type CallRecord struct {
	// Source is nil for an operator in Go.
	Source *SourceRecord           `json:"source,omitempty"`
	Inputs map[string]TensorRecord `json:"inputs"`
	// Attrs has infinities and NaN as text, which JSON cannot hold as numbers.
	Attrs map[string]any `json:"attrs"`
	// Base is the built-in SoC that the chip started from, and Set the figures in which it differs.
	Base string            `json:"base"`
	Set  map[string]string `json:"set"`
	// L2 is "cold" or "warm".
	L2         string `json:"l2"`
	Seed       uint64 `json:"seed"`
	Cores      int    `json:"cores,omitempty"`
	TimingOnly bool   `json:"timing_only,omitempty"`
	PastLimits bool   `json:"past_limits,omitempty"`
	LikeVendor bool   `json:"like_vendor,omitempty"`

	// Expect has the files that the caller read expected outputs from. The other three are absent if they are the defaults.
	Expect          map[string]string `json:"expect,omitempty"`
	Rtol            *float64          `json:"rtol,omitempty"`
	Atol            *float64          `json:"atol,omitempty"`
	MaxInstructions int64             `json:"max_instructions,omitempty"`

	ChecksOff    bool        `json:"checks_off,omitempty"`
	Enable       []diag.Kind `json:"enable,omitempty"`
	Disable      []diag.Kind `json:"disable,omitempty"`
	WarningsFail bool        `json:"warnings_fail,omitempty"`
}

// A SourceRecord says how the command line made an operator of Ascend C source, or which program it ran.
type SourceRecord struct {
	Path     string   `json:"path"`
	Defines  []string `json:"defines,omitempty"`
	Includes []string `json:"includes,omitempty"`
	Kernel   string   `json:"kernel,omitempty"`
	// Outputs leaves out the inputs that are written InPlace.
	Outputs map[string]TensorRecord `json:"outputs,omitempty"`
	InPlace []string                `json:"in_place,omitempty"`
	Formats map[string]string       `json:"formats,omitempty"`
	Omit    []string                `json:"omit,omitempty"`

	Program bool     `json:"program,omitempty"`
	Callees []string `json:"callees,omitempty"`
	Args    []string `json:"args,omitempty"`
}

// A TilingRecord is what a kernel is launched with, after any tunings.
type TilingRecord struct {
	Key    uint64 `json:"key"`
	Blocks int    `json:"blocks"`
	// Struct is the type of the tiling data. If it cannot be told, there are no fields.
	Struct string        `json:"struct"`
	Bytes  int           `json:"bytes"`
	Fields []TilingField `json:"fields"`
}

// A TilingField is a number or an array of them. One within another struct is named as in "matmul.baseM".
type TilingField struct {
	Name string `json:"name"`
	// Value keeps all 64 bits of an integer.
	Value json.RawMessage `json:"value"`
}

// A TensorRecord describes a tensor.
type TensorRecord struct {
	DType tensor.DType `json:"dtype"`
	Shape []int        `json:"shape"`
	// Values are those of a small tensor that the caller spelt out, and File the file that the caller read it from.
	Values string `json:"values,omitempty"`
	File   string `json:"file,omitempty"`
}

func newReport(op *Operator, c *chip.Chip, call *Call, job *Job) *Report {
	record := CallRecord{
		Inputs: map[string]TensorRecord{}, Attrs: map[string]any{}, L2: "cold", Seed: job.Seed, Cores: call.MaxCores,
		TimingOnly: job.TimingOnly, PastLimits: call.PastLimits, LikeVendor: call.LikeVendor, Rtol: job.Rtol, Atol: job.Atol,
		ChecksOff: job.Checks.Off, Enable: job.Checks.Enable, Disable: job.Checks.Disable, WarningsFail: job.Checks.WarningsFail,
	}
	if record.Base, record.Set = c.Changes(); record.Set == nil {
		record.Set = map[string]string{}
	}
	if job.MaxInstructions != DefaultMaxInstructions {
		record.MaxInstructions = job.MaxInstructions
	}
	if job.WarmL2 {
		record.L2 = "warm"
	}
	for _, in := range op.Inputs {
		if t := call.Tensors[in.Name]; t != nil {
			record.Inputs[in.Name] = TensorRecord{DType: t.DType(), Shape: append([]int{}, t.Shape()...)}
		}
	}
	for name, value := range call.Attrs {
		if f, ok := value.(float64); ok && (math.IsInf(f, 0) || math.IsNaN(f)) {
			value = strconv.FormatFloat(f, 'g', -1, 64)
		}
		record.Attrs[name] = value
	}
	r := &Report{Schema: Schema, Version: Version, Op: op.Name, Chip: c.Name, Call: record, Tune: map[string]int{},
		Result: *newResult(c), Comparisons: []Comparison{}}
	for name, value := range call.Tune {
		r.Tune[name] = value
	}
	return r
}

func (r *Report) refuse(refusal *Refusal) {
	r.Status, r.Refusal = refusal.Status, refusal.Reason
	if f := refusal.Finding; f != nil {
		r.Diagnostics = append(r.Diagnostics, *f)
		ub := r.Memory["ub"]
		ub.PeakBytes, ub.Buffers = f.NeedBytes, append(ub.Buffers, f.Buffers...)
		r.Memory["ub"] = ub
	}
}

// Err says why the job failed: a [*Refusal], a [*diag.Finding], or a mismatch. It is nil if the job passed.
func (r *Report) Err() error {
	if r.Status != StatusSuccess {
		return &Refusal{Status: r.Status, Reason: r.Refusal}
	}
	for i := range r.Diagnostics {
		if f := &r.Diagnostics[i]; f.Severity == diag.Error || r.Call.WarningsFail {
			return f
		}
	}
	for _, c := range r.Comparisons {
		if !c.Result.OK() {
			return fmt.Errorf("%s against the %s values: %s", c.Output, c.Against, c.Result)
		}
	}
	return nil
}
