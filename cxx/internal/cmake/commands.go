package cmake

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// command carries out a command that has no block, and at least one argument.
func (s *scope) command(c command, words []string) {
	first, rest := words[0], words[1:]
	switch c.name {
	case "set":
		s.set(first, rest)
	case "unset":
		delete(s.variables, first)
	case "option":
		s.set(first, []string{append(words, "OFF", "OFF")[2], "CACHE"})
	case "list":
		s.list(first, rest)
	case "string":
		s.text(first, rest)
	case "file":
		if (first == "GLOB" || first == "GLOB_RECURSE") && len(rest) > 0 {
			s.variables[rest[0]] = strings.Join(s.glob(rest[1:], first == "GLOB_RECURSE"), ";")
		}
	case "aux_source_directory":
		if len(rest) > 0 {
			s.list("APPEND", append(rest[:1], s.glob([]string{first + "/*.cpp", first + "/*.cc"}, false)...))
		}
	case "project":
		s.variables["PROJECT_NAME"], s.variables["PROJECT_SOURCE_DIR"] = first, s.folder.dir
	case "include":
		s.include(s.path(first))
	case "add_subdirectory":
		s.subdirectory(s.path(first))
	case "message":
		if first == "FATAL_ERROR" && slices.ContainsFunc(s.conditions, s.isSetting) {
			s.refusal = &Refusal{s.file, c.line, strings.Join(rest, "")}
		}
	default:
		s.targetCommand(c.name, words)
	}
}

// isSetting tells the variables that shape the program from those that locate the toolkit, which is absent by design.
func (s *scope) isSetting(name string) bool {
	_, given := s.given[name]
	return given || slices.ContainsFunc(macroOfVariable.FindAllStringSubmatch(s.Text, -1), func(m []string) bool {
		return m[1] == name
	})
}

var macroOfVariable = regexp.MustCompile(`(?:[\s(":]|-D)\w+=\$\{(\w+)\}`)

func (s *scope) set(name string, values []string) {
	if i := slices.Index(values, "CACHE"); i >= 0 {
		value := strings.Join(values[:i], ";")
		if _, declared := s.Options[name]; !declared {
			s.Options[name] = value
		}
		if _, cached := s.cache[name]; !cached || slices.Contains(values[i:], "FORCE") {
			s.cache[name] = value
		}
		return
	}
	if n := len(values) - 1; n >= 0 && values[n] == "PARENT_SCOPE" {
		s, values = s.parent, values[:n]
	}
	s.variables[name] = strings.Join(values, ";")
}

func (s *scope) list(operation string, words []string) {
	if len(words) == 0 {
		return
	}
	list, operands := items(s.value(words[0])), words[1:]
	switch {
	case operation == "APPEND":
		list = append(list, operands...)
	case operation == "REMOVE_ITEM":
		list = slices.DeleteFunc(list, func(item string) bool { return slices.Contains(operands, item) })
	case operation == "FILTER" && len(operands) == 3:
		list = slices.DeleteFunc(list, func(item string) bool {
			matches, _ := regexp.MatchString(operands[2], item) // a pattern that is malformed matches nothing
			return matches == (operands[0] == "EXCLUDE")
		})
	default:
		return
	}
	s.variables[words[0]] = strings.Join(list, ";")
}

func (s *scope) text(operation string, words []string) {
	if len(words) < 2 {
		return
	}
	switch operation {
	case "TOLOWER":
		s.variables[words[1]] = strings.ToLower(words[0])
	case "TOUPPER":
		s.variables[words[1]] = strings.ToUpper(words[0])
	case "APPEND":
		s.variables[words[0]] = s.value(words[0]) + strings.Join(words[1:], "")
	case "REGEX":
		if pattern, err := regexp.Compile(words[1]); err == nil && words[0] == "MATCH" && len(words) > 2 {
			s.variables[words[2]] = pattern.FindString(strings.Join(words[3:], ""))
		}
	}
}

// glob matches patterns in the last part of a path only, so the name of a folder may hold any character.
func (s *scope) glob(patterns []string, recurse bool) []string {
	var found []string
	for _, pattern := range patterns {
		dir, name := filepath.Split(s.path(pattern))
		_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error { // what cannot be read has no matches
			if err != nil {
				return nil
			}
			if d.IsDir() && path != dir && (!recurse || IsBuildTree(path)) {
				return fs.SkipDir
			}
			if matches, _ := filepath.Match(name, d.Name()); matches && !d.IsDir() {
				found = append(found, path)
			}
			return nil
		})
	}
	return found
}

// IsBuildTree reports whether CMake has written its own files into dir.
func IsBuildTree(dir string) bool {
	_, noCache := os.Stat(filepath.Join(dir, "CMakeCache.txt"))
	return noCache == nil || filepath.Base(dir) == "CMakeFiles"
}
