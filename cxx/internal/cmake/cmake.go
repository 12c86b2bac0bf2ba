// Package cmake reads what a CMakeLists.txt says about a program's sources, include folders and macros.
//
// It follows variables, lists, conditions, foreach, functions, macros, includes, subdirectories and the common
// generator expressions, and knows the vendor's ascendc_library. It runs nothing and finds no packages: any other
// command is passed over.
package cmake

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// FileName is the file that describes a folder.
const FileName = "CMakeLists.txt"

// A Project is what a folder's CMakeLists.txt defines.
type Project struct {
	Executables []Executable
	// Options holds the cache variables that the project declares, with their defaults.
	Options map[string]string
	// Variables holds the values at the end of the top file.
	Variables map[string]string
	// Text is that of all files read.
	Text string
}

// An Executable has its own sources, then those of the project's libraries that it links.
type Executable struct {
	Name    string
	Sources []Source
}

// A Source is a file with the settings of its target. Paths are absolute.
type Source struct {
	Path              string
	Defines, Includes []string
}

// A Refusal is a message(FATAL_ERROR) that rejects the settings.
type Refusal struct {
	File    string
	Line    int
	Message string
}

func (r *Refusal) Error() string { return fmt.Sprintf("%s:%d: error: %s", r.File, r.Line, r.Message) }

// A reader is the state that all files of a project share.
type reader struct {
	Project
	given     map[string]string
	cache     map[string]string
	targets   []*target
	functions map[string][]command
	refusal   *Refusal
}

// A scope is a folder's or a function's view of the project.
type scope struct {
	*reader
	parent    *scope
	variables map[string]string
	folder    *folder
	file      string
	depth     int
	// conditions holds the words that the innermost if has tested.
	conditions []string
	// leaving is "return", "break" or "continue" while commands are being skipped.
	leaving string
}

// Read reads the project in dir, as `cmake -D NAME=VALUE` does for each of given. It returns the project even with a
// [*Refusal].
func Read(dir string, given map[string]string) (*Project, error) {
	if _, err := os.ReadFile(filepath.Join(dir, FileName)); err != nil {
		return nil, err
	}
	r := &reader{given: given, cache: map[string]string{}, functions: map[string][]command{}}
	maps.Copy(r.cache, given)
	r.Options = map[string]string{}
	top := &scope{reader: r, folder: &folder{}, variables: map[string]string{
		"CMAKE_SOURCE_DIR": dir, "UNIX": "1", "CMAKE_SYSTEM_NAME": "Linux",
	}}
	s := top.subdirectory(dir)
	r.Variables = maps.Clone(r.cache)
	maps.Copy(r.Variables, s.variables)
	for _, t := range r.targets {
		if t.executable {
			r.Executables = append(r.Executables, Executable{t.name, r.sources(t)})
		}
	}
	if r.refusal != nil {
		return &r.Project, r.refusal
	}
	return &r.Project, nil
}

func (s *scope) child() *scope {
	child := *s
	child.parent, child.variables = s, maps.Clone(s.variables)
	return &child
}

func (s *scope) subdirectory(dir string) *scope {
	child := s.child()
	child.folder = &folder{dir, settings{slices.Clone(s.folder.defines), slices.Clone(s.folder.includes)}}
	child.variables["CMAKE_CURRENT_SOURCE_DIR"] = dir
	child.include(filepath.Join(dir, FileName))
	return child
}

// include passes over a file that is missing, since it is most often the toolkit's.
func (s *scope) include(path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		return
	}
	s.Text += string(text)
	outer := s.file
	s.file, s.variables["CMAKE_CURRENT_LIST_DIR"] = path, filepath.Dir(path)
	s.nested(parse(string(text)))
	s.file, s.variables["CMAKE_CURRENT_LIST_DIR"] = outer, filepath.Dir(outer)
}

func (s *scope) nested(commands []command) {
	if s.depth++; s.depth < maxDepth {
		s.run(commands)
	}
	s.depth, s.leaving = s.depth-1, ""
}

func (s *scope) run(commands []command) {
	for len(commands) > 0 && s.leaving == "" && s.refusal == nil {
		c, rest := commands[0], commands[1:]
		var parts [][]command
		switch c.name {
		case "if":
			parts, rest = block(commands)
			s.choose(parts)
		case "foreach":
			parts, rest = block(commands)
			s.loop(s.words(c), parts[0][1:])
		case "function", "macro", "while":
			parts, rest = block(commands)
			if c.name != "while" && len(c.arguments) > 0 {
				s.functions[strings.ToLower(c.arguments[0].text)] = parts[0]
			}
		case "return", "break", "continue":
			s.leaving = c.name
		default:
			if definition := s.functions[c.name]; definition != nil {
				s.call(definition, s.words(c))
			} else if words := s.words(c); len(words) > 0 {
				s.command(c, words)
			}
		}
		commands = rest
	}
}

func (s *scope) choose(branches [][]command) {
	defer func(outer []string) { s.conditions = outer }(s.conditions)
	s.conditions = nil
	for _, branch := range branches {
		for _, a := range branch[0].arguments {
			s.conditions = append(s.conditions, strings.Trim(a.text, "${}"))
		}
		if branch[0].name == "else" || s.holds(s.expand(branch[0].arguments)) {
			s.run(branch[1:])
			return
		}
	}
}

func (s *scope) loop(words []string, body []command) {
	if len(words) < 2 || words[1] == "RANGE" {
		return
	}
	var values []string
	mode := "ITEMS"
	for _, word := range words[1:] {
		switch {
		case word == "IN" || word == "ITEMS" || word == "LISTS":
			mode = word
		case mode == "LISTS":
			values = append(values, items(s.value(word))...)
		default:
			values = append(values, word)
		}
	}
	for _, value := range values {
		s.variables[words[0]] = value
		s.run(body)
		if s.leaving == "return" {
			return
		}
		stop := s.leaving == "break"
		if s.leaving = ""; stop {
			return
		}
	}
}

func (s *scope) call(definition []command, words []string) {
	if definition[0].name == "function" {
		s = s.child()
	}
	parameters := definition[0].arguments[1:]
	for i, word := range words {
		s.variables[fmt.Sprint("ARGV", i)] = word
		if i < len(parameters) {
			s.variables[parameters[i].text] = word
		}
	}
	s.variables["ARGN"] = strings.Join(words[min(len(parameters), len(words)):], ";")
	s.nested(definition[1:])
}

// path resolves a path against the current folder.
func (s *scope) path(p string) string {
	if filepath.IsAbs(p) {
		return filepath.Clean(p)
	}
	return filepath.Join(s.folder.dir, p)
}
