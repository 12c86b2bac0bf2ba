package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/internal/site"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/tensor"
)

// A launch may pass over its kernel more than once: to warm L2, and again when it turns out to need values.
type launch struct {
	*Device
	kernel  Kernel
	args    []Arg
	options Options
	cores   []isa.Core
}

func (l *launch) run(ctx context.Context) (*Result, error) {
	measured := values
	if l.options.TimingOnly {
		measured = timingOnly
	}
	printed := &usedWriter{Writer: cmp.Or(l.options.Print, io.Discard)}
	l.options.Print = printed
	masks := l.masks
	again := func(why error) (*Result, error) {
		if printed.used {
			fmt.Fprintf(printed, "[starting again with values, since %s]\n", why)
		}
		l.masks = masks
		result, err := l.warmAndRun(ctx, privateValues, max(measured, privateValues))
		if errors.Is(err, ErrNeedsValues) {
			return nil, fmt.Errorf("%w: %w", why, err)
		}
		if result != nil && l.options.TimingOnly {
			result.Notes = append(result.Notes, fmt.Sprintf("values were computed after all: %s", why))
		}
		return result, err
	}

	result, err := l.warmAndRun(ctx, timingOnly, measured)
	if needs, ok := errors.AsType[*machine.NeedsValues](err); ok {
		result, err = again(needs)
	} else if err == nil && result.undecided != nil {
		why := fmt.Errorf("%s: two stores race, and only values tell whether their bytes differ", result.undecided)
		if l.canComputeValues() {
			result, err = again(why)
		} else {
			result.Notes, result.lacksInputs = append(result.Notes, why.Error()+"; this run cannot have any, so it assumes that they do"), true
		}
	}
	if result != nil {
		for _, a := range l.args {
			if !a.tensor.IsContiguous() {
				result.Notes = append(result.Notes, fmt.Sprintf("%s is not contiguous: it was packed on the host, which is not timed", a.name))
			}
		}
	}
	return result, err
}

func (l *launch) canComputeValues() bool {
	copied := 0
	for _, a := range l.args {
		if a.isRead() && !a.tensor.HasData() {
			return false
		}
		if a.role != memory.Input {
			copied += a.tensor.SizeBytes()
		}
	}
	return tensor.CheckHostMemory(copied) == nil
}

type usedWriter struct {
	io.Writer
	used bool
}

func (w *usedWriter) Write(p []byte) (int, error) {
	w.used = true
	return w.Writer.Write(p)
}

func (l *launch) warmAndRun(ctx context.Context, warming, measured mode) (*Result, error) {
	l2 := memory.NewL2(l.chip.L2Bytes)
	if l.options.after != nil {
		l2 = l.options.after.cacheFor(l.args)
	}
	if l.options.WarmL2 {
		quiet := Options{Checks: diag.Checks{Off: true}, MaxInstructions: l.options.MaxInstructions, Progress: l.options.Progress}
		if _, _, err := l.pass(ctx, l2, warming, quiet); err != nil {
			return nil, err
		}
	}
	result, masks, err := l.pass(ctx, l2, measured, l.options)
	if err == nil {
		l.masks = masks
	}
	if result != nil && l.options.after != nil {
		result.l2 = l2
	}
	return result, err
}

// pass runs the kernel once. A fault of the kernel's is in the result, and no error.
func (l *launch) pass(ctx context.Context, l2 *memory.L2, m mode, o Options) (*Result, map[isa.Core]machine.MaskRegister, error) {
	gm, download, err := upload(l.args, m)
	if err != nil {
		return nil, nil, err
	}
	var result *Result
	var masks map[isa.Core]machine.MaskRegister
	execute := func(job machine.Job) (r *Result, err error) {
		r, masks, err = l.execute(ctx, job, m, o)
		return r, err
	}
	if l.kernel.Foreign != nil { // C++ computes its offsets itself, and one that gets this far has not wrapped
		o.Checks.Disable = append(slices.Clip(o.Checks.Disable), diag.OffsetWidth)
	}
	job := machine.Job{GM: gm, L2: l2, Log: check.NewLog(l.chip.Name, o.Checks)}
	if l.kernel.Foreign != nil {
		result, err = l.kernel.Foreign(ctx, job, o, execute)
	} else {
		lines := &site.Table{Packages: goPackages}
		job.Source, job.Main = lines, func(c *machine.Core) { runGoKernel(c, lines, l.kernel.Main) }
		result, err = execute(job)
	}
	if err == nil || errors.Is(err, machine.ErrFault) {
		err = download()
	}
	return result, masks, err
}

// execute runs a job on the cores. There is a result even beside an error.
func (l *launch) execute(ctx context.Context, job machine.Job, m mode, o Options) (*Result, map[isa.Core]machine.MaskRegister, error) {
	config := machine.Config{
		Setup: check.Setup{Chip: l.chip, GM: job.GM, Residents: job.Residents, Cores: l.cores, BlockDim: l.kernel.BlockDim,
			Mixed: l.kernel.Type.isMixed() && l.chip.Split, Values: m != timingOnly, Log: job.Log},
		Pool: &l.pool, Main: job.Main, Source: job.Source, AutoSync: !l.kernel.NoAutoSync,
		MaxCalls: cmp.Or(o.MaxInstructions, DefaultMaxInstructions), Progress: o.Progress,
		Print: cmp.Or(o.Print, io.Discard), Masks: maps.Clone(l.masks),
	}
	cores := machine.NewLaunch(config)
	timed := pipeline.Launch{Chip: l.chip, L2: job.L2, Cores: l.cores, Blocks: max(l.kernel.BlockDim, len(l.cores)), Start: cores.Start}
	for _, listener := range o.Listeners {
		listener.Begin(l.chip, l.cores)
		timed.Listeners = append(timed.Listeners, listener)
	}

	stats, err := pipeline.Run(ctx, timed)
	cores.Finish(&stats, err == nil)
	result := newResult(l.chip)
	result.Blocks, result.Diagnostics, result.SkippedChecks = l.kernel.BlockDim, job.Log.All(), cores.Checks.Skipped()
	result.Completed, result.undecided = err == nil, cores.Checks.Undecided()
	result.summarise(l.cores, &stats, cores.Usage)
	result.findBottleneck(l.cores, &stats)
	result.findRoofline(l.chip, job.GM, &stats)
	return result, config.Masks, err
}
