package chip

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A Fit says how a chip's timing was fitted to a profile of a real one. It holds only for the very figures that were
// fitted, so a change to any that bears on time drops it.
type Fit struct {
	// Profile is the name of the file, and Calls the number of different calls in it.
	Profile string `toml:"profile" json:"profile"`
	Calls   int    `toml:"calls" json:"calls"`
	// HeldOutPercent is the median error of those calls, each on a chip that was fitted without it.
	HeldOutPercent float64 `toml:"held_out_percent" json:"held_out_percent"`
	// Moved has the keys of the figures that the fit moved, with spaces between them.
	Moved string `toml:"moved" json:"moved"`
	// Calibrates says that the calls were enough, and their errors small enough, for the chip to be calibrated.
	Calibrates bool `toml:"calibrates" json:"calibrates"`
}

// Fit gives the fit that the chip's figures come from, or nil.
func (c *Chip) Fit() *Fit {
	if fit := c.fit; fit != (Fit{}) {
		return &fit
	}
	return nil
}

// WithFit returns a copy of the chip, whose figures have been fitted, that says so.
func (c *Chip) WithFit(fit Fit) *Chip {
	next := *c
	next.fit, next.Calibrated = fit, fit.Calibrates
	return &next
}

// WithoutFit returns the chip as it was before its fit, if it has one.
func (c *Chip) WithoutFit() (*Chip, error) {
	if c.Fit() == nil {
		return c, nil
	}
	_, figures := c.Changes()
	for key := range strings.FieldsSeq(c.fit.Moved) {
		delete(figures, key)
	}
	before, err := c.baseSoC().newChip().With(figures)
	if err != nil {
		return nil, err
	}
	before.Name = c.Name
	return before, nil
}

func (f Fit) moved(key string) bool { return slices.Contains(strings.Fields(f.Moved), key) }

func (f Fit) origin() origin {
	return origin{Fitted, fmt.Sprintf("to %d different calls of %q", f.Calls, f.Profile)}
}

// A fitRecord is a Fit in a chip file.
type fitRecord struct {
	Fit
	// Digest is that of the chip that was fitted.
	Digest string `toml:"digest"`
}

// timedDigest changes with whatever bears on time: an edit of the file, or other figures in a later release.
func (c *Chip) timedDigest() string {
	h := fnv.New32a()
	for _, f := range builtIn().figures {
		if !f.Untimed {
			fmt.Fprintln(h, f.key, f.text(c))
		}
	}
	for _, e := range c.changedEntries() {
		fmt.Fprintln(h, e.key(), e.format(c.Offers(e)))
	}
	return fmt.Sprintf("%08x", h.Sum32())
}

const fitHeader = `
# How "aicoresim correlate --fit" made this file. It holds only until a figure that bears on time changes.
`

func (c *Chip) writeFit(b *strings.Builder) error {
	if c.Fit() == nil {
		return nil
	}
	text, err := toml.Marshal(fitRecord{c.fit, c.timedDigest()})
	b.WriteString(fitHeader)
	for line := range strings.Lines(string(text)) {
		b.WriteString("fit." + line)
	}
	return err
}

// takeFit removes the record of a fit from a chip file's document. It is zero if there is none.
func takeFit(document map[string]any) (record fitRecord, err error) {
	table, ok := document["fit"].(map[string]any)
	if !ok {
		return record, nil
	}
	delete(document, "fit")
	text, err := toml.Marshal(table)
	if cmp.Or(err, toml.NewDecoder(strings.NewReader(string(text))).DisallowUnknownFields().Decode(&record)) != nil {
		return record, errors.New(`the lines that start with "fit." are not as correlate --fit wrote them: remove them`)
	}
	return record, nil
}
