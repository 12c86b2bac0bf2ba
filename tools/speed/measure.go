package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// A command is one side of a ratio. It runs without a shell.
type command struct {
	args, env []string
	// timesItself says that its time is the last word that it prints, in seconds, and not that of the process.
	timesItself bool
}

// A sample is what a command took. The memory is 0 where the host does not tell.
type sample struct{ seconds, peakMiB float64 }

// bestOf runs the commands in turn, so that a busy spell of the host falls on all of them.
func bestOf(ctx context.Context, rounds int, commands []command) ([]sample, error) {
	best := make([]sample, len(commands))
	for round := range rounds {
		for i, c := range commands {
			s, err := c.measure(ctx)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", strings.Join(c.args, " "), err)
			}
			if round > 0 {
				s = sample{min(s.seconds, best[i].seconds), min(s.peakMiB, best[i].peakMiB)}
			}
			best[i] = s
		}
	}
	return best, nil
}

func (c command) measure(ctx context.Context) (sample, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Env = append(os.Environ(), c.env...)
	cmd.Stderr = &stderr
	if c.timesItself {
		cmd.Stdout = &stdout
	}
	began := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	s := sample{time.Since(began).Seconds(), peakBytes(cmd.ProcessState) / mib}
	if !c.timesItself {
		return s, nil
	}
	var err error
	s.seconds, err = lastSeconds(stdout.String())
	return s, err
}

func lastSeconds(output string) (float64, error) {
	output = strings.TrimSpace(output)
	last := output[strings.LastIndexAny(output, " \t\n")+1:]
	seconds, err := strconv.ParseFloat(last, 64)
	if err != nil || !(seconds > 0) {
		return 0, fmt.Errorf("its output ends in %q, not in a number of seconds", last)
	}
	return seconds, nil
}
