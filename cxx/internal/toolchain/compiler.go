package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const howToInstall = "install g++ 12 or clang++ 14 or later (`sudo apt install g++` on Debian, Ubuntu and WSL; " +
	"`sudo dnf install gcc-c++` on Fedora and openEuler), or name one in CXX"

// Compiler returns the path of the C++ compiler: the one that CXX names, else g++, else clang++.
func Compiler() (string, error) {
	command, err := compilerCommand()
	if err != nil {
		return "", err
	}
	return command[0], nil
}

// compilerCommand returns the compiler and the words that follow it in CXX, as in "ccache g++".
func compilerCommand() ([]string, error) {
	if named := strings.TrimSpace(os.Getenv("CXX")); named != "" {
		for _, words := range [][]string{{named}, strings.Fields(named)} {
			if path, err := exec.LookPath(words[0]); err == nil {
				return append([]string{path}, words[1:]...), nil
			}
		}
		return nil, fmt.Errorf("CXX is %q, which is not a program that can be run: %s", named, howToInstall)
	}
	for _, name := range []string{"g++", "clang++"} {
		if path, err := exec.LookPath(name); err == nil {
			return []string{path}, nil
		}
	}
	return nil, errors.New("running Ascend C source needs a C++ compiler, and none is on the PATH: " + howToInstall)
}

type compiler struct {
	command []string
	// identity changes when the compiler does.
	identity string
	clang    bool
}

func findCompiler(ctx context.Context) (*compiler, error) {
	command, err := compilerCommand()
	if err != nil {
		return nil, err
	}
	c := &compiler{command: command}
	version, _, err := c.run(ctx, "", "--version")
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	c.clang = strings.Contains(version, "clang")
	if err != nil || !c.clang && !strings.Contains(version, "Free Software Foundation") {
		return nil, fmt.Errorf("%s is neither g++ nor clang++: %s", command[0], howToInstall)
	}
	c.identity = fmt.Sprintf("%q %s", command, version)
	return c, nil
}

// run returns the compiler's output and its messages. If the compiler refuses, the error is a [*CompileError].
func (c *compiler) run(ctx context.Context, input string, args ...string) (output, messages string, err error) {
	cmd := exec.CommandContext(ctx, c.command[0], slices.Concat(c.command[1:], args)...)
	cmd.Env = append(os.Environ(), "LC_ALL=C") // the messages are parsed
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	cmd.WaitDelay = time.Second
	err = cmd.Run()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.As(err, &exit) && stderr.Len() > 0:
		err = &CompileError{Message: stderr.String()}
	case err != nil:
		err = fmt.Errorf("%s: %w", c.command[0], err)
	}
	return stdout.String(), stderr.String(), err
}
