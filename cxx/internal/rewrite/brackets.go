package rewrite

// nesting is how far a token deepens the round, square and curly brackets.
func nesting(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// closing returns the bracket that closes the one at i, or the number of tokens if none does.
func (u *Unit) closing(i int) int {
	for depth := 0; i < len(u.tokens); i++ {
		if depth += nesting(u.at(i)); depth == 0 {
			break
		}
	}
	return i
}

// opening returns the bracket that opens the one at i, or -1 if none does.
func (u *Unit) opening(i int) int {
	for depth := 0; i >= 0; i-- {
		if depth += nesting(u.at(i)); depth == 0 {
			break
		}
	}
	return i
}

// openingAngle returns the "<" of the template arguments that end at i, or -1.
func (u *Unit) openingAngle(i int) int {
	for depth := 0; i >= 0; i-- {
		switch u.at(i) {
		case ")", "]", "}":
			i = u.opening(i)
		case "(", "[", "{", ";":
			return -1
		case ">":
			depth++
		case "<":
			if u.isComparison(i) {
				continue
			}
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// isComparison reports whether the "<" at i cannot open template arguments: it is part of "<<" or "<=", or follows no
// name.
func (u *Unit) isComparison(i int) bool {
	return !u.isWord(i-1) || u.at(i+1) == "<" || u.at(i+1) == "="
}

// A span is the tokens from first to last.
type span struct{ first, last int }

// items splits what lies between two brackets at its commas. With angles, commas between "<" and ">" do not count,
// which suits parameters but not expressions.
func (u *Unit) items(open, end int, angles bool) []span {
	var items []span
	first, depth := open+1, 0
	for i := first; i < end; i++ {
		switch text := u.at(i); {
		case nesting(text) > 0:
			i = u.closing(i)
		case text == "<" && angles && !u.isComparison(i):
			depth++
		case text == ">" && depth > 0:
			depth--
		case text == "," && depth == 0:
			items, first = append(items, span{first, i - 1}), i+1
		}
	}
	if first < end {
		items = append(items, span{first, end - 1})
	}
	return items
}

// find returns the first of some tokens in a span, outside brackets, or -1.
func (u *Unit) find(s span, texts ...string) int {
	for i := s.first; i <= s.last; i++ {
		if isOneOf(u.at(i), texts...) {
			return i
		}
		if nesting(u.at(i)) > 0 {
			i = u.closing(i)
		}
	}
	return -1
}
