package toolchain

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/cxx/internal/project"
	"github.com/aicoresim/aicoresim/cxx/internal/rewrite"
)

// maxMessageLines keeps the first error, which is the one that counts, within a terminal's reach.
const maxMessageLines = 120

// judge returns why some units failed, or nil. The deepest cause speaks alone, since the other errors may follow from it.
func (b *builder) judge(units []*unit) error {
	var messages string
	var headers []lack
	for _, u := range units {
		messages, headers = messages+u.errors, append(headers, u.missingHeaders...)
	}
	if messages == "" && headers == nil {
		return nil
	}
	if testsOf(kindMacros(), messages) != nil {
		return errTestsKind
	}
	for _, u := range units {
		if l, found := u.firstOf950(); found {
			general := fmt.Sprintf("%s: error: %s is for the 950 only: %s", l.Place, l.name, project.NotThe950)
			return b.refuse(cmp.Or(explainOmission([]lack{l}), general))
		}
	}
	if text := explainSides(messages); text != "" {
		return b.refuse(text)
	}
	known := b.vocabulary()
	if lacks := append(headers, known.lacksIn(messages)...); len(lacks) > 0 {
		return b.refuse(known.explain(lacks))
	}
	if strings.Contains(messages, "nlohmann/json.hpp") && missingHeader.MatchString(messages) {
		messages = "note: the vendor's build downloads nlohmann/json; install it, as with `sudo apt install nlohmann-json3-dev`, " +
			"or give its folder with -I\n" + messages
	}
	if strings.Contains(messages, "explicit specialization in non-namespace scope") {
		messages = "note: g++ refuses a specialization inside a class, which the vendor's compiler and clang accept; " +
			"try CXX=clang++\n" + messages
	}
	return b.refuse(messages)
}

func (b *builder) refuse(message string) error { return &CompileError{b.tidy(message)} }

// tidy shortens the paths of a message, and the message.
func (b *builder) tidy(message string) string {
	message = project.Shorten(strings.ReplaceAll(message, b.includeDir()+string(filepath.Separator), ""))
	if lines := strings.SplitAfter(message, "\n"); len(lines) > maxMessageLines+1 {
		return fmt.Sprintf("%s(%d more lines)\n", strings.Join(lines[:maxMessageLines], ""), len(lines)-1-maxMessageLines)
	}
	return message
}

var (
	wordOf950   = regexp.MustCompile(`^(__sim[dt]_\w+__|MicroAPI|RegTensor|MaskReg|Simt|asc_vf_call|VF_CALL|__VEC_SCOPE__)$`)
	headerOf950 = regexp.MustCompile(`simt|reg_compute|micro_api`)
)

// firstOf950 finds a header or a word that only the 950 has, in code that the preprocessor kept.
func (u *unit) firstOf950() (lack, bool) {
	if i := slices.IndexFunc(u.missingHeaders, func(l lack) bool { return headerOf950.MatchString(l.name) }); i >= 0 {
		return u.missingHeaders[i], true
	}
	if u.Unit == nil || u.errors == "" {
		return lack{}, false
	}
	previous := ""
	for word, place := range u.Words() {
		if previous == "AscendC" && word == "Reg" {
			return lack{"AscendC::Reg", place}, true
		}
		// A user may well have a threadIdx of their own, so it counts only if the compiler names it.
		if wordOf950.MatchString(word) || word == "threadIdx" && strings.Contains(u.errors, "'threadIdx'") {
			return lack{word, place}, true
		}
		previous = word
	}
	return lack{}, false
}

var (
	undefinedSymbol = regexp.MustCompile("(?m)undefined (?:reference to [`']|symbol: )(.+?)'?$")
	repeatedSymbol  = regexp.MustCompile("multiple definition of [`'](.+?)'")
)

// judgeLink words the linker's refusal in terms of the sources.
func (b *builder) judgeLink(units []*unit, messages string) error {
	known := b.vocabulary()
	var lacks []lack
	var own []string
	for _, m := range undefinedSymbol.FindAllStringSubmatch(messages, -1) {
		name := plainName(m[1])
		scope, word := splitName(name)
		place := lastMention(units, word)
		switch {
		case name == "main":
			own = append(own, "error: no source has a main function; name the file that launches the kernels too")
		case known.isVendors(scope, word):
			lacks = append(lacks, lack{name, place})
		default:
			own = append(own, fmt.Sprintf("%s: error: no source defines %s; name its file too", place, m[1]))
		}
	}
	for _, m := range repeatedSymbol.FindAllStringSubmatch(messages, -1) {
		if sources := definers(units, plainName(m[1])); len(sources) > 1 {
			own = append(own, fmt.Sprintf("error: %s is defined in %s; name only one of them", m[1], strings.Join(sources, " and ")))
		}
	}
	slices.Sort(own)
	if text := known.explain(lacks) + strings.Join(slices.Compact(own), "\n"); text != "" {
		return b.refuse(text)
	}
	for _, u := range units {
		messages = strings.ReplaceAll(messages, u.object, u.Path)
	}
	return b.refuse(messages)
}

func definers(units []*unit, name string) (sources []string) {
	for _, u := range units {
		if u.Outline().Defines[name] {
			sources = append(sources, u.Path)
		}
	}
	return sources
}

var templateArguments = regexp.MustCompile(`<[^<>]*>`)

// plainName takes the parameters, template arguments and result from a name as a compiler or a linker spells it.
func plainName(name string) string {
	for templateArguments.MatchString(name) {
		name = templateArguments.ReplaceAllString(name, "")
	}
	name, _, _ = strings.Cut(name, "(")
	return name[strings.LastIndex(name, " ")+1:]
}

func splitName(name string) (scope, word string) {
	if i := strings.LastIndex(name, "::"); i >= 0 {
		return name[:i], name[i+2:]
	}
	return "", name
}

// lastMention passes over a declaration to a use. If our headers made the call, it is the first source's first line.
func lastMention(units []*unit, word string) rewrite.Place {
	last := rewrite.Place{File: units[0].Path, Line: 1}
	for _, u := range units {
		for w, place := range u.Words() {
			if w == word {
				last = place
			}
		}
	}
	return last
}
