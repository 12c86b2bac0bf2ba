package cmake

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

var (
	reference = regexp.MustCompile(`\$(ENV|CACHE)?\{([^${}]*)\}`)
	escape    = regexp.MustCompile(`\\([^;])`)
)

// maxDepth bounds what a file could repeat for ever: includes, calls, and references within references.
const maxDepth = 16

func (s *scope) lookup(name string) (string, bool) {
	if value, ok := s.variables[name]; ok {
		return value, true
	}
	value, ok := s.cache[name]
	return value, ok
}

func (s *scope) value(name string) string {
	value, _ := s.lookup(name)
	return value
}

// expand replaces references to variables, and splits bare arguments into their lists' items.
func (s *scope) expand(arguments []argument) []argument {
	var out []argument
	for _, a := range arguments {
		text := escape.ReplaceAllString(a.text, "$1")
		for depth := 0; depth < maxDepth && reference.MatchString(text); depth++ {
			text = reference.ReplaceAllStringFunc(text, func(r string) string {
				m := reference.FindStringSubmatch(r)
				if m[1] == "ENV" {
					return os.Getenv(m[2])
				}
				return s.value(m[2])
			})
		}
		if a.quoted {
			out = append(out, argument{text, true})
			continue
		}
		for _, item := range items(text) {
			out = append(out, argument{text: item})
		}
	}
	return out
}

func (s *scope) words(c command) []string {
	var words []string
	for _, a := range s.expand(c.arguments) {
		words = append(words, a.text)
	}
	return words
}

func items(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ';' })
}

// generate evaluates the generator expressions in some words, innermost first, and returns the items that are left.
func generate(words []string) []string {
	text := strings.Join(words, ";")
	for {
		start := strings.LastIndex(text, "$<")
		length := strings.Index(text[max(start, 0):], ">")
		if start < 0 || length < 0 {
			return items(text)
		}
		name, rest, _ := strings.Cut(text[start+2:start+length], ":")
		text = text[:start] + generator(name, rest) + text[start+length+1:]
	}
}

func generator(name, text string) string {
	operands := strings.Split(text, ",")
	var holds bool
	switch name {
	case "1", "BUILD_INTERFACE":
		return text
	case "IF":
		if len(operands) < 3 {
			return ""
		}
		if operands[0] == "1" {
			return operands[1]
		}
		return operands[2]
	case "COMPILE_LANGUAGE":
		holds = true
	case "CONFIG":
	case "BOOL", "NOT":
		holds = isFalse(text) == (name == "NOT")
	case "AND":
		holds = !slices.Contains(operands, "0")
	case "OR":
		holds = slices.Contains(operands, "1")
	case "STREQUAL", "EQUAL":
		holds = len(operands) == 2 && operands[0] == operands[1]
	case "IN_LIST":
		holds = len(operands) == 2 && slices.Contains(items(operands[1]), operands[0])
	default:
		return ""
	}
	if holds {
		return "1"
	}
	return "0"
}
