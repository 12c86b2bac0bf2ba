package chip

import (
	"fmt"
	"slices"
	"strings"
)

const defaultSoC = "Ascend910B3"

// Default returns Ascend910B3, the SoC of the Atlas 800I A2.
func Default() *Chip { return findSoC(defaultSoC).newChip() }

// All returns the built-in SoCs, family by family.
func All() []*Chip {
	var chips []*Chip
	for _, s := range builtIn().SoCs {
		chips = append(chips, s.newChip())
	}
	return chips
}

// Lookup returns a built-in SoC by its name ("Ascend910B3" or "910B3") or by a product's ("a2"), in any letter case.
func Lookup(name string) (*Chip, error) {
	if s := findSoC(name); s != nil {
		return s.newChip(), nil
	}
	var socs, products []string
	for _, s := range builtIn().SoCs {
		socs = append(socs, s.Name)
		products = append(products, s.Products...)
	}
	return nil, fmt.Errorf("unknown chip %q%s\nSoCs: %s\nproducts: %s", name,
		suggest(name, slices.Concat(socs, products), foldName), strings.Join(socs, ", "), strings.Join(products, ", "))
}

// Products lists the product names that [Lookup] takes for this SoC. A chip with a name of its own has none.
func (c *Chip) Products() []string {
	if c.Name != c.base {
		return nil
	}
	return slices.Clone(c.baseSoC().Products)
}

func findSoC(name string) *soc {
	folded := foldName(name)
	matches := func(known string) bool { return foldName(known) == folded }
	for _, s := range builtIn().SoCs {
		if matches(s.Name) || slices.ContainsFunc(s.Products, matches) {
			return s
		}
	}
	return nil
}

// foldName drops what varies between spellings of one name, so that "Atlas 300I Duo" is "300i-duo".
func foldName(name string) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \t-_", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
	return strings.TrimPrefix(strings.TrimPrefix(name, "ascend"), "atlas")
}

// ShortSocVersion is the family's name in the vendor's platform files and operator projects, such as Ascend910B.
func (f Family) ShortSocVersion() string {
	for _, a := range builtIn().Architectures {
		if name, ok := a.Families[f]; ok {
			return name
		}
	}
	return ""
}
