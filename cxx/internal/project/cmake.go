package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/cxx/internal/cmake"
)

const (
	architectureVariable = "CMAKE_ASC_ARCHITECTURES"
	architecture950      = "dav-3510"
)

// NotThe950 ends the message that refuses source for that chip.
const NotThe950 = "aicoresim does not simulate the Ascend 950 (dav-3510)"

// fromCMake returns the sources of the one executable of a folder's CMakeLists.txt, or none if it names none.
func fromCMake(dir string, s Settings) ([]Source, error) {
	architecture := fmt.Sprintf("dav-%d", int(s.Chip.Arch))
	// The simulator stands for the chip, not for the vendor's CPU mode.
	given := map[string]string{architectureVariable: architecture, "SOC_VERSION": s.Chip.Name,
		"RUN_MODE": "npu", "CMAKE_ASC_RUN_MODE": "npu"}
	for _, define := range s.Defines {
		name, value, hasValue := strings.Cut(define, "=")
		if given[name] = value; !hasValue {
			given[name] = "1"
		}
	}
	p, err := cmake.Read(dir, given)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if p != nil && (p.Variables[architectureVariable] == architecture950 ||
		p.Options[architectureVariable] == architecture950 && !strings.Contains(p.Text, architecture)) {
		return nil, fmt.Errorf("%s builds this program for %s only: %s",
			typed(filepath.Join(dir, cmake.FileName)), architecture950, NotThe950)
	}
	var refusal *cmake.Refusal
	if errors.As(err, &refusal) {
		return nil, fmt.Errorf("%s\nnote: -D NAME=VALUE sets a variable of %s, and --chip the architecture",
			Shorten(refusal.Error()), cmake.FileName)
	}
	if err != nil {
		return nil, err
	}

	var programs [][]Source
	var choices []string
	for _, e := range p.Executables {
		if sources := s.apply(e, p); sources != nil {
			programs, choices = append(programs, sources), append(choices, fmt.Sprintf("%s: %s", e.Name, commandLine(sources)))
		}
	}
	if len(programs) > 1 {
		return nil, fmt.Errorf("%s has %d programs; name the files of one:\n  %s",
			typed(filepath.Join(dir, cmake.FileName)), len(programs), strings.Join(choices, "\n  "))
	}
	return slices.Concat(programs...), nil
}

// apply lays the user's settings over an executable's. A -D that sets one of the project's options has done its work,
// and is no macro unless the project makes it one: -D FAST=OFF must not satisfy #ifdef FAST. Files that do not exist
// are passed over, since the vendor's build generates some.
func (s Settings) apply(e cmake.Executable, p *cmake.Project) []Source {
	var sources []Source
	for _, source := range e.Sources {
		if _, err := os.Stat(source.Path); err != nil || !isSource(source.Path) {
			continue
		}
		defines := slices.Clone(source.Defines)
		for _, define := range s.Defines {
			sameName := func(d string) bool { return macroName(d) == macroName(define) }
			if _, isOption := p.Options[macroName(define)]; !isOption {
				defines = append(slices.DeleteFunc(defines, sameName), define)
			}
		}
		includes := slices.DeleteFunc(slices.Clone(source.Includes), isForeign)
		sources = append(sources, Source{source.Path, defines, slices.Concat(s.Includes, includes)})
	}
	return sources
}

// isForeign reports whether an include folder is missing, or is the toolkit's, whose headers would shadow ours.
func isForeign(dir string) bool {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	return !exists(".") || exists("acl/acl.h") || exists("kernel_operator.h")
}

func commandLine(sources []Source) string {
	var flags, files []string
	for _, s := range sources {
		for _, flag := range slices.Concat(prefixed("-D ", s.Defines), prefixed("-I ", s.Includes)) {
			if !slices.Contains(flags, flag) {
				flags = append(flags, flag)
			}
		}
		files = append(files, typed(s.Path))
	}
	return strings.Join(append(flags, files...), " ")
}

func prefixed(flag string, words []string) (flags []string) {
	for _, word := range words {
		flags = append(flags, flag+typed(word))
	}
	return flags
}
