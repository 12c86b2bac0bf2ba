package rewrite

import (
	"iter"
	"slices"
	"strings"
)

// Words yields the names and keywords of the user's own files, in order.
func (u *Unit) Words() iter.Seq2[string, Place] {
	return func(yield func(string, Place) bool) {
		for i, t := range u.tokens {
			if !u.files[t.file].system && t.isWord() && !yield(t.text, u.place(i)) {
				return
			}
		}
	}
}

// Reads reports whether the preprocessor read a file of the user whose path same accepts.
func (u *Unit) Reads(same func(path string) bool) bool {
	return slices.ContainsFunc(u.files, func(f file) bool { return !f.system && same(f.path) })
}

// WordsOf returns the names and keywords of a source, outside its comments and directives.
func WordsOf(source string) []string {
	u := &Unit{}
	u.tokens, u.files = scan(source)
	var words []string
	for word := range u.Words() {
		words = append(words, word)
	}
	return words
}

// An Outline is what a source gives to a program and asks of it. A member is "Class::name"; namespaces are left out.
type Outline struct {
	// Defines holds the functions and variables that the source defines. It is true for those that other units can use.
	Defines map[string]bool
	// Needs lists those that it declares and uses, but does not define.
	Needs []string
}

// Gives reports whether other units can use the source's definition of a name that they need. If loosely is set,
// "scope::name" answers for "name", since the scope may be a namespace.
func (o Outline) Gives(name string, loosely bool) bool {
	if loosely {
		for defined, shared := range o.Defines {
			if shared && strings.HasSuffix(defined, "::"+name) {
				return true
			}
		}
	}
	return o.Defines[name]
}

// OutlineOf outlines a source that is not preprocessed, with all branches of its conditions. Only Defines is of use,
// since the declarations of its headers are not seen.
func OutlineOf(source string) Outline {
	u := &Unit{}
	u.tokens, u.files = scan(strings.TrimPrefix(source, "\uFEFF"))
	return u.Outline()
}

// Outline outlines the user's own files in the unit.
func (u *Unit) Outline() Outline {
	o := outliner{Unit: &Unit{}, defines: map[string]bool{}}
	mentions := map[string]int{}
	for _, t := range u.tokens {
		if !u.files[t.file].system {
			o.tokens = append(o.tokens, t)
			mentions[t.text]++
		}
	}
	o.scope(0, len(o.tokens), "")

	var needs []string
	need := func(name string) {
		if _, defined := o.defines[name]; !defined {
			needs = append(needs, name)
		}
	}
	for _, name := range o.declares {
		if mentions[name] > 1 || strings.Contains(name, "::") {
			need(name)
		}
	}
	for name := range u.launchers {
		need(name)
	}
	slices.Sort(needs)
	return Outline{o.defines, slices.Compact(needs)}
}

type outliner struct {
	*Unit
	defines  map[string]bool
	declares []string
}

// scope reads the declarations from i to end, which are members if class is not empty.
func (o *outliner) scope(i, end int, class string) {
	for i < end {
		head := o.head(i, end)
		last := head.last + 1
		if o.at(last) == "{" {
			last = min(o.closing(last), end)
		}
		o.declaration(head, last, class)
		i = last + 1
	}
}

// head returns a declaration up to its first ";" or "{".
func (o *outliner) head(first, end int) span {
	i := first
	for ; i < end && !isOneOf(o.at(i), ";", "{", "}"); i++ {
		if nesting(o.at(i)) > 0 {
			i = o.closing(i)
		}
	}
	return span{first, min(i, end) - 1}
}

func (o *outliner) declaration(head span, last int, class string) {
	body := head.last + 1
	hasBody := o.at(body) == "{"
	has := func(words ...string) bool { return o.find(head, words...) >= 0 }
	name, open := o.declarator(head.first)
	isFunction := name >= 0 && (has("template") || o.find(span{head.first, open}, "=") < 0)
	switch {
	case hasBody && (has("namespace") || o.at(body-2) == "extern"):
		o.scope(body+1, last, "")
	case has("using", "typedef", "enum", "friend", "static_assert"):
	case isFunction && hasBody:
		o.define(name, class, has("__global__") || class == "" && !has("static", "inline", "constexpr", "template"))
		for i := body; i < last; i++ {
			if o.at(i) == "extern" {
				o.declaration(o.head(i, last), last, "")
			}
		}
	case isFunction:
		if o.find(span{open, head.last}, "=") < 0 { // not pure, deleted or defaulted
			o.declares = append(o.declares, o.qualified(name, class))
		}
	case has("class", "struct", "union"):
		name = o.variable(head, ":", "final", "<")
		if hasBody && name >= 0 && !has("template") {
			o.scope(body+1, last, o.at(name))
		}
	case class == "":
		if name = o.variable(head, "=", "["); name < 0 {
			return
		}
		if has("extern") && !has("=") {
			o.declares = append(o.declares, o.at(name))
		} else {
			o.define(name, "", has("extern") || !has("static", "inline", "constexpr"))
		}
	}
}

// variable returns the name that ends a head, or stands before the first of some tokens in it; or -1.
func (o *outliner) variable(head span, before ...string) int {
	name := head.last
	if i := o.find(head, before...); i >= 0 {
		name = i - 1
	}
	if name <= head.first || !o.isWord(name) {
		return -1
	}
	return name
}

func (o *outliner) define(name int, class string, shared bool) {
	n := o.qualified(name, class)
	o.defines[n] = o.defines[n] || shared
}

// qualified spells a name with its class, or with the scope that the source puts before it.
func (o *outliner) qualified(name int, class string) string {
	scope := name - 1
	if o.at(scope) == "~" {
		scope--
	}
	if o.at(scope) == "::" && o.isWord(scope-1) {
		class = o.at(scope - 1)
	}
	if class == "" {
		return o.at(name)
	}
	return class + "::" + o.spell(scope+1, name)
}
