package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/pflag"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
)

// jobFlags are those that run and sweep share, bar the design choices.
type jobFlags struct {
	tensors  tensorFlags
	attrs    pairs
	job      sim.Job // the fields that flags set directly
	l2       l2Flag
	checks   checkFlags
	logLevel string
}

func (f *jobFlags) register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.job.LikeVendor, "like-vendor", false, "the design that stands in for the vendor's kernel, as in correlate")
	f.tensors.register(flags)
	f.attrs.register(flags, "attr", "NAME=VALUE", "an attribute of the operator")
	job := &f.job
	flags.Uint64Var(&job.Seed, "seed", 1, "the seed `N` of generated tensors")
	f.l2.register(flags)
	flags.BoolVar(&job.PastLimits, "past-limits", false, "launch a call that a documented UB limit refuses")
	flags.BoolVar(&job.TimingOnly, "timing-only", false, "compute no values; the cycles are the same")
	flags.BoolVar(&job.Verify, "verify", false, "compare the outputs with the operator's float64 reference")
	flags.Func("rtol", "the relative tolerance `X` of comparisons (default: by type)", nonNegative(&job.Rtol))
	flags.Func("atol", "the absolute tolerance `X` of comparisons (default: by type)", nonNegative(&job.Atol))
	f.checks.register(flags)
	registerLogLevel(flags, &f.logLevel)
}

func registerLogLevel(flags *pflag.FlagSet, level *string) {
	flags.StringVar(level, "log-level", "", "log to stderr from this `LEVEL` up: debug, info, warn or error")
}

func nonNegative(target **float64) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || !(value >= 0) || math.IsInf(value, 0) {
			return errors.New("it must be a number, 0 or more")
		}
		*target = &value
		return nil
	}
}

// newJob reads the flags and the input files.
func (f *jobFlags) newJob(op *sim.Operator) (sim.Job, error) {
	job := f.job
	warm, err := f.l2.isWarm()
	if err != nil {
		return job, err
	}
	job.WarmL2 = warm
	if err := f.checks.apply(&job.Options); err != nil {
		return job, err
	}
	job.Attrs = map[string]any{}
	for _, name := range format.SortedKeys(f.attrs.values) {
		value, err := op.ParseAttr(name, f.attrs.values[name])
		if err != nil {
			return job, fmt.Errorf("--attr: %w", err)
		}
		job.Attrs[name] = value
	}
	err = f.tensors.addInputs(op, &job)
	return job, err
}

// logger is silent for an empty level.
func (a *app) logger(level string) (*zap.Logger, error) {
	if level == "" {
		return zap.NewNop(), nil
	}
	least, err := zapcore.ParseLevel(level)
	if err != nil {
		return nil, fmt.Errorf("--log-level must be debug, info, warn or error, not %q", level)
	}
	encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
	return zap.New(zapcore.NewCore(encoder, zapcore.AddSync(a.stderr), least)), nil
}

func parseCores(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("--cores must be a whole number, 1 or more, not %q", text)
	}
	return n, nil
}

func parseTuning(op *sim.Operator, name, text string) (int, error) {
	if err := checkNames(op, "tune", "tuning", []string{name}, format.TuningNames(op)); err != nil {
		return 0, err
	}
	t := op.Tunings[slices.Index(format.TuningNames(op), name)]
	n, err := strconv.Atoi(text)
	if err != nil || n < t.Min || n > t.Max {
		return 0, fmt.Errorf("--tune %s must be a whole number from %d to %d, not %q", name, t.Min, t.Max, text)
	}
	return n, nil
}
