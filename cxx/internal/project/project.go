// Package project finds the sources of a program, and the macros and include folders of each.
//
// Files that the user names are the program. A folder is what its CMakeLists.txt says; failing that, it is the one
// source that has main, and the sources that define what that one needs.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
)

// A Source is a file to compile. Paths are absolute.
type Source struct {
	Path              string
	Defines, Includes []string
}

// A Program is the sources that are known to belong to it, and those that may: see [Program.Providers].
type Program struct {
	Sources []Source
	spares  []spare
}

// Defining returns the program with more macros for each of its sources.
func (p *Program) Defining(defines []string) *Program {
	with := &Program{Sources: slices.Clone(p.Sources), spares: slices.Clone(p.spares)}
	for i, s := range with.Sources {
		with.Sources[i].Defines = slices.Concat(s.Defines, defines)
	}
	for i, s := range with.spares {
		with.spares[i].Defines = slices.Concat(s.Defines, defines)
	}
	return with
}

// Settings are what the user gave besides the paths.
type Settings struct {
	Defines, Includes []string
	Chip              *chip.Chip
}

// Find returns the program in some files, or in one folder.
func Find(paths []string, s Settings) (*Program, error) {
	if len(paths) == 0 {
		return nil, errors.New("name a source file, or a folder that holds one program")
	}
	if err := s.resolve(); err != nil {
		return nil, err
	}
	p := &Program{}
	for _, given := range paths {
		path, info, err := stat(given)
		switch {
		case err != nil:
			return nil, err
		case info.IsDir() && len(paths) == 1:
			return inFolder(path, s)
		case info.IsDir():
			return nil, fmt.Errorf("%s is a folder: name either one folder or source files", given)
		case IsHeader(path): // as in `exec *`
		case !isSource(path):
			return nil, fmt.Errorf("%s is not Ascend C or C++ source (%s)", given, strings.Join(sourceExtensions(), ", "))
		case !slices.ContainsFunc(p.Sources, func(s Source) bool { return s.Path == path }):
			p.Sources = append(p.Sources, Source{path, s.Defines, s.Includes})
		}
	}
	if p.Sources == nil {
		return nil, fmt.Errorf("%s is a header: name the source that has main", paths[0])
	}
	return p, nil
}

// resolve checks the settings, and makes their paths absolute.
func (s *Settings) resolve() error {
	for _, define := range s.Defines {
		name := macroName(define)
		if name == "" || strings.ContainsAny(name, " \t-") || strings.ContainsAny(name[:1], "0123456789") {
			return fmt.Errorf("-D %q: expected NAME or NAME=VALUE", define)
		}
		if (name == "__NPU_ARCH__" || name == architectureVariable) && !strings.HasSuffix(define, fmt.Sprint(int(s.Chip.Arch))) {
			return fmt.Errorf("-D %s: %s is dav-%d; --chip sets the architecture", define, s.Chip.Name, int(s.Chip.Arch))
		}
	}
	s.Includes = slices.Clone(s.Includes)
	for i, dir := range s.Includes {
		var err error
		if s.Includes[i], err = filepath.Abs(dir); err != nil {
			return err
		}
	}
	return nil
}

func macroName(define string) string {
	return define[:strings.IndexAny(define+"=", "=(")]
}

func stat(given string) (string, fs.FileInfo, error) {
	info, err := os.Stat(given)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", given, errors.Unwrap(err))
	}
	path, err := filepath.Abs(given)
	return path, info, err
}

func sourceExtensions() []string { return []string{".asc", ".cpp", ".cc", ".cxx", ".cce"} }

func isSource(path string) bool { return slices.Contains(sourceExtensions(), filepath.Ext(path)) }

func IsHeader(path string) bool {
	return slices.Contains([]string{".h", ".hpp", ".hh"}, filepath.Ext(path))
}

// Shorten returns text with the paths under the current folder made relative, as the user would type them.
func Shorten(text string) string {
	dir, err := os.Getwd()
	if err != nil || dir == filepath.Dir(dir) {
		return text
	}
	var out strings.Builder
	for i, part := range strings.Split(text, dir+string(filepath.Separator)) {
		// Within another path, the folder's is no prefix.
		if done := out.String(); i > 0 && done != "" && !strings.ContainsAny(done[len(done)-1:], " \t\n'\"`(") {
			out.WriteString(dir + string(filepath.Separator))
		}
		out.WriteString(part)
	}
	return out.String()
}

// typed spells a path or a flag for a shell.
func typed(word string) string {
	if word = Shorten(word); strings.ContainsAny(word, " \"$&()*;<>?[]|") {
		return "'" + word + "'"
	}
	return word
}
