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

func texts[T any](items []T) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = fmt.Sprint(item)
	}
	return list
}

func microseconds(us float64) string {
	return message.NewPrinter(language.English).Sprintf("%.2f us", us)
}

// percent keeps 100% for the whole, and no more: a buffer that just fits must not look like one that just does not.
func percent(share float64) string {
	if share < 1 {
		share = min(share, 0.99)
	} else if share > 1 {
		share = max(share, 1.01)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// byteSize rounds a volume of traffic. Capacities are printed exactly.
func byteSize(bytes int64) string {
	size, units := float64(bytes), []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return fmt.Sprintf("%.4g %s", size, units[0])
}
