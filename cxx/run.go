package cxx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/aicoresim/aicoresim/cxx/internal/host"
	"github.com/aicoresim/aicoresim/cxx/internal/kernel"
	"github.com/aicoresim/aicoresim/cxx/internal/symbols"
	"github.com/aicoresim/aicoresim/cxx/internal/wire"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

// Options say how to run a program. With the zero value it has no input, and its output is discarded.
type Options struct {
	// Args follow the program's name, and Dir is where it runs.
	Args           []string
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Checks are for the host code, and for launches unless Launch is set.
	Checks diag.Checks
	// NoAutoSync is the vendor's --cce-auto-sync=off, for all kernels.
	NoAutoSync bool
	// Launch, if set, is asked once for each launch, with its kernel's name.
	Launch func(name string) sim.Options
	// Launched, if set, gets each launch's report when the kernel ends. What the host does next may add a finding to it.
	Launched func(*sim.Report)
	// Debugger is a command to put before the program, such as gdb --args.
	Debugger []string

	// For the programs of an operator: see [host.Options].
	given                        *host.Given
	maxCubeCores, maxVectorCores int
}

// Run runs the program's main, and simulates every launch. What the program does wrong is in the outcome, and no error.
func (p *Program) Run(ctx context.Context, device *sim.Device, o Options) (*Outcome, error) {
	if c := device.Chip(); c.Arch != p.arch {
		return nil, fmt.Errorf("the program was built for another architecture than that of %s", c.Name)
	}
	if err := o.Checks.Validate(); err != nil {
		return nil, err
	}
	table, err := p.symbols()
	if err != nil {
		return nil, err
	}
	childCtx, kill := context.WithCancel(ctx)
	defer kill()
	cmd := p.command(childCtx, o)
	mailbox, err := wire.Start(cmd)
	if err != nil {
		return nil, err
	}

	s := newServer(ctx, device, o, mailbox, table, p.callees)
	err = s.serve()
	if err != nil {
		kill()
	}
	outcome := &Outcome{Schema: sim.Schema, warningsFail: o.Checks.WarningsFail}
	outcome.Launches, outcome.Diagnostics, outcome.DurationUs = s.runtime.Finish()
	for _, launch := range outcome.Launches {
		respell(launch.Diagnostics)
	}
	closed := mailbox.Close()
	if _, exited := errors.AsType[*exec.ExitError](closed); exited || errors.Is(closed, exec.ErrWaitDelay) {
		closed = nil
	}
	if err := cmp.Or(ctx.Err(), err, closed); err != nil {
		return nil, err
	}
	outcome.ExitCode = cmd.ProcessState.ExitCode()
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		outcome.ExitCode = 128 + int(status.Signal())
		if isInterruption(ctx, status.Signal()) {
			return nil, ctx.Err()
		}
	}
	return outcome, nil
}

// isInterruption gives a signal that was sent to the whole process group the time to reach this process too.
func isInterruption(ctx context.Context, signal syscall.Signal) bool {
	if signal == syscall.SIGINT || signal == syscall.SIGTERM || signal == syscall.SIGHUP {
		select {
		case <-ctx.Done():
		case <-time.After(200 * time.Millisecond):
		}
	}
	return ctx.Err() != nil
}

func (p *Program) command(ctx context.Context, o Options) *exec.Cmd {
	words := slices.Concat(o.Debugger, []string{p.executable.Path}, o.Args)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = o.Dir, o.Stdin, o.Stdout, o.Stderr
	// A process that the program has started may keep its output open.
	cmd.WaitDelay = time.Second
	return cmd
}

// A server serves the calls of a program's host code.
type server struct {
	mailbox  *wire.Mailbox
	calls    *wire.Stream
	lines    *kernel.Lines
	runtime  *host.Runtime
	launcher *kernel.Launcher
}

func newServer(ctx context.Context, device *sim.Device, o Options, mailbox *wire.Mailbox, table *symbols.Table, called *callees) *server {
	s := &server{mailbox: mailbox, calls: mailbox.Stream(wire.Host), lines: kernel.NewLines(mailbox, table)}
	s.runtime = host.New(device, host.Options{
		Launch: func(name string) sim.Options {
			options := sim.Options{Checks: o.Checks}
			if o.Launch != nil {
				options = o.Launch(name)
			}
			mailbox.SetPatience(patienceMs(options))
			return options
		},
		Launched: func(report *sim.Report) {
			if o.Launched != nil {
				respell(report.Diagnostics)
				o.Launched(report)
			}
		},
		Checks: o.Checks,
		Here:   s.here,
		NameAt: func(site *diag.Site) string { return table.Argument(site, "aclrtMalloc") },
		Given:  o.given,

		PlanOperator: func(request []byte) (host.Plan, error) {
			call := &aclnnCall{server: s, ctx: ctx, device: device, options: o, addresses: map[string]int64{}}
			return call.plan(called, request)
		},
		MaxCubeCores:   o.maxCubeCores,
		MaxVectorCores: o.maxVectorCores,
	})
	s.launcher = kernel.NewLauncher(ctx, s.runtime, s.lines, s.calls, serveKernel)
	s.launcher.NoAutoSync = o.NoAutoSync
	return s
}

// patienceMs is how long a kernel may compute between two calls: 10 s with the default budget of instructions.
func patienceMs(o sim.Options) uint32 {
	const instructionsPerMs, leastMs, mostMs = 40_000, 200, 1 << 30
	budget := cmp.Or(o.MaxInstructions, sim.DefaultMaxInstructions)
	return uint32(min(max(budget/instructionsPerMs, leastMs), mostMs))
}

func (s *server) here() *diag.Site { return s.lines.Of(s.calls) }

// serve returns when the program has ended, or has been told to.
func (s *server) serve() (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the program's calls make no sense, perhaps since a wild pointer has overwritten them: %v", r)
		}
	}()
	for !s.runtime.Stopped() && s.launcher.Err == nil {
		call, err := s.calls.Next()
		if errors.Is(err, wire.ErrEnded) {
			return nil
		}
		if !serveHost(s.launcher, s.runtime.Calls(), s.calls, call) {
			s.runtime.Report(diag.Finding{Kind: diag.Parameter, Site: s.here(),
				Message: "host code makes a call that only a kernel has",
				Remedy:  "make the call, or declare the TPipe, within the kernel"})
		}
	}
	s.mailbox.Dismiss()
	return s.launcher.Err
}
