package cli

import (
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// A palette colours text, or leaves it alone if it is false. Colour only repeats what the words say.
type palette bool

func paletteFor(w io.Writer) palette { return palette(isTerminal(w) && os.Getenv("NO_COLOR") == "") }

func (p palette) paint(code, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (p palette) bold(text string) string    { return p.paint("1", text) }
func (p palette) dim(text string) string     { return p.paint("2", text) }
func (p palette) bad(text string) string     { return p.paint("1;31", text) }
func (p palette) good(text string) string    { return p.paint("1;32", text) }
func (p palette) caution(text string) string { return p.paint("1;33", text) }
func (p palette) accent(text string) string  { return p.paint("36", text) }

const barCells = 30

// bar draws a share of a whole. Any share above nothing gets a cell, and only the whole gets them all.
func bar(share float64) (full, empty string) {
	n := min(max(int(math.Round(share*barCells)), 1), barCells-1)
	switch {
	case share >= 1:
		n = barCells
	case !(share > 0):
		n = 0
	}
	return strings.Repeat("█", n), strings.Repeat("·", barCells-n)
}

// A console is standard error, with a line of progress below what is written to it. Goroutines may share it.
type console struct {
	mu       sync.Mutex
	w        io.Writer
	terminal bool
	next     time.Time // of the next drawing
	shown    int       // columns of the line on the screen
}

// A command that ends within quietFor shows no progress.
const quietFor, redrawEvery = 400 * time.Millisecond, 100 * time.Millisecond

func newConsole(w io.Writer) *console {
	return &console{w: w, terminal: isTerminal(w), next: time.Now().Add(quietFor)}
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	return c.w.Write(p)
}

// progress replaces the line, on a terminal, unless that was done a moment ago.
func (c *console) progress(line func() string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.terminal || time.Now().Before(c.next) {
		return
	}
	c.draw(line())
}

// progressNow replaces the line, on a terminal, before a long step during which there is no chance to.
func (c *console) progressNow(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.terminal {
		c.draw(text)
	}
}

func (c *console) draw(text string) {
	c.shown, c.next = max(c.shown, width(text)), time.Now().Add(redrawEvery)
	fmt.Fprintf(c.w, "\r%-*s", c.shown, text)
}

// clear removes the line, before results go to standard output.
func (c *console) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
}

func (c *console) erase() {
	if c.shown > 0 {
		fmt.Fprintf(c.w, "\r%*s\r", c.shown, "")
		c.shown = 0
	}
}
