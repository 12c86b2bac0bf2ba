package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/internal/format"
)

// Describe gives what some points have in common: the call, the chip, and the choices that are no axis.
func Describe(points []Point) string {
	// The others' reports may lack what was never worked out.
	if launched := slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return p.Blocks == 0 }); len(launched) > 0 {
		points = launched
	}
	if len(points) == 0 {
		return ""
	}
	text := strings.Join(common(points, callWords), ", ")
	if points[0].Choice("chip") == "" {
		text += " on " + points[0].Chip
	}
	if !slices.ContainsFunc(points, func(p Point) bool { return p.Calibrated || p.Blocks == 0 }) {
		text += " (uncalibrated)"
	}
	if fixed := common(points, designWords); len(fixed) > 0 {
		text += "; " + strings.Join(fixed, ", ")
	}
	return strings.TrimSpace(text)
}

func common(points []Point, wordsOf func(Point) []string) []string {
	words := wordsOf(points[0])
	for _, p := range points[1:] {
		own := wordsOf(p)
		words = slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(own, word) })
	}
	return words
}

func callWords(p Point) (words []string) {
	for _, name := range format.SortedKeys(p.Call.Inputs) {
		words = append(words, name+" "+format.DescribeTensor(p.Call.Inputs[name]))
	}
	return append(words, format.Assignments(p.Call.Attrs)...)
}

func designWords(p Point) []string {
	words := format.Assignments(p.Call.Set)
	if p.Call.Source != nil {
		words = append(words, p.Call.Source.Defines...)
	}
	if p.Call.Cores > 0 {
		words = append(words, fmt.Sprint("cores=", p.Call.Cores))
	}
	words = append(words, format.Assignments(p.Tune)...)
	if p.Call.L2 == "warm" {
		words = append(words, "warm L2")
	}
	return slices.DeleteFunc(words, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return p.Choice(name) != ""
	})
}
