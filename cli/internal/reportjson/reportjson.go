// Package reportjson reads the report that --json prints, and that each point of a sweep holds.
package reportjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/aicoresim/aicoresim/sim"
)

// Read reads a report's JSON, of this or any earlier schema.
func Read(r io.Reader) (*sim.Report, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	var head struct{ Schema int }
	if err := json.Unmarshal(text, &head); err != nil {
		return nil, fmt.Errorf("not a report: %w", err)
	}
	switch {
	case head.Schema < 1:
		return nil, errors.New(`not a report: it has no "schema"`)
	case head.Schema > sim.Schema:
		return nil, fmt.Errorf("the report has schema %d, from a newer aicoresim; this one reads up to %d", head.Schema, sim.Schema)
	}
	report := &sim.Report{}
	if err := json.Unmarshal(text, report); err != nil {
		return nil, fmt.Errorf("not a report: %w", err)
	}
	if slices.Contains(report.Launches, nil) {
		return nil, errors.New("not a report: one of its launches is null")
	}
	return report, nil
}
