package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

// A pairs is a repeatable flag of the form NAME=VALUE. Only the first "=" is special, so a value may be any file name.
type pairs struct {
	form   string
	values map[string]string
}

func (p *pairs) register(flags *pflag.FlagSet, name, form, usage string) {
	p.form, p.values = form, map[string]string{}
	flags.Var(p, name, usage)
}

func (p *pairs) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return fmt.Errorf("it must be %s", p.form)
	}
	if earlier, ok := p.values[name]; ok && earlier != value {
		return fmt.Errorf("%s is already %q", name, earlier)
	}
	p.values[name] = value
	return nil
}

func (p *pairs) Type() string   { return p.form }
func (p *pairs) String() string { return strings.Join(assignments(p.values), " ") }

func openChip(name string, set map[string]string) (*chip.Chip, error) {
	c, err := chip.Open(name)
	if err != nil {
		return nil, err
	}
	if c, err = c.With(set); err != nil {
		return nil, fmt.Errorf("--set: %w", err)
	}
	return c, nil
}

// jobFlags are those that run and sweep share, bar the design choices.
type jobFlags struct {
	tensors  tensorFlags
	attrs    pairs
	job      sim.Job // the fields that flags set directly
	l2       string
	enable   []string
	disable  []string
	logLevel string
}

func (f *jobFlags) register(flags *pflag.FlagSet) {
	f.tensors.register(flags)
	f.attrs.register(flags, "attr", "NAME=VALUE", "an attribute of the operator")
	job := &f.job
	flags.Uint64Var(&job.Seed, "seed", 1, "the seed `N` of generated tensors")
	flags.StringVar(&f.l2, "l2", "cold", "L2's `STATE`: cold, or warm as an earlier run of the call leaves it")
	flags.BoolVar(&job.PastLimits, "past-limits", false, "launch a call that a documented UB limit refuses")
	flags.BoolVar(&job.TimingOnly, "timing-only", false, "compute no values; the cycles are the same")
	flags.BoolVar(&job.Verify, "verify", false, "compare the outputs with the operator's float64 reference")
	flags.Func("rtol", "the relative tolerance `X` of comparisons (default: by type)", nonNegative(&job.Rtol))
	flags.Func("atol", "the absolute tolerance `X` of comparisons (default: by type)", nonNegative(&job.Atol))
	flags.StringSliceVar(&f.enable, "enable", nil, "also look for these `KINDS` of fault")
	flags.StringSliceVar(&f.disable, "disable", nil, "do not look for these `KINDS` of fault")
	flags.BoolVar(&job.Checks.Off, "no-checks", false, "look only for faults that end a kernel, and those of --enable")
	flags.BoolVar(&job.Checks.WarningsFail, "warnings-fail", false, "exit with 1 on a warning too")
	flags.Int64Var(&job.MaxInstructions, "max-instructions", sim.DefaultMaxInstructions, "end a kernel after `N` calls")
	flags.StringVar(&f.logLevel, "log-level", "", "log to stderr from this `LEVEL` up: debug, info, warn or error")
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
	if job.WarmL2 = strings.EqualFold(f.l2, "warm"); !job.WarmL2 && !strings.EqualFold(f.l2, "cold") {
		return job, fmt.Errorf("--l2 must be cold or warm, not %q", f.l2)
	}
	if job.MaxInstructions < 1 {
		return job, fmt.Errorf("--max-instructions must be 1 or more, not %d", job.MaxInstructions)
	}
	job.Checks.Enable, job.Checks.Disable = kinds(f.enable), kinds(f.disable)
	if err := job.Checks.Validate(); err != nil {
		return job, err
	}
	job.Attrs = map[string]any{}
	for _, name := range sortedKeys(f.attrs.values) {
		value, err := op.ParseAttr(name, f.attrs.values[name])
		if err != nil {
			return job, fmt.Errorf("--attr: %w", err)
		}
		job.Attrs[name] = value
	}
	err := f.tensors.addInputs(op, &job)
	return job, err
}

func kinds(names []string) (list []diag.Kind) {
	for _, name := range names {
		list = append(list, diag.Kind(strings.TrimSpace(name)))
	}
	return list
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
	if err := checkNames(op, "tune", "tuning", []string{name}, tuningNames(op)); err != nil {
		return 0, err
	}
	t := op.Tunings[slices.Index(tuningNames(op), name)]
	n, err := strconv.Atoi(text)
	if err != nil || n < t.Min || n > t.Max {
		return 0, fmt.Errorf("--tune %s must be a whole number from %d to %d, not %q", name, t.Min, t.Max, text)
	}
	return n, nil
}

// splitList parts a comma list, without its repeats.
func splitList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// splitChips parts the lists of repeated --chip flags. The name of a file may itself have a comma.
func splitChips(lists []string) (names []string) {
	for _, list := range lists {
		if _, err := os.Stat(list); err == nil {
			names = append(names, list)
		} else {
			names = append(names, splitList(list)...)
		}
	}
	return names
}
