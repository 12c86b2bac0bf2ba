package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

// checkFlags choose the faults to look for, and when to give up on a kernel.
type checkFlags struct {
	enable, disable   []string
	off, warningsFail bool
	maxInstructions   int64
}

func (f *checkFlags) register(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.enable, "enable", nil, "also look for these `KINDS` of fault")
	flags.StringSliceVar(&f.disable, "disable", nil, "do not look for these `KINDS` of fault")
	flags.BoolVar(&f.off, "no-checks", false, "look only for faults that end a kernel, and those of --enable")
	flags.BoolVar(&f.warningsFail, "warnings-fail", false, "exit with 1 on a warning too")
	flags.Int64Var(&f.maxInstructions, "max-instructions", sim.DefaultMaxInstructions, "end a kernel after `N` calls")
}

// apply checks the flags, and puts them into the options of a launch.
func (f *checkFlags) apply(options *sim.Options) error {
	if f.maxInstructions < 1 {
		return fmt.Errorf("--max-instructions must be 1 or more, not %d", f.maxInstructions)
	}
	options.MaxInstructions = f.maxInstructions
	options.Checks = diag.Checks{
		Off:          f.off,
		WarningsFail: f.warningsFail,
		Enable:       kinds(f.enable),
		Disable:      kinds(f.disable),
	}
	return options.Checks.Validate()
}

func kinds(names []string) (list []diag.Kind) {
	for _, name := range names {
		list = append(list, diag.Kind(strings.TrimSpace(name)))
	}
	return list
}
