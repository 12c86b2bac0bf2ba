package findings

import (
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
)

// Families names the product lines that have something, as in "A2, A3". It is empty if none has.
func Families(has func(*chip.Chip) bool) string {
	var families []string
	for _, c := range chip.All() {
		if family := string(c.Family); has(c) && !slices.Contains(families, family) {
			families = append(families, family)
		}
	}
	return strings.Join(families, ", ")
}
