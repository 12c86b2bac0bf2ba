//go:build !linux

package wire

import (
	"errors"
	"os/exec"
)

type link struct{}

// Start fails: the program's runtime is written for Linux.
func Start(*exec.Cmd) (*Mailbox, error) {
	return nil, errors.New("running Ascend C source needs Linux: use WSL on Windows, or a container on macOS")
}

// Close has nothing to do.
func (*Mailbox) Close() error { return nil }

func (*link) wake() {}

func (*link) sleep() bool { return false }
