package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"

	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/cxx"
)

// connect gives a program its output. Under gdb that is the terminal itself, which gdb needs to edit a line.
func (e *execution) connect(options *cxx.Options) *programOutput {
	output := &programOutput{out: e.asides(e.json), console: e.stderr}
	e.options.Print = output
	switch {
	case !e.gdb:
		options.Stdout, options.Stderr = output, e.stderr
	case e.json:
		options.Stdout, options.Stderr = e.stderr.Direct(), e.stderr.Direct()
	default:
		options.Stdout, options.Stderr = e.stdout.Writer, e.stderr.Direct()
		output.gap = "\n"
	}
	return output
}

// A programOutput takes what a program and its kernels print, which may come from two goroutines.
type programOutput struct {
	mu      sync.Mutex
	out     io.Writer
	console *terminal.Console
	// gap would leave an empty line after the text so far.
	gap string
}

func (o *programOutput) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(text) > 0 {
		o.gap = "\n"
		if text[len(text)-1] != '\n' {
			o.gap = "\n\n"
		}
	}
	o.console.Clear()
	return o.out.Write(text)
}

// setApart parts the program's output, if there was any, from what follows.
func (o *programOutput) setApart() { fmt.Fprint(o.out, o.gap) }

// gdbUnfinished is gdb's exit status if the program has given it none.
const gdbUnfinished = 255

// gdbCommand goes before the executable.
func gdbCommand() ([]string, error) {
	gdb, err := exec.LookPath("gdb")
	if err != nil {
		return nil, errors.New("--gdb needs gdb, which is not on the PATH: install it, as with `sudo apt install gdb`")
	}
	return []string{gdb, "-q", "-return-child-result",
		"-ex", "skip -rfunction ^(AscendC|aicoresim)::", // step stays in the user's code
		"--args"}, nil
}

// withoutCtrlC leaves Ctrl-C to a debugger on the same terminal, for which it is no reason to end. SIGTERM still is.
func withoutCtrlC(ctx context.Context) (_ context.Context, stop func()) {
	swallowed := make(chan os.Signal, 1)
	signal.Notify(swallowed, os.Interrupt)
	ctx, cancel := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM)
	return ctx, func() {
		cancel()
		signal.Stop(swallowed)
	}
}
