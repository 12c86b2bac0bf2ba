package cxx

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

// An Outcome is all that one run of a program gave. Its JSON is what the command line prints.
type Outcome struct {
	Schema int `json:"schema"`
	// ExitCode is the program's. It is 1 if a finding stopped it, and 128 plus the signal if one killed it.
	ExitCode int `json:"exit_code"`
	// DurationUs is the simulated time of all launches together. Copies do not count.
	DurationUs float64 `json:"duration_us"`
	// Diagnostics are those of the host code.
	Diagnostics []diag.Finding `json:"diagnostics"`
	Launches    []*sim.Report  `json:"launches"`

	warningsFail bool
}

// Err says why the run failed: the first [*diag.Finding] that fails it, or the program's exit status.
func (o *Outcome) Err() error {
	for _, launch := range o.Launches {
		if err := launch.Err(); err != nil {
			return err
		}
	}
	for i := range o.Diagnostics {
		if f := &o.Diagnostics[i]; f.Severity == diag.Error || o.warningsFail {
			return f
		}
	}
	if o.ExitCode != 0 {
		return fmt.Errorf("the program exited with status %d", o.ExitCode)
	}
	return nil
}
