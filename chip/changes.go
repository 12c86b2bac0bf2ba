package chip

// Changes says how to make this chip again: [Lookup] of base, then [Chip.With] of figures. Figures that follow on
// their own are left out, and the map is empty for a built-in SoC.
func (c *Chip) Changes() (base string, figures map[string]string) {
	s := c.baseSoC()
	given, figures := settings{}, map[string]string{}
	pin := func(dependent bool) {
		reached := s.chip.apply(given)
		for _, f := range builtIn().figures {
			if dependent == (f.Follows != "") && f.get(c) != f.get(reached) {
				given[f.key], figures[f.key] = f.get(c), f.text(c)
			}
		}
	}
	pin(false)
	pin(true)  // those that did not follow to where this chip has them
	pin(false) // those that a pinned one moved in turn, as ub_banks moves ub_bank_bytes
	return s.Name, figures
}

// baseSoC is the built-in SoC that the chip started as. A chip written as a literal gets the first of its family.
func (c *Chip) baseSoC() *soc {
	var first *soc
	for _, s := range builtIn().SoCs {
		switch {
		case s.Family != c.Family:
		case s.Name == c.base:
			return s
		case first == nil:
			first = s
		}
	}
	if first == nil {
		return findSoC(defaultSoC)
	}
	return first
}
