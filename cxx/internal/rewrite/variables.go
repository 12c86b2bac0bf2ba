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
		head := span{u.startOfStatement(i), first - 1}
		has := func(words ...string) bool { return u.find(head, words...) >= 0 }
		// A constant number may size an array, and is the same wherever it lies.
		isNumber := has("const", "constexpr") && !has("volatile") && u.at(first+1) == "=" && u.at(first+2) != "{"
		isArgument := u.find(span{head.first, i - 1}, "<") > u.find(span{head.first, i - 1}, ">")
		if isNumber || has("typedef", "using", "template", "=") || isArgument || !u.isInNamespace(i) {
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
func (u *Unit) variableAfter(i int) (name int) {
	name = -1
	for angles := 0; i < len(u.tokens); i++ {
		switch text := u.at(i); {
		case isOneOf(text, "alignas", "__attribute__"):
			i = u.closing(i + 1)
		case text == "{" && (isOneOf(u.at(i-1), "struct", "union") || isOneOf(u.at(i-2), "struct", "union", "class")):
			i, name = u.closing(i), -1
		case text == "<":
			angles++
		case text == ">" && angles > 0:
			angles, name = angles-1, -1
		case text == ";", angles == 0 && isOneOf(text, "[", "=", "{", ","):
			return name
		case u.isWord(i):
			name = i
		case angles == 0 && text != "::":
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

// isInNamespace reports whether a token lies in no function, class or list of parameters.
func (u *Unit) isInNamespace(i int) bool {
	for i--; i >= 0 && nesting(u.at(i)) <= 0; i-- {
		if nesting(u.at(i)) < 0 {
			i = u.opening(i)
		}
	}
	if i < 0 || u.at(i) != "{" {
		return i < 0
	}
	opens := u.tokens[u.startOfStatement(i):i]
	return u.at(i-2) == "extern" || slices.ContainsFunc(opens, func(t token) bool { return t.text == "namespace" })
}
