package sim

import (
	"context"
	"errors"

	"go.uber.org/zap"

	"github.com/aicoresim/aicoresim/internal/machine"
)

// LaunchJob is for the simulator's other front ends, and is no part of the compatible API. It runs a job once, with
// values, on the GM and L2 that the job brings. The kernel's Main is not used.
//
// A kernel that the chip cannot launch gets a [*Refusal]. A fault of the kernel's is in the report, and no error.
func (d *Device) LaunchJob(ctx context.Context, name string, kernel Kernel, job machine.Job, o Options) (*Report, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	if err := d.checkKernel(kernel); err != nil {
		if _, refused := errors.AsType[*Refusal](err); !refused {
			err = Refuse(StatusParamInvalid, "%v", err)
		}
		return nil, err
	}
	if err := d.acquire(ctx); err != nil {
		return nil, err
	}
	defer func() { <-d.busy }()

	d.Log.Info("launch", zap.String("kernel", name), zap.String("chip", d.chip.Name), zap.Int("blocks", kernel.BlockDim))
	o.TimingOnly = false
	l := &launch{Device: d, kernel: kernel, cores: d.coresFor(kernel)}
	result, masks, err := l.execute(ctx, job, values, o)
	report := newReport(&Operator{Name: name}, d.chip, &Call{}, &Job{Options: o})
	report.Result = *result
	if err != nil && !errors.Is(err, machine.ErrFault) {
		return report, err
	}
	d.Log.Info("finished", zap.Int64("cycles", result.Cycles), zap.Int("findings", len(result.Diagnostics)))
	d.masks = masks
	return report, nil
}
