package terminal

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// A Console is standard error, with a line of progress below what is written to it. Goroutines may share it.
type Console struct {
	mu       sync.Mutex
	out      io.Writer
	terminal bool
	next     time.Time // of the next drawing
	shown    int       // columns of the line on the screen
}

// A command that ends within quietFor shows no progress.
const quietFor, redrawEvery = 400 * time.Millisecond, 100 * time.Millisecond

// NewConsole returns a console that shows progress if w is a terminal.
func NewConsole(w io.Writer) *Console {
	return &Console{out: w, terminal: isTerminal(w), next: time.Now().Add(quietFor)}
}

// Direct returns what the console writes to, for a process that is to have the terminal to itself.
func (c *Console) Direct() io.Writer { return c.out }

func (c *Console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	return c.out.Write(p)
}

// Progress replaces the line, on a terminal, unless that was done a moment ago.
func (c *Console) Progress(line func() string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.terminal || time.Now().Before(c.next) {
		return
	}
	c.draw(line())
}

// ProgressNow replaces the line, on a terminal, before a long step during which there is no chance to.
func (c *Console) ProgressNow(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.terminal {
		c.draw(text)
	}
}

func (c *Console) draw(text string) {
	c.shown, c.next = max(c.shown, Width(text)), time.Now().Add(redrawEvery)
	fmt.Fprintf(c.out, "\r%-*s", c.shown, text)
}

// Clear removes the line, before results go to standard output.
func (c *Console) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
}

func (c *Console) erase() {
	if c.shown > 0 {
		fmt.Fprintf(c.out, "\r%*s\r", c.shown, "")
		c.shown = 0
	}
}
