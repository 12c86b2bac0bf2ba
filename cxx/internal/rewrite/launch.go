package rewrite

// opensLaunch reports whether "<<<" starts at i. C++ has these three in a row only after "operator".
func (u *Unit) opensLaunch(i int) bool {
	return u.at(i) == "<" && u.at(i+1) == "<" && u.at(i+2) == "<" && !isOneOf(u.at(i-1), "operator", "<")
}

// launch rewrites callee<<<configuration>>>(arguments), whose "<<<" starts at open. Only the callee moves.
func (u *Unit) launch(open int) error {
	callee := u.calleeStart(open - 1)
	if callee < 0 {
		return u.errorf(open, "expected the name of a kernel before '<<<'")
	}
	arguments := u.launchArguments(open + 3)
	if arguments < 0 {
		return u.errorf(open, "expected '>>>(arguments)' to end this launch")
	}
	if arguments == open+6 {
		return u.errorf(open, "a launch needs its number of blocks: <<<blocks, nullptr, stream>>>")
	}
	end := u.closing(arguments)
	if u.at(end) != ")" {
		return u.errorf(arguments, "expected ')' after the arguments of this launch")
	}

	run := ").Run([&](auto&... aicoresim_a) { " + u.spell(callee, open-1) + "(aicoresim_a...); }"
	if end > arguments+1 {
		run += ", "
	}
	u.replace(callee, open+2, " ::aicoresim::Launcher(")
	u.replace(arguments-3, arguments, run)

	// NULL is an integer once it has passed through a template.
	for _, a := range u.items(arguments, end, false) {
		if a.first == a.last && u.at(a.first) == "__null" {
			u.replace(a.first, a.last, "nullptr")
		}
	}
	return nil
}

// calleeStart returns the first token of the callee that ends at i, or -1. A callee is a name with scopes and template
// arguments, or a pointer to a kernel: table[i], entry->kernel, (*pointer).
func (u *Unit) calleeStart(i int) int {
	for {
		for u.at(i) == "]" {
			i = u.opening(i) - 1
		}
		if u.at(i) == ")" {
			return u.opening(i)
		}
		if u.at(i) == ">" {
			i = u.openingAngle(i) - 1
		}
		if !u.isName(i) {
			return -1
		}
		if u.at(i-1) == "template" {
			i--
		}
		switch {
		case u.at(i-1) == "::" && !u.isName(i-2) && u.at(i-2) != ">":
			return i - 1
		case isOneOf(u.at(i-1), "::", ".", "->"):
			i -= 2
		default:
			return i
		}
	}
}

// isName tells a name from the keywords that can stand before a statement.
func (u *Unit) isName(i int) bool { return u.isWord(i) && !isOneOf(u.at(i), "return", "else", "do") }

// launchArguments returns the "(" after the ">>>" that ends the configuration at i, or -1. It takes the last of the
// statement, since a cast in the configuration may end alike.
func (u *Unit) launchArguments(i int) int {
	found := -1
	for ; i < len(u.tokens) && u.at(i) != ";" && nesting(u.at(i)) >= 0 && !u.opensLaunch(i); i++ {
		if u.at(i) == "(" && u.at(i-1) == ">" && u.at(i-2) == ">" && u.at(i-3) == ">" {
			found = i
		}
		if nesting(u.at(i)) > 0 {
			i = u.closing(i)
		}
	}
	return found
}
