package chip

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/internal/num"
)

// roundModes are in the order of isa.RoundMode.
var roundModes = []string{"CAST_NONE", "CAST_RINT", "CAST_ROUND", "CAST_FLOOR", "CAST_CEIL", "CAST_TRUNC", "CAST_ODD"}

// typeNames are in the order of num.Type.
var typeNames = func() (names []string) {
	for t := range num.NumTypes {
		names = append(names, t.Row().Name)
	}
	return names
}()

// anyType includes the bit of "no type", which an instruction without elements has. No list of names sets that bit.
const anyType uint32 = 1<<num.NumTypes - 1

// isSwitch tells an entry that is true or false from one that is a list.
func (e *Entry) isSwitch() bool { return e.section == pathSection || e.section == featureSection }

// members names the bits of a value.
func (e *Entry) members(value uint32) (names []string) {
	all := typeNames
	if e.section == castSection {
		all = roundModes
	}
	for bit, name := range all {
		if value>>bit&1 == 1 && name != "" {
			names = append(names, name)
		}
	}
	return names
}

// format gives a value in a form that parse reads back exactly.
func (e *Entry) format(value uint32) string {
	switch {
	case e.isSwitch() || value == 0:
		return strconv.FormatBool(value != 0)
	case e.section == typesSection && value&1 == 1:
		return strings.Join(append([]string{"any"}, e.members(^value)...), " -")
	}
	return strings.Join(e.members(value), " ")
}

// parse reads a value as a person writes it. A list that starts with + or - changes the old value.
func (e *Entry) parse(text string, old uint32) (uint32, error) {
	on, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(text)))
	switch {
	case err == nil && !on:
		return 0, nil
	case err == nil && e.isSwitch():
		return 1, nil
	case e.isSwitch():
		return 0, refuse(e.key(), strconv.Quote(text), "must be true or false (1 or 0)")
	}
	words := strings.Fields(strings.ReplaceAll(text, ",", " "))
	if err == nil || len(words) == 0 {
		return 0, refuse(e.key(), strconv.Quote(text), "must be %s", e.choices())
	}
	var value uint32
	if strings.ContainsAny(words[0][:1], "+-") {
		value = old
	}
	for _, word := range words {
		name, remove := strings.CutPrefix(strings.TrimPrefix(word, "+"), "-")
		bits := e.bitsOf(name)
		switch {
		case bits == 0:
			return 0, refuse(e.key(), strconv.Quote(text), "%q is unknown%s\nit must be %s",
				name, suggest(name, e.members(anyType), foldMember), e.choices())
		case remove:
			value &^= bits
		default:
			value |= bits
		}
	}
	return value, nil
}

// bitsOf gives 0 for an unknown name. A mode needs its CAST_, or "none" would mean the opposite of what it says.
func (e *Entry) bitsOf(name string) uint32 {
	if e.section == castSection {
		mode := slices.Index(roundModes, strings.ToUpper(name))
		if mode < 0 {
			return 0
		}
		return 1 << mode
	}
	if strings.EqualFold(name, "any") {
		return anyType
	}
	t, ok := num.ParseType(name)
	if !ok {
		return 0
	}
	return 1 << t
}

func foldMember(name string) string { return strings.TrimPrefix(strings.ToLower(name), "cast_") }

// choices words the valid values of a list.
func (e *Entry) choices() string {
	return "false, or a list out of " + strings.Join(e.members(e.computable), ", ")
}
