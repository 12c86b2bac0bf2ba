package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/launches"
	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/internal/once"
	"github.com/aicoresim/aicoresim/sim"
)

// sweepSubject gives the grid its macros. The ID changes with the source, so that no point outlives an edit.
func (a *app) sweepSubject(ctx context.Context, name string, f *sweepFlags, grid *sweep.Grid) (_ sweep.Subject, id string, err error) {
	s, err := a.subject(ctx, name, &f.source, grid.Chips[0], f.tensors.named())
	isProgram := s.source != nil && !cxx.IsProject(name) && !f.describesACall()
	switch {
	case err != nil:
		return sweep.Subject{}, "", err
	case len(f.args)+len(f.callees) > 0 && !isProgram:
		return sweep.Subject{}, "", errors.New("only a program takes the projects that it calls, or arguments after --")
	case s.source == nil:
		s.sequence.supply(&f.tensors)
		f.alsoRead = s.sequence.paths()
		run := func(ctx context.Context, _ []string, d *sim.Device, job sim.Job) (*sim.Report, error) {
			return s.run(ctx, d, job)
		}
		return sweep.Subject{Operator: s.Operator, SharesWork: s.sequence == nil, Run: run}, s.sequence.digest(), nil
	}
	if s.source.Defines, grid.Macros, err = splitMacros(s.source.Defines); err != nil {
		return sweep.Subject{}, "", err
	}
	s.source.Warnings = nil // each build would repeat them
	id = sweep.Digest(s.source.Digest(), s.source.Defines, s.source.Kernel, s.source.Outs, s.source.InPlace, s.source.Formats, f.args)
	if !isProgram {
		subject, err := a.sweptOperator(ctx, s, grid)
		subject.SharesWork = cxx.IsProject(name)
		return subject, id, err
	}
	if len(f.cores) > 0 {
		return sweep.Subject{}, "", errors.New("a program chooses its own blocks, so it takes no --cores; make them a macro, for -D")
	}
	s.source.Paths = append(s.source.Paths, f.callees...)
	subject, built, err := a.sweptProgram(ctx, s, f.args, grid)
	return subject, id + built, err
}

func (f *sweepFlags) describesACall() bool {
	s := f.source.source
	return len(f.tensors.named())+len(f.attrs.values)+len(f.source.outs.values)+len(s.InPlace)+len(s.Kernel) > 0
}

// splitMacros parts those with one value from those with a list.
func splitMacros(defines []string) (fixed []string, lists map[string][]string, err error) {
	lists = map[string][]string{}
	for _, define := range defines {
		name, value, _ := strings.Cut(define, "=")
		switch values, err := spellOut(splitValues(value)); {
		case err != nil:
			return nil, nil, err
		case len(values) > 1 || rangeText.MatchString(value):
			lists[name] = values
		default:
			fixed = append(fixed, define)
		}
	}
	return fixed, lists, nil
}

// splitValues leaves alone the commas of Pair<1, 2>, f(1, 2), {1, 2} and "1,2".
func splitValues(text string) (values []string) {
	depth, quoted, start := 0, false, 0
	for i, c := range text + "," {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted && i < len(text):
		case strings.ContainsRune("({[", c) || c == '<' && strings.Contains(text[i:], ">"):
			depth++
		case strings.ContainsRune(")}]>", c):
			depth = max(0, depth-1)
		case c == ',' && (depth == 0 || i == len(text)):
			if value := strings.TrimSpace(text[start:i]); !slices.Contains(values, value) {
				values = append(values, value)
			}
			start = i + 1
		}
	}
	return values
}

func (s subject) with(macros []string) subject {
	source := *s.source
	source.Defines = slices.Concat(source.Defines, macros)
	return subject{source: &source}
}

// firstThatBuilds lets a sweep go on if only some of its macros' values are refused.
func firstThatBuilds(grid *sweep.Grid, build func(macros []string) error) (first error) {
	for macros := range grid.Builds {
		err := build(macros)
		if _, isRefused := errors.AsType[*cxx.CompileError](err); !isRefused {
			return err
		} else if first == nil {
			first = verbatimError{err}
		}
	}
	return first
}

// briefly keeps of a compiler's message the line that fits a table.
func briefly(err error) error {
	if _, isRefused := errors.AsType[*cxx.CompileError](err); isRefused {
		lines := strings.Split(err.Error(), "\n")
		return errors.New(lines[max(0, slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "error") }))])
	}
	return err
}

func (a *app) sweptOperator(ctx context.Context, s subject, grid *sweep.Grid) (swept sweep.Subject, err error) {
	var loaded once.Map[subject]
	load := func(macros []string) (subject, error) {
		return loaded.Get(fmt.Sprintf("%q", macros), func() (built subject, err error) {
			built = s.with(macros)
			built.Operator, err = cxx.LoadOperator(ctx, *built.source)
			return built, err
		})
	}
	swept.Run = func(ctx context.Context, macros []string, d *sim.Device, job sim.Job) (report *sim.Report, err error) {
		built, err := load(macros)
		if err == nil {
			report, err = built.run(ctx, d, job)
		}
		return report, briefly(err)
	}
	a.stderr.ProgressNow("compiling " + s.name())
	defer a.stderr.Clear()
	err = firstThatBuilds(grid, func(macros []string) error {
		built, err := load(macros)
		swept.Operator = built.Operator
		return err
	})
	return swept, err
}

// sweptProgram also gives a digest of what only a build can find: headers through CMake, and the projects that it calls.
func (a *app) sweptProgram(ctx context.Context, s subject, args []string, grid *sweep.Grid) (_ sweep.Subject, digest string, err error) {
	var built once.Map[*cxx.Program]
	build := func(macros []string, c *chip.Chip) (*cxx.Program, error) {
		return built.Get(fmt.Sprintf("%q %d", macros, c.Arch), func() (*cxx.Program, error) {
			return cxx.Build(ctx, s.with(macros).source.Source, c)
		})
	}
	// All points would write the same files in the current folder.
	var running sync.Mutex
	run := func(ctx context.Context, macros []string, d *sim.Device, job sim.Job) (*sim.Report, error) {
		program, err := build(macros, d.Chip())
		if err != nil {
			return nil, briefly(err)
		}
		running.Lock()
		defer running.Unlock()
		job.TimingOnly = false
		outcome, err := program.Run(ctx, d, cxx.Options{Args: args, Checks: job.Checks, Launch: func(string) sim.Options { return job.Options }})
		if err != nil {
			return nil, briefly(err)
		}
		if len(outcome.Launches) == 0 {
			return nil, errors.Join(errors.New("the program launches no kernel"), outcome.Err())
		}
		report := launches.Sum(outcome, s.name())
		report.Call.Source = s.with(macros).record()
		report.Call.Source.Program, report.Call.Source.Args = true, portableWords(args)
		return report, nil
	}
	a.stderr.ProgressNow("compiling " + s.name())
	defer a.stderr.Clear()
	err = firstThatBuilds(grid, func(macros []string) error {
		program, err := build(macros, grid.Chips[0])
		if err == nil {
			digest = program.Digest()
		}
		return err
	})
	return sweep.Subject{Operator: &sim.Operator{Name: s.name()}, Run: run}, digest, err
}
