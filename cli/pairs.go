package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/internal/format"
)

// A pairs is a repeatable flag of the form NAME=VALUE. Only the first "=" is special, so a value may be any file name.
type pairs struct {
	form   string
	values map[string]string
	// lastWins lets a name be given again.
	lastWins bool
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
	if earlier, ok := p.values[name]; ok && earlier != value && !p.lastWins {
		return fmt.Errorf("%s is already %q", name, earlier)
	}
	p.values[name] = value
	return nil
}

func (p *pairs) Type() string { return p.form }

func (p *pairs) String() string { return strings.Join(format.Assignments(p.values), " ") }
