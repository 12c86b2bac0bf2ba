package terminal

import (
	"errors"
	"io"
	"syscall"
)

// A CheckedWriter remembers its first error, so that a result lost to a full disk does not pass.
// A reader that has seen enough and left is no error.
type CheckedWriter struct {
	io.Writer
	err error
}

func (w *CheckedWriter) Write(p []byte) (n int, err error) {
	if w.err != nil {
		return 0, w.err
	}
	n, err = w.Writer.Write(p)
	if errors.Is(err, syscall.EPIPE) {
		return len(p), nil
	}
	w.err = err
	return n, err
}

// Err returns the first error.
func (w *CheckedWriter) Err() error { return w.err }
