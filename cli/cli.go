// Package cli is the command line, as a library. A program whose main calls [Main] gets every command for the
// operators that it passes; the built-in ones have no privilege.
//
// Commands turn flags into a [sim.Job] and present its [sim.Report]. Results go to standard output, and logs, progress
// and errors to standard error. Colour and progress appear only on a terminal.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
)

const (
	exitPassed      = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// errFailed ends a command that has already printed why it did not pass.
var errFailed = errors.New("failed")

// A verbatimError is printed with its lines as they are, as a compiler's message must be.
type verbatimError struct{ error }

func (e verbatimError) Unwrap() error { return e.error }

// Main runs the process's command line for the given operators, and exits with the status that [Run] describes.
func Main(operators ...*sim.Operator) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	// A closed pipe, as after "| head", must not end the process before its files are written.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	collectWithinHostMemory()
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	a := newApp(name, os.Stdout, os.Stderr, operators)
	a.invocation = invocation(os.Args[0])
	os.Exit(a.execute(ctx, os.Args[1:]))
}

// Run runs one command line, given without the program's name, and returns its exit status: 0 if it passed, with
// warnings at most; 1 for a refusal, an error finding or a mismatch; 2 for a bad command line or file; and 130 if
// ctx was cancelled.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, operators ...*sim.Operator) int {
	return newApp("aicoresim", stdout, stderr, operators).execute(ctx, args)
}

// An app is what all commands share.
type app struct {
	name             string
	invocation       []string // for commands that are to be copied
	operators        []*sim.Operator
	stdout           *terminal.CheckedWriter
	terminal.Palette // of stdout
	stderr           *terminal.Console
}

func newApp(name string, stdout, stderr io.Writer, operators []*sim.Operator) *app {
	return &app{
		name:       name,
		invocation: []string{name},
		operators:  operators,
		stdout:     &terminal.CheckedWriter{Writer: stdout},
		Palette:    terminal.PaletteFor(stdout),
		stderr:     terminal.NewConsole(stderr),
	}
}

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.runCommand(),
		a.execCommand(),
		a.sweepCommand(),
		a.mergeCommand(),
		a.diffCommand(),
		a.correlateCommand(),
		a.limitsCommand(),
		a.opsCommand(),
		a.chipsCommand(),
		a.newCommand(),
	}
}

func (a *app) execute(ctx context.Context, args []string) int {
	root := &cobra.Command{
		Use:   a.name,
		Short: "Simulate kernels on Ascend AI Cores: are they right, are they safe, and how long do they take?",
		Example: a.examples(`
			$ ops
			$ run OP --verify
			$ exec add_custom.asc
			$ sweep OP --tune buffers=1,2 --chip a2,a3`),
		Version:       sim.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(a.commands()...)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	a.addCompletion(root)

	err := root.ExecuteContext(ctx)
	err = cmp.Or(a.stdout.Err(), err)
	switch {
	case err == nil:
		return exitPassed
	case errors.Is(err, errFailed):
		return exitFailed
	case ctx.Err() != nil:
		fmt.Fprintf(a.stderr, "%s: interrupted\n", a.name)
		return exitInterrupted
	}
	text := format.OneLine(err.Error())
	if _, ok := errors.AsType[verbatimError](err); ok && strings.Contains(err.Error(), "\n") {
		text = "the program cannot be built:\n" + err.Error()
	}
	fmt.Fprintf(a.stderr, "%s: %s\n", a.name, text)
	return exitBadInput
}

// addCompletion adds cobra's own command now, not when it executes, to give it examples. It keeps the root's output.
func (a *app) addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.Example = a.examples(`
			$ completion fish | source
			source <($ completion bash)`)
	}
}

// examples lays out a command's examples. "$" stands for the program, OP for the operator with the fewest inputs, and
// IN and OUT for that one's first input and output.
func (a *app) examples(text string) string {
	words := []string{"\t\t\t", "  ", "$ ", a.name + " "}
	if len(a.operators) > 0 {
		op := slices.MinFunc(a.operators, func(x, y *sim.Operator) int { return len(x.Inputs) - len(y.Inputs) })
		words = append(words, "OP", op.Name,
			"IN", cmp.Or(append(format.InputNames(op), "x")...), "OUT", cmp.Or(append(format.OutputNames(op), "y")...))
	}
	return strings.NewReplacer(words...).Replace(strings.TrimPrefix(text, "\n"))
}

func (a *app) operatorNames() (names []string) {
	for _, op := range a.operators {
		names = append(names, op.Name)
	}
	return names
}

func (a *app) operator(name string) (*sim.Operator, error) {
	for _, op := range a.operators {
		if op.Is(name) {
			return op, nil
		}
	}
	return nil, fmt.Errorf("there is no operator %q; there are %s", name, format.ListOrNone(a.operatorNames()))
}

// oneOperator is the cobra.PositionalArgs of a command that takes an operator.
func (a *app) oneOperator(cmd *cobra.Command, args []string) error {
	switch len(args) {
	case 0:
		return fmt.Errorf("%s needs an operator: %s", cmd.Name(), format.ListOrNone(a.operatorNames()))
	case 1:
		return nil
	}
	return fmt.Errorf("%s takes one operator, so %q is one argument too many", cmd.Name(), args[1])
}
