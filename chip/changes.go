package chip

// Changes says how to make this chip again: [Lookup] of base, then [Chip.With] of figures. Figures that follow on
// their own are left out, and the map is empty for a built-in SoC.
func (c *Chip) Changes() (base string, figures map[string]string) {
	s := c.baseSoC()
	given, figures := settings{}, map[string]string{}
	for _, e := range c.changedEntries() {
		figures[e.key()] = e.format(c.Offers(e))
	}
	start := c.baseWithSupport()
	pin := func(dependent bool) {
		reached := start.apply(given)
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

// baseWithSupport is the chip that this one started as, with this one's support table.
func (c *Chip) baseWithSupport() *Chip {
	base := c.baseSoC().newChip()
	base.flipped = c.flipped
	base.summarize()
	return base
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
