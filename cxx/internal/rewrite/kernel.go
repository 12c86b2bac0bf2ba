package rewrite

import (
	"cmp"
	"fmt"
	"strings"
)

// A kernel is the definition of a __global__ function.
type kernel struct {
	name       string
	parameters []parameter
	template   bool
	end        int // the closing brace
}

type parameter struct {
	name string   // empty if it has none
	kind []string // the tokens of its type, without qualifiers, attributes and template arguments
	pack bool
	// isWorkspace says that the system's part comes first, and the kernel gets the rest.
	isWorkspace bool
	last        int // the token that its name is, or would follow
}

// global reads the declaration that has __global__ at i, and makes a definition announce itself. A definition that does
// not say which cores it runs on takes that from an earlier declaration, through declared.
func (u *Unit) global(i int, declared map[string]string) error {
	name, open := u.declarator(i)
	if name < 0 {
		return u.errorf(i, "expected a function after __global__")
	}
	start := i
	for start > 0 && !isOneOf(u.at(start-1), ";", "{", "}") {
		start--
	}
	end := u.closing(open)
	body := end
	for body < len(u.tokens) && !isOneOf(u.at(body), "{", ";") {
		body++
	}
	cores, err := u.cores(start, body)
	if err != nil {
		return err
	}
	if u.at(body) != "{" {
		declared[u.at(name)] = cores
		return nil
	}

	k := kernel{name: u.at(name), template: u.at(start) == "template", end: u.closing(body)}
	var names []string
	var values, prologue strings.Builder
	for _, item := range u.items(open, end, true) {
		p := u.parameter(item)
		if len(p.kind) == 1 && p.kind[0] == "void" {
			continue
		}
		k.parameters = append(k.parameters, p)
		variable := p.name
		if variable == "" { // the cube cores' build is called with every argument
			variable = fmt.Sprintf("aicoresim_unnamed%d", len(names))
			u.insertAfter(p.last, " "+variable)
		}
		names = append(names, p.name)
		values.WriteString(", " + variable)
		if p.pack {
			values.WriteString("...")
		}
		if p.isWorkspace {
			fmt.Fprintf(&prologue, " ::aicoresim::TakeSysWorkspace(%s);", variable)
		}
	}
	u.kernels = append(u.kernels, k)
	u.insertAfter(body, fmt.Sprintf(` if (::aicoresim::Announce(::aicoresim::Declared::%s, "%s", "%s"%s)) return;%s`,
		cmp.Or(cores, declared[k.name], "kUnsaid"), k.name, strings.Join(names, ","), values.String(), &prologue))
	return nil
}

// declarator returns the name of the function whose specifiers include i, and the "(" of its parameters; or -1.
func (u *Unit) declarator(i int) (name, open int) {
	for angles := 0; i < len(u.tokens) && !isOneOf(u.at(i), ";", "{", "}"); i++ {
		switch u.at(i) {
		case "<":
			if !u.isComparison(i) {
				angles++
			}
		case ">":
			angles--
		case "[":
			i = u.closing(i)
		case "(":
			name = i - 1
			if u.at(name) == ">" {
				name = u.openingAngle(name) - 1
			}
			if angles <= 0 && u.isWord(name) && !isSpecifier(u.at(name)) {
				return name, i
			}
			i = u.closing(i)
		}
	}
	return -1, -1
}

// isSpecifier reports whether a word that takes brackets is an attribute or the like, as __mix__ is.
func isSpecifier(word string) bool {
	return strings.HasPrefix(word, "__") && strings.HasSuffix(word, "__") ||
		isOneOf(word, "__attribute", "alignas", "decltype")
}

// cores returns the aicoresim::Declared that the tokens from start to end spell, or nothing.
func (u *Unit) cores(start, end int) (string, error) {
	found := ""
	for i := start; i < end; i++ {
		var cores string
		switch u.at(i) {
		case "__vector__":
			cores = "kVector"
		case "__cube__":
			cores = "kCube"
		case "__mix__":
			ratio := u.at(i+1) + u.at(i+2) + u.at(i+3) + u.at(i+4) + u.at(i+5)
			if !isOneOf(ratio, "(1,2)", "(1,1)", "(1,0)", "(0,1)") {
				return "", u.errorf(i, "__mix__ takes cube and vector cores as (1, 2), (1, 1), (1, 0) or (0, 1)")
			}
			cores = "kMix" + u.at(i+2) + "To" + u.at(i+4)
		default:
			continue
		}
		if found != "" && found != cores {
			return "", u.errorf(i, "a kernel takes only one of __vector__, __cube__ and __mix__")
		}
		found = cores
	}
	return found, nil
}

func (u *Unit) parameter(s span) parameter {
	var p parameter
	last, angles, array := -1, 0, false
	for i := s.first; i <= s.last && (u.at(i) != "=" || angles > 0); i++ {
		if !array && u.at(i) != "[" {
			p.last = i
		}
		switch text := u.at(i); {
		case isOneOf(text, "const", "volatile", "struct", "class", "enum", "union", "typename"):
		case strings.HasPrefix(text, "__restrict"):
		case text == "__kfc_workspace__":
			p.isWorkspace = true
		case text == "..." && angles == 0:
			p.pack = true
		case text == "[":
			array = array || angles == 0 && u.at(i+1) != "["
			i = u.closing(i)
		case text == "(" && angles > 0:
			i = u.closing(i)
		case text == "<":
			p.kind, angles = append(p.kind, text), angles+1
		case text == ">":
			p.kind, angles = append(p.kind, text), angles-1
		case angles > 0:
		case strings.HasPrefix(text, "__attribute"):
			i = u.closing(i + 1)
		default:
			p.kind, last = append(p.kind, text), i
		}
	}
	if n := len(p.kind); n > 1 && u.isWord(last) && p.kind[n-1] != ">" && p.kind[n-2] != "::" && !isTypeKeyword(u.at(last)) {
		p.name, p.kind = u.at(last), p.kind[:n-1]
	}
	if array {
		p.kind = append(p.kind, "*")
	}
	return p
}

func isTypeKeyword(word string) bool {
	return isOneOf(word, "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double")
}
