package isa

import (
	"fmt"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/tensor"
)

// What a chip supports is data, in chip/data/support.toml. Its entries are found by name once, at start-up, so that
// asking for one costs only a few loads.

// A typeSet has one bit per element type.
type typeSet uint32

func (s typeSet) has(t tensor.DType) bool { return s>>t&1 == 1 }

func (s typeSet) String() string {
	var names []string
	for t := tensor.DType(1); t < tensor.DType(num.NumTypes); t++ {
		if s.has(t) {
			names = append(names, t.String())
		}
	}
	return strings.Join(names, ", ")
}

// typesOn gives the types that the chip has for an entry, and none for nil.
func typesOn(c *chip.Chip, entry *chip.Entry) typeSet {
	if entry == nil {
		return 0
	}
	return typeSet(c.Offers(entry))
}

var typesEntries = chip.Entries("types")

// typesEntry gives nil if there is no such entry.
func typesEntry(name string) *chip.Entry {
	for i := range typesEntries {
		if typesEntries[i].Name == name {
			return &typesEntries[i]
		}
	}
	return nil
}

var opTypes = func() (entries [NumOps]*chip.Entry) {
	for _, op := range Ops() {
		entries[op] = typesEntry(op.String())
	}
	return entries
}()

// Supports reports whether the chip has the instruction for elements of type t.
func Supports(c *chip.Chip, op Op, t tensor.DType) bool { return typesOn(c, opTypes[op]).has(t) }

var libraryTypes = func() map[string]*chip.Entry {
	entries := map[string]*chip.Entry{}
	for _, entry := range chip.Entries("library") {
		entries[entry.Name] = &entry
	}
	return entries
}()

// SupportsLibrary reports whether the chip has a library call, such as "Sigmoid", for a source of type t.
func SupportsLibrary(c *chip.Chip, call string, t tensor.DType) bool {
	return typesOn(c, libraryTypes[call]).has(t)
}

// casts has each conversion's entry, by source and destination type.
var casts = func() (entries [num.NumTypes][num.NumTypes]*chip.Entry) {
	for _, entry := range chip.Entries("cast") {
		from, to := castTypes(&entry)
		entries[from][to] = &entry
	}
	return entries
}()

func castTypes(entry *chip.Entry) (from, to tensor.DType) {
	var types []tensor.DType
	for t := range tensor.DType(num.NumTypes) {
		types = append(types, t)
	}
	fromName, toName, _ := strings.Cut(entry.Name, ".")
	return named(types[1:], fromName), named(types[1:], toName)
}

// SupportsCast reports whether the chip has the conversion in that rounding mode.
func SupportsCast(c *chip.Chip, to, from tensor.DType, mode RoundMode) bool {
	if int(max(from, to)) >= len(casts) {
		return false
	}
	entry := casts[from][to]
	return entry != nil && c.Offers(entry)>>mode&1 == 1
}

// named finds what the built-in data calls by that name.
func named[T fmt.Stringer](choices []T, name string) T {
	for _, choice := range choices {
		if choice.String() == name {
			return choice
		}
	}
	panic(fmt.Sprintf("isa: chip/data/support.toml names %q, which is none of %v", name, choices))
}
