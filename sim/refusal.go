package sim

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
)

// A Status is an aclnn return code.
type Status int

// The statuses that phase one returns.
const (
	StatusSuccess      Status = 0
	StatusParamNull    Status = 161001 // a required tensor is missing
	StatusParamInvalid Status = 161002 // an argument fails validation
	StatusTilingError  Status = 561002 // the host cannot tile the call
	StatusNoKernel     Status = 561003 // the chip does not have the operator
)

func (s Status) String() string {
	name, ok := map[Status]string{
		StatusSuccess: "ACLNN_SUCCESS", StatusParamNull: "ACLNN_ERR_PARAM_NULLPTR", StatusParamInvalid: "ACLNN_ERR_PARAM_INVALID",
		StatusTilingError: "ACLNN_ERR_INNER_TILING_ERROR", StatusNoKernel: "ACLNN_ERR_INNER_FIND_KERNEL_ERROR",
	}[s]
	if !ok {
		return fmt.Sprint(int(s))
	}
	return fmt.Sprintf("%d %s", int(s), name)
}

// A Refusal is phase one's answer to a call that the operator does not take. Nothing has been written.
type Refusal struct {
	Status Status
	// Reason gives the rule, and the value that breaks it.
	Reason string
	// Finding has the figures of a refusal for want of UB.
	Finding *diag.Finding
}

func (r *Refusal) Error() string { return fmt.Sprintf("refused with %s: %s", r.Status, r.Reason) }

// Refuse returns a [*Refusal].
func Refuse(status Status, format string, args ...any) error {
	return &Refusal{Status: status, Reason: fmt.Sprintf(format, args...)}
}

// RefuseForUB returns the [*Refusal] of a shape whose smallest tile does not fit. shape says what is too large, such
// as "S2 = 6121"; needs are the tile's buffers, by Name, Count and Bytes; and fits is the largest shape that does.
func RefuseForUB(shape string, needs []diag.Buffer, haveBytes int, fits string) error {
	f := &diag.Finding{Kind: diag.TilingInfeasible, Memory: "UB", LimitBytes: haveBytes, Remedy: "the largest that fits is " + fits}
	for _, b := range needs {
		b.OffsetBytes = f.NeedBytes
		f.Buffers, f.NeedBytes = append(f.Buffers, b), f.NeedBytes+b.Count*b.Bytes
	}
	f.Message = fmt.Sprintf("%s needs at least %d B of UB, and there are %d B: %d B too few", shape, f.NeedBytes, haveBytes, f.NeedBytes-haveBytes)
	return &Refusal{Status: StatusTilingError, Reason: f.Message, Finding: f}
}
