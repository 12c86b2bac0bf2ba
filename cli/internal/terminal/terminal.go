// Package terminal is what the commands know of a screen: colours, gauges, tables and a line of progress.
//
// Colour and progress appear only on a terminal. A pipe or a file gets the same words without them.
package terminal

import (
	"io"
	"math"
	"os"
	"strings"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// A Palette colours text, or leaves it alone if it is false. Colour only repeats what the words say.
type Palette bool

// PaletteFor gives colours if w is a terminal whose user wants them.
func PaletteFor(w io.Writer) Palette { return Palette(isTerminal(w) && os.Getenv("NO_COLOR") == "") }

func (p Palette) paint(code, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Bold is for what a reader looks for first.
func (p Palette) Bold(text string) string { return p.paint("1", text) }

// Dim is for labels and asides.
func (p Palette) Dim(text string) string { return p.paint("2", text) }

// Bad is for a failure.
func (p Palette) Bad(text string) string { return p.paint("1;31", text) }

// Good is for a pass.
func (p Palette) Good(text string) string { return p.paint("1;32", text) }

// Caution is for a warning.
func (p Palette) Caution(text string) string { return p.paint("1;33", text) }

// Accent picks one of several.
func (p Palette) Accent(text string) string { return p.paint("36", text) }

const barCells = 30

// Bar draws a share of a whole. Any share above nothing gets a cell, and only the whole gets them all.
func Bar(share float64) (full, empty string) {
	n := min(max(int(math.Round(share*barCells)), 1), barCells-1)
	switch {
	case share >= 1:
		n = barCells
	case !(share > 0):
		n = 0
	}
	return strings.Repeat("█", n), strings.Repeat("·", barCells-n)
}
