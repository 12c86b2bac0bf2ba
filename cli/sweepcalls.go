package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
)

// mostCalls is far more than a table can show. Each holds its input files.
const mostCalls = 1000

// A variant is the flags for one combination of a sweep's shapes and types.
type variant struct {
	tensors tensorFlags
	choices []sweep.Choice
}

// variants counts with the last list as the fastest digit.
func (f *tensorFlags) variants() ([]variant, error) {
	all := []variant{{tensors: *f}}
	times := func(name string, values []string, set func(f *tensorFlags, value string)) {
		if len(all) > mostCalls {
			return
		}
		var next []variant
		for _, v := range all {
			for _, value := range values {
				own := v
				if len(values) > 1 {
					own.choices = append(slices.Clip(v.choices), sweep.Choice{Name: name, Value: value})
				}
				own.tensors.shapes.values, own.tensors.dtypes = maps.Clone(v.tensors.shapes.values), maps.Clone(v.tensors.dtypes)
				set(&own.tensors, value)
				next = append(next, own)
			}
		}
		all = next
	}
	for _, name := range format.SortedKeys(f.shapes.values) {
		if list := f.shapes.values[name]; strings.ContainsAny(list, "xX×") { // 4,4096 is one shape
			shapes := splitList(strings.TrimSuffix(list, ","))
			if slices.Contains(shapes, "") {
				return nil, fmt.Errorf("--shape %s: the list %q has an empty shape", name, list)
			}
			times(sweep.ShapeAxis(name), shapes, func(f *tensorFlags, shape string) { f.shapes.values[name] = shape })
		}
	}
	for _, name := range format.SortedKeys(f.dtypes) {
		times(sweep.TypeAxis(name), format.Texts(f.dtypes[name]), func(own *tensorFlags, text string) {
			i := slices.Index(format.Texts(f.dtypes[name]), text)
			own.dtypes[name] = f.dtypes[name][i : i+1]
		})
	}
	if len(all) > mostCalls {
		return nil, fmt.Errorf("the lists of --shape and --dtype make over %d calls: shorten one", mostCalls)
	}
	return all, nil
}

// calls reads the flags and the files of each call. The device tells what a raw file of --expect holds.
func (f *sweepFlags) calls(ctx context.Context, op *sim.Operator, device *sim.Device) (calls []sweep.Call, err error) {
	variants, err := f.tensors.variants()
	for _, v := range variants {
		flags := f.jobFlags
		flags.tensors = v.tensors
		job, err := flags.newJob(op)
		if err != nil {
			return nil, err
		}
		if !f.withValues && !job.Verify && len(f.tensors.expect.values) == 0 {
			job.TimingOnly = true
		}
		if err := v.tensors.addExpected(ctx, op, device, &job); err != nil {
			return nil, err
		}
		calls = append(calls, sweep.Call{Job: job, Choices: v.choices})
	}
	return calls, err
}
