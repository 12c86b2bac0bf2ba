package rewrite

import (
	"fmt"
	"slices"
)

// dropGM takes each __gm__ out of the tokens, and returns those that followed one.
func (u *Unit) dropGM() (followers []int) {
	kept := 0
	for i, t := range u.tokens {
		if t.text == "__gm__" {
			u.remove(i, i)
			followers = append(followers, kept)
			continue
		}
		u.tokens[kept] = t
		kept++
	}
	u.tokens = u.tokens[:kept]
	return slices.Compact(followers)
}

// moveToGM makes each variable that is declared __gm__ outside any function a reference to its copy in GM:
//
//	const __gm__ int table[2] = {1, 2};
//
// becomes
//
//	const int aicoresim_table[2] = {1, 2}; static auto& table = ::aicoresim::InGM(aicoresim_table, "table");
func (u *Unit) moveToGM(followers []int) {
	announced := map[string]bool{} // by extern, which a definition may follow
	for _, i := range followers {
		first := u.variableAfter(i)
		if first < 0 {
			continue
		}
		head := u.startOfStatement(i)
		has := func(words ...string) bool {
			return slices.ContainsFunc(u.tokens[head:first], func(t token) bool { return isOneOf(t.text, words...) })
		}
		// A constant number may size an array, and is the same wherever it lies.
		isNumber := has("const", "constexpr") && !has("volatile") && u.at(first+1) != "["
		if isNumber || has("typedef", "using", "template", "(", "=") || !u.isInNamespace(head) {
			continue
		}
		end := u.endOfStatement(first)
		for _, declarator := range u.items(first-1, end, false) {
			name := u.at(declarator.first)
			if !u.isWord(declarator.first) || end == len(u.tokens) {
				continue
			}
			u.replace(declarator.first, declarator.first, "aicoresim_"+name)
			if !announced[name] {
				u.insertAfter(end, fmt.Sprintf(" static auto& %s = ::aicoresim::InGM(aicoresim_%[1]s, %[1]q);", name))
			}
			announced[name] = has("extern")
		}
	}
}

// variableAfter returns the name that the words from i lead up to, or -1 if they end in a pointer or a function.
func (u *Unit) variableAfter(i int) int {
	for angles := 0; i < len(u.tokens); i++ {
		switch text := u.at(i); {
		case text == "<":
			angles++
		case text == ">" && angles > 0:
			angles--
		case isOneOf(text, "[", "=", ";", "{", ",") && angles == 0 && u.isWord(i-1):
			return i - 1
		case text == ";", angles == 0 && text != "::" && !u.isWord(i):
			return -1
		}
	}
	return -1
}

func (u *Unit) startOfStatement(i int) int {
	for i > 0 && !isOneOf(u.at(i-1), ";", "{", "}") {
		i--
	}
	return i
}

func (u *Unit) endOfStatement(i int) int {
	for ; i < len(u.tokens) && u.at(i) != ";"; i++ {
		if nesting(u.at(i)) > 0 {
			i = u.closing(i)
		}
	}
	return min(i, len(u.tokens))
}

// isInNamespace reports whether the statement that starts at i lies in no function or class.
func (u *Unit) isInNamespace(i int) bool {
	for i--; i >= 0 && nesting(u.at(i)) <= 0; i-- {
		if nesting(u.at(i)) < 0 {
			i = u.opening(i)
		}
	}
	if i < 0 {
		return true
	}
	opens := u.tokens[u.startOfStatement(i):i]
	return u.at(i-2) == "extern" || slices.ContainsFunc(opens, func(t token) bool { return t.text == "namespace" })
}
