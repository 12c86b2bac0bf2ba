package cmake

import (
	"slices"
	"strings"
)

type settings struct{ defines, includes []string }

// A folder has settings for all its targets.
type folder struct {
	dir string
	settings
}

type target struct {
	name       string
	executable bool
	folder     *folder
	sources    []string
	links      []string
	// own holds for the target's sources, and usage for those of the targets that link it.
	own, usage settings
}

func (r *reader) target(name string) *target {
	if i := slices.IndexFunc(r.targets, func(t *target) bool { return t.name == name }); i >= 0 {
		return r.targets[i]
	}
	return nil
}

func (s *scope) targetCommand(name string, words []string) {
	switch name {
	case "add_executable", "add_library", "ascendc_library", "ascendc_fatbin_library":
		s.targets = append(s.targets, &target{name: words[0], executable: name == "add_executable", folder: s.folder})
		name = "target_sources"
		// A macro in these flags holds for the whole folder.
		s.add(&s.folder.settings, "options", strings.Fields(s.value("CMAKE_CXX_FLAGS")+" "+s.value("CMAKE_ASC_FLAGS")))
	case "add_definitions", "add_compile_options":
		s.add(&s.folder.settings, "options", generate(words))
		return
	case "add_compile_definitions", "include_directories":
		s.add(&s.folder.settings, name[strings.LastIndex(name, "_")+1:], generate(words))
		return
	}
	t := s.target(words[0])
	if t == nil {
		return
	}
	operands := generate(words[1:])
	switch strings.TrimPrefix(strings.TrimPrefix(name, "target_"), "ascendc_") {
	case "sources":
		for _, source := range operands {
			if strings.Contains(source, ".") { // not a keyword such as SHARED
				t.sources = append(t.sources, s.path(source))
			}
		}
	case "link_libraries":
		t.links = append(t.links, operands...)
	case "compile_definitions", "compile_options", "include_directories":
		s.addScoped(t, name[strings.LastIndex(name, "_")+1:], operands)
	}
}

func (s *scope) addScoped(t *target, what string, words []string) {
	groups, visibility := map[string][]string{}, "PRIVATE"
	for _, word := range words {
		if word == "PRIVATE" || word == "PUBLIC" || word == "INTERFACE" {
			visibility = word
		} else {
			groups[visibility] = append(groups[visibility], word)
		}
	}
	s.add(&t.own, what, slices.Concat(groups["PRIVATE"], groups["PUBLIC"]))
	s.add(&t.usage, what, slices.Concat(groups["INTERFACE"], groups["PUBLIC"]))
}

// add takes "definitions", include "directories", or compiler "options", of which only -D and -I count.
func (s *scope) add(to *settings, what string, words []string) {
	for i, word := range words {
		if i > 0 && (words[i-1] == "-D" || words[i-1] == "-I") {
			word = words[i-1] + word
		}
		define, isDefine := strings.CutPrefix(word, "-D")
		include, isInclude := strings.CutPrefix(word, "-I")
		switch {
		case define == "" || include == "" || word == "SYSTEM" || word == "BEFORE" || word == "AFTER":
		case what == "definitions" || isDefine:
			to.defines = append(to.defines, define)
		case what == "directories" || isInclude:
			to.includes = append(to.includes, s.path(include))
		}
	}
}

// linked returns a target and all that it links, each once.
func (r *reader) linked(t *target) []*target {
	all := []*target{t}
	for i := 0; i < len(all); i++ {
		for _, name := range all[i].links {
			if library := r.target(name); library != nil && !slices.Contains(all, library) {
				all = append(all, library)
			}
		}
	}
	return all
}

func (r *reader) sources(executable *target) []Source {
	var sources []Source
	for _, t := range r.linked(executable) {
		defines, includes := slices.Concat(t.folder.defines, t.own.defines), slices.Concat(t.folder.includes, t.own.includes)
		for _, library := range r.linked(t)[1:] {
			defines, includes = append(defines, library.usage.defines...), append(includes, library.usage.includes...)
		}
		for _, path := range t.sources {
			if !slices.ContainsFunc(sources, func(s Source) bool { return s.Path == path }) {
				sources = append(sources, Source{path, defines, includes})
			}
		}
	}
	return sources
}
