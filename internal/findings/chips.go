// Package findings words the parts of findings that several floors share.
package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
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

// Lacks returns the finding for something that chip c does not have, naming the chips that do.
func Lacks(c *chip.Chip, what string, has func(*chip.Chip) bool) *diag.Finding {
	others := "no chip has it"
	if families := Families(has); families != "" {
		others = "the " + families + " chips have it"
	}
	return &diag.Finding{Kind: diag.Parameter, Message: fmt.Sprintf("%s lacks %s; %s", c.Name, what, others)}
}
