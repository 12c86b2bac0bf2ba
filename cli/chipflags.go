package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
)

// chipFlags choose the one chip that a command simulates.
type chipFlags struct {
	name string
	set  pairs
}

func (f *chipFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.name, "chip", chip.Default().Name, "a SoC's or product's `NAME`, or a .toml or vendor .ini file")
	f.set.register(flags, "set", "KEY=VALUE", "override a figure of the chip, such as ub_bytes=256KB")
}

func (f *chipFlags) newDevice() (*sim.Device, error) {
	c, err := openChip(f.name, f.set.values)
	if err != nil {
		return nil, err
	}
	return sim.NewDevice(c)
}

func openChip(name string, set map[string]string) (*chip.Chip, error) {
	c, err := chip.Open(name)
	if err != nil {
		return nil, err
	}
	return setFigures(c, set)
}

func setFigures(c *chip.Chip, set map[string]string) (*chip.Chip, error) {
	c, err := c.With(set)
	if err != nil {
		return nil, fmt.Errorf("--set: %w", err)
	}
	return c, nil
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

// An l2Flag is the state in which a launch finds L2.
type l2Flag struct{ state string }

func (f *l2Flag) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.state, "l2", "cold", "L2's `STATE`: cold, or warm as an earlier run of the call leaves it")
}

func (f *l2Flag) isWarm() (bool, error) {
	warm := strings.EqualFold(f.state, "warm")
	if !warm && !strings.EqualFold(f.state, "cold") {
		return false, fmt.Errorf("--l2 must be cold or warm, not %q", f.state)
	}
	return warm, nil
}
