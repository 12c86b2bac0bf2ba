// Package format spells numbers, sizes, lists and command lines in the same way for every command and page.
package format

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// WriteJSON writes indented JSON, for a person or a script but not for a browser.
func WriteJSON(w io.Writer, value any) error {
	e := json.NewEncoder(w)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	return e.Encode(value)
}

// OneLine joins the lines of an error message.
func OneLine(text string) string {
	return strings.NewReplacer("\n\n", ". ", "\n\t", " ", "\n", "; ").Replace(strings.TrimSpace(text))
}

// ListOrNone joins names with commas, or says "none".
func ListOrNone(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

// Grouped writes a whole number with commas between the thousands.
func Grouped[T int | int64](n T) string { return message.NewPrinter(language.English).Sprint(n) }

// Counted gives "1 block" or "1,024 blocks".
func Counted[T int | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "ch") {
		noun += "e"
	}
	return Grouped(n) + " " + noun + "s"
}

// SortedKeys gives the order in which a map is shown.
func SortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// Assignments spells a map as NAME=VALUE, in the order of the names.
func Assignments[V any](m map[string]V) (words []string) {
	for _, name := range SortedKeys(m) {
		words = append(words, fmt.Sprintf("%s=%v", name, m[name]))
	}
	return words
}

// Texts prints each item.
func Texts[T any](items []T) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = fmt.Sprint(item)
	}
	return list
}

// Microseconds gives "1,234.50 us".
func Microseconds(us float64) string {
	return message.NewPrinter(language.English).Sprintf("%.2f us", us)
}

// Percent keeps 100% for the whole, and no more: a buffer that just fits must not look like one that just does not.
func Percent(share float64) string {
	if share < 1 {
		share = min(share, 0.99)
	} else if share > 1 {
		share = max(share, 1.01)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Share is for the parts of a critical path, which are often small.
func Share(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// Bandwidth gives "1,234 GB/s".
func Bandwidth(bytes int64, us float64) string {
	return Grouped(int(float64(bytes)/us/1e3+0.5)) + " GB/s"
}

// ByteSize rounds a volume of traffic. Capacities are printed exactly.
func ByteSize(bytes int64) string {
	size, units := float64(bytes), []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return fmt.Sprintf("%.4g %s", size, units[0])
}

// DescribeTensor gives "float16 2x3 from x.npy".
func DescribeTensor(t sim.TensorRecord) string {
	text := fmt.Sprintf("%s %s", t.DType, tensor.Shape(t.Shape))
	if t.File != "" {
		text += " from " + t.File
	}
	return text
}
