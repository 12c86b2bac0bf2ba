package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func writeJSON(w io.Writer, value any) error {
	e := json.NewEncoder(w)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	return e.Encode(value)
}

func oneLine(text string) string {
	return strings.NewReplacer("\n\n", ". ", "\n\t", " ", "\n", "; ").Replace(strings.TrimSpace(text))
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

// grouped writes a whole number with commas between the thousands.
func grouped[T int | int64](n T) string { return message.NewPrinter(language.English).Sprint(n) }

func counted[T int | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return grouped(n) + " " + noun + "s"
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// assignments spells a map as NAME=VALUE, in the order of the names.
func assignments[V any](m map[string]V) (words []string) {
	for _, name := range sortedKeys(m) {
		words = append(words, fmt.Sprintf("%s=%v", name, m[name]))
	}
	return words
}
