package chip

import (
	"fmt"

	"github.com/aicoresim/aicoresim/internal/num"
)

// An Entry is one row of the support table: the types of an instruction or a library call, a conversion's rounding
// modes, a path or a feature. Entries are how package isa reads the table; a kernel asks isa.Supports,
// isa.SupportsLibrary, isa.SupportsCast or isa.Has.
type Entry struct {
	// Name is the entry's key without its section.
	Name string
	// Meaning words a feature, or whatever else is no instruction.
	Meaning string
	// Pipe names the pipe of a path.
	Pipe string

	section string
	index   int // in the table, and so in Chip.flipped
	// byArch is the built-in value, by Arch.column, and computable all that a user may choose from.
	byArch     [numColumns]uint32
	computable uint32
	// The header of data/support.toml explains these.
	except           []Arch
	fixed, crossCore bool
}

// The sections of the support table.
const (
	typesSection   = "types"
	librarySection = "library"
	castSection    = "cast"
	pathSection    = "path"
	featureSection = "feature"
)

var sections = []string{typesSection, librarySection, castSection, pathSection, featureSection}

// maxEntries is the room for the support table in a Chip.
const maxEntries = 512

const numColumns = 5

// column is the architecture's place in Entry.byArch. Column 0 stays empty, for a chip without Ascend C.
func (a Arch) column() int {
	switch a {
	case Arch2201:
		return 1
	case Arch3002:
		return 2
	case Arch2002:
		return 3
	case Arch1001:
		return 4
	}
	return 0
}

// Entries lists one section of the support table: "types", "library", "cast", "path" or "feature".
func Entries(section string) []Entry {
	var entries []Entry
	for _, e := range supportTable {
		if e.section == section {
			entries = append(entries, *e)
		}
	}
	return entries
}

// Offers gives the chip's value of an entry: a bit for each tensor.DType or isa.RoundMode that it has, or 1 for a path
// or a feature that it has.
func (c *Chip) Offers(e *Entry) uint32 {
	if e.crossCore && !c.CrossCoreFlags {
		return 0
	}
	return e.byArch[c.Arch.column()] ^ c.flipped[e.index]
}

func (e *Entry) key() string { return e.section + "." + e.Name }

// summarize sets the booleans that sum up an entry.
func (c *Chip) summarize() {
	c.BF16 = c.Offers(dataCopyTypes)>>num.BF16&1 == 1
	c.DataCopyPad = c.Offers(dataCopyPadTypes) != 0
	c.Fixpipe = c.Offers(fixpipeTypes) != 0
}

var (
	dataCopyTypes    = findEntry("types.DataCopy")
	dataCopyPadTypes = findEntry("types.DataCopyPad")
	fixpipeTypes     = findEntry("types.Fixpipe")
)

func (c *Chip) changedEntries() (changed []*Entry) {
	for _, e := range supportTable {
		if c.flipped[e.index] != 0 {
			changed = append(changed, e)
		}
	}
	return changed
}

// Support lists the chip's support table: each instruction's types, the rounding modes of each conversion, the paths
// between memories and the features.
func (c *Chip) Support() []Figure {
	var figures []Figure
	for _, e := range supportTable {
		figures = append(figures, c.entryFigure(e))
	}
	return figures
}

func (c *Chip) entryFigure(e *Entry) Figure {
	value := c.Offers(e)
	f := Figure{Key: e.key(), Value: e.format(value), Meaning: e.caption(),
		Basis: Documented, Source: "the Ascend C manual and library, and the platform .ini"}
	if e.isSwitch() || value == 0 {
		f.Value = value != 0
	}
	if c.flipped[e.index] != 0 {
		f.Basis, f.Source = SetByUser, ""
	}
	return f
}

func (e *Entry) caption() string {
	switch {
	case e.section == featureSection:
		return "Has " + e.Meaning
	case e.section == castSection:
		return "Rounding modes of the conversion"
	case e.section == pathSection:
		return fmt.Sprintf("Has the path, on pipe %s", e.Pipe)
	case e.Meaning != "" && e.section != librarySection:
		return "Types of " + e.Meaning
	}
	return "Types of " + e.Name
}
