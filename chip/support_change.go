package chip

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/internal/num"
)

// isSupportKey tells a key of the support table, even a misspelt one, from a figure's.
func isSupportKey(key string) bool {
	section, _, _ := strings.Cut(foldKey(key), ".")
	return slices.Contains(sections, section)
}

func splitSupport(texts map[string]string) (entries, others map[string]string) {
	entries, others = map[string]string{}, map[string]string{}
	for key, text := range texts {
		if isSupportKey(key) {
			entries[key] = text
		} else {
			others[key] = text
		}
	}
	return entries, others
}

// withSupport returns the chip with the entries changed. checkSupport judges the result.
func (c *Chip) withSupport(texts map[string]string) (*Chip, error) {
	next := *c
	given := map[*Entry]bool{}
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		e := findEntry(key)
		if e == nil {
			return nil, unknownEntry(key)
		}
		if given[e] {
			return nil, fmt.Errorf("%s is given twice", e.key())
		}
		given[e] = true
		old := c.Offers(e)
		value, err := e.parse(texts[key], old)
		if err != nil {
			return nil, err
		}
		next.flipped[e.index] ^= old ^ value
	}
	next.summarize()
	return &next, nil
}

// findEntry ignores letter case, and takes any spelling of a conversion's types. It gives nil for an unknown key.
func findEntry(key string) *Entry {
	section, name, _ := strings.Cut(foldKey(key), ".")
	if section == castSection {
		fromName, toName, _ := strings.Cut(name, ".")
		from, _ := num.ParseType(fromName)
		to, _ := num.ParseType(toName)
		name = from.Row().Name + "." + to.Row().Name
	}
	for _, e := range supportTable {
		if e.section == section && strings.EqualFold(e.Name, name) {
			return e
		}
	}
	return nil
}

func unknownEntry(key string) error {
	section, name, _ := strings.Cut(foldKey(key), ".")
	var names []string
	for _, e := range Entries(section) {
		names = append(names, e.Name)
	}
	return fmt.Errorf("unknown key %q%s\nthe simulator has %s.NAME for: %s",
		key, suggest(name, names, foldKey), section, strings.Join(names, ", "))
}

// suggestEntry helps with a key whose section is misspelt or left out.
func suggestEntry(key string) string {
	var keys []string
	for _, e := range supportTable {
		if strings.EqualFold(e.Name, key) {
			return "; did you mean " + e.key() + "?"
		}
		keys = append(keys, e.key())
	}
	if !strings.Contains(key, ".") {
		return ""
	}
	return suggest(key, keys, foldKey)
}

// checkSupport refuses a change that the simulator cannot carry out.
func (c *Chip) checkSupport() error {
	for _, e := range c.changedEntries() {
		value := e.byArch[c.Arch.column()] ^ c.flipped[e.index]
		reason := e.objection(value, c.Arch)
		if reason != "" {
			return refuse(e.key(), strconv.Quote(e.format(value)), "%s", reason)
		}
	}
	return nil
}

// objection says why the entry cannot change to that value on the architecture, or gives "" if it can.
func (e *Entry) objection(value uint32, a Arch) string {
	switch {
	case e.crossCore:
		return "it follows hw_cross_core_sync; set that instead"
	case e.fixed:
		return "every chip has this instruction, whatever the type"
	case a == 0 || slices.Contains(e.except, a):
		return a.describe() + " lacks a part that this needs; start from a chip that has it"
	case e == fixpipeTypes && value == 0:
		return "results have no other way out of L0C on " + a.describe() + "; start from another chip"
	case value&^e.computable != 0:
		beyond := cmp.Or(strings.Join(e.members(value&^e.computable), ", "), "any type")
		return fmt.Sprintf("the simulator cannot compute that with %s; it must be %s", beyond, e.choices())
	}
	return ""
}
