// Package rewrite turns preprocessed Ascend C into C++.
//
// It removes the words that declare a kernel, makes each kernel announce itself, and spells launches as calls:
//
//	__global__ __vector__ void add(uint8_t* x) { ... }
//	add<<<8, nullptr, stream>>>(x);
//
// becomes
//
//	void add(uint8_t* x) { if (::aicoresim::Announce(::aicoresim::Declared::kVector, "add", "x", x)) return; ... }
//	::aicoresim::Launcher(8, nullptr, stream).Run([&](auto&... aicoresim_a) { add(aicoresim_a...); }, x);
//
// Every token keeps its line, so the compiler's messages and the debug information name the user's lines. The package
// reads tokens and brackets, not C++: what it does not recognise, it leaves for the compiler to judge.
package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Place is a line of a source file.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// An Error is a launch or a kernel declaration that is malformed.
type Error struct {
	Place
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: error: %s", e.Place, e.Message) }

// A Unit is a preprocessed translation unit.
type Unit struct {
	text    string
	tokens  []token
	files   []file
	edits   []edit
	kernels []kernel
	// launchers holds the first mention of each aclrtlaunch_ function.
	launchers map[string]int
}

// An edit replaces text[from:to], which holds no newline.
type edit struct {
	from, to int
	text     string
}

// Parse reads the output of a C++ preprocessor. Its error is an [*Error].
func Parse(text string) (*Unit, error) {
	u := &Unit{text: text, launchers: map[string]int{}}
	u.tokens, u.files = scan(text)
	u.moveToGM(u.dropGM())
	declared := map[string]string{}
	for i, t := range u.tokens {
		var err error
		switch t.text {
		case "__global__":
			u.remove(i, i)
			err = u.global(i, declared)
		case "__vector__", "__cube__", "__kfc_workspace__":
			u.remove(i, i)
		case "__mix__":
			if u.at(i+1) == "(" {
				u.remove(i, u.closing(i+1))
			}
		case "constexpr":
			// Here the kind of core is known only when a block runs.
			if u.at(i-1) == "if" && u.at(i+1) == "(" && u.mentions(i+1, "g_coreType") {
				u.remove(i, i)
			}
		case "<":
			if u.opensLaunch(i) {
				err = u.launch(i)
			}
		default:
			if name, ok := strings.CutPrefix(t.text, launcherPrefix); ok && u.launchers[name] == 0 {
				u.launchers[name] = i
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return u, nil
}

// Text returns the unit as C++.
func (u *Unit) Text() string {
	text, edits := u.text, slices.Clone(u.edits)
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	var out strings.Builder
	out.Grow(len(text) + 100*len(edits))
	done := 0
	for _, e := range edits {
		out.WriteString(text[done:max(done, e.from)])
		out.WriteString(e.text)
		done = max(done, e.to)
	}
	out.WriteString(text[done:])
	return out.String()
}

// at returns the text of a token, or nothing beyond either end.
func (u *Unit) at(i int) string {
	if i < 0 || i >= len(u.tokens) {
		return ""
	}
	return u.tokens[i].text
}

// mentions reports whether the brackets that open at i hold a word.
func (u *Unit) mentions(i int, word string) bool {
	inside := u.tokens[i:max(i, min(u.closing(i), len(u.tokens)))]
	return slices.ContainsFunc(inside, func(t token) bool { return t.text == word })
}

func (u *Unit) isWord(i int) bool { return u.at(i) != "" && u.tokens[i].isWord() }

func (u *Unit) place(i int) Place {
	return Place{u.files[u.tokens[i].file].path, int(u.tokens[i].line)}
}

func (u *Unit) errorf(i int, format string, args ...any) error {
	return &Error{u.place(i), fmt.Sprintf(format, args...)}
}

// spell returns the tokens from first to last on one line, with a space wherever the source parts them.
func (u *Unit) spell(first, last int) string {
	var out strings.Builder
	for i := first; i <= last; i++ {
		if i > first && u.tokens[i-1].end() < u.tokens[i].offset {
			out.WriteByte(' ')
		}
		out.WriteString(strings.ReplaceAll(u.at(i), "\n", " "))
	}
	return out.String()
}

// remove blanks the tokens from first to last, so that what follows keeps its column.
func (u *Unit) remove(first, last int) {
	for _, t := range u.tokens[first:min(last+1, len(u.tokens))] {
		if !strings.Contains(t.text, "\n") {
			u.edits = append(u.edits, edit{t.offset, t.end(), strings.Repeat(" ", len(t.text))})
		}
	}
}

// replace puts text in place of the tokens from first to last.
func (u *Unit) replace(first, last int, text string) {
	for _, t := range u.tokens[first : last+1] {
		if !strings.Contains(t.text, "\n") {
			u.edits = append(u.edits, edit{t.offset, t.end(), text})
			text = ""
		}
	}
}

func (u *Unit) insertAfter(i int, text string) {
	u.edits = append(u.edits, edit{u.tokens[i].end(), u.tokens[i].end(), text})
}
