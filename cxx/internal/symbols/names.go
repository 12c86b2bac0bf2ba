package symbols

import (
	"bytes"
	"os"
	"slices"
	"text/scanner"

	"github.com/aicoresim/aicoresim/diag"
)

// A token is a word or a mark of a source file.
type token struct {
	kind rune // scanner.Ident, or the mark itself
	text string
	line int
}

// A statement is the tokens between two semicolons or braces.
type statement []token

// Argument gives the name in the first argument of a call at a site: inQueueX for
// `pipe.InitBuffer(this->inQueueX, 2, n)`, xDevice for `aclrtMalloc((void **)&xDevice, n, policy)`. It is empty if the
// line has no such call, or several that disagree.
func (t *Table) Argument(site *diag.Site, call string) string {
	var names []string
	for _, s := range t.statementsAt(site) {
		for i := range len(s) - 1 {
			if s[i].text != call {
				continue
			}
			if open := s[i:].index('('); open > 0 {
				names = append(names, s[i+open+1:].subject())
			}
		}
	}
	return only(names)
}

// Assigned gives the variable that a site's line declares or assigns: x for `LocalTensor<half> x(position, 0, 64);` and
// for `auto x = allocator.Alloc<half, 64>();`. It is empty if there is none, or several.
func (t *Table) Assigned(site *diag.Site) string {
	var names []string
	for _, s := range t.statementsAt(site) {
		if name := s.assigned(); name != "" {
			names = append(names, name)
		}
	}
	return only(names)
}

func only(names []string) string {
	if names = slices.Compact(names); len(names) != 1 {
		return ""
	}
	return names[0]
}

func (s statement) assigned() string {
	if len(s) < 2 {
		return ""
	}
	switch s[0].text {
	case "else", "constexpr":
		return s[1:].assigned()
	case "if", "while", "for":
		if open := s.index('('); open > 0 {
			if length := s[open+1:].index(')'); length >= 0 {
				return s[open+length+2:].assigned()
			}
		}
		return ""
	case "return":
		return ""
	}
	if equals := s.index('='); equals > 0 {
		return s[:equals].subject()
	}
	if open := s.index('('); open >= 0 {
		s = s[:open]
	}
	// A declaration has a type before the name, where a call has nothing, a dot or a scope.
	if n := len(s); n >= 2 && s[n-1].kind == scanner.Ident && (s[n-2].kind == scanner.Ident || s[n-2].kind == '>') {
		return s[n-1].text
	}
	return ""
}

// index finds the first mark of a kind outside all brackets, or returns -1.
func (s statement) index(mark rune) int {
	depth := 0
	for i, t := range s {
		switch {
		case t.kind == mark && depth == 0:
			return i
		case t.kind == '(' || t.kind == '[':
			depth++
		case t.kind == ')' || t.kind == ']':
			depth--
		}
	}
	return -1
}

// subject gives the variable or member that the expression at the start of s is about: its last name, apart from
// subscripts, template arguments and offsets.
func (s statement) subject() string {
	name, parentheses, brackets := "", 0, 0
	for _, t := range s {
		switch {
		case t.kind == '[' || t.kind == '<':
			brackets++
		case t.kind == ']' || t.kind == '>':
			brackets--
		case brackets > 0:
		case t.kind == scanner.Ident:
			name = t.text
		case t.kind == '(':
			parentheses++
		case t.kind == ')' && parentheses > 0:
			parentheses--
		case t.kind == ')' || t.kind == ',' || t.kind == '+':
			return name
		}
	}
	return name
}

// statementsAt gives the statements that a site's line is part of.
func (t *Table) statementsAt(site *diag.Site) []statement {
	if site == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	all, ok := t.sources[site.File]
	if !ok {
		if source, err := os.ReadFile(site.File); err == nil {
			all = split(source)
		}
		t.sources[site.File] = all
	}
	var found []statement
	for _, s := range all {
		if s[0].line <= site.Line && site.Line <= s[len(s)-1].line {
			found = append(found, s)
		}
	}
	return found
}

// split cuts C++ into statements, without comments and directives. Go's tokens are near enough for finding names.
func split(source []byte) []statement {
	var in scanner.Scanner
	in.Init(bytes.NewReader(source))
	in.Mode &^= scanner.ScanRawStrings
	in.Error = func(*scanner.Scanner, string) {}
	var statements []statement
	var current statement
	directiveLine := 0
	for kind := in.Scan(); kind != scanner.EOF; kind = in.Scan() {
		t := token{kind, in.TokenText(), in.Line}
		switch {
		case kind == '#':
			directiveLine = t.line
		case t.line == directiveLine:
			if kind == '\\' {
				directiveLine++
			}
		case kind == ';' || kind == '{' || kind == '}':
			if len(current) > 0 {
				statements, current = append(statements, current), nil
			}
		case kind == '-' && in.Peek() == '>':
			in.Next()
			current = append(current, token{'.', "->", t.line})
		default:
			current = append(current, t)
		}
	}
	return statements
}
