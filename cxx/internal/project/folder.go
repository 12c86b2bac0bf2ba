package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/cxx/internal/cmake"
	"github.com/aicoresim/aicoresim/cxx/internal/rewrite"
)

// A spare is a source of the folder that joins the program if the program needs something that it defines.
type spare struct {
	Source
	outline rewrite.Outline
	// included holds the names of the files that it may include.
	included []string
}

var (
	outputFolder = regexp.MustCompile(`^(\..*|build([-_].*)?|cmake-build.*|out|output|kernel_meta.*|auto_?gen|node_modules)$`)
	// A dump is what a compiler's preprocessor wrote.
	dump        = regexp.MustCompile(`^# \d+ "`)
	includeLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*"(?:[^"\n]*/)?([^"\n]+)"`)
)

func inFolder(dir string, s Settings) (*Program, error) {
	sources, err := fromCMake(dir, s)
	if err != nil {
		return nil, err
	}
	base := Source{Defines: s.Defines, Includes: slices.Clone(s.Includes)}
	if sources != nil {
		base = sources[0]
	} else {
		for _, name := range []string{".", "include", "inc"} {
			if path := filepath.Join(dir, name); !isForeign(path) {
				base.Includes = append(base.Includes, path)
			}
		}
	}
	spares, err := readSpares(dir, base)
	if err != nil {
		return nil, err
	}
	if sources == nil {
		main, err := findMain(dir, spares)
		if err != nil {
			return nil, err
		}
		sources = []Source{main}
	}
	spares = slices.DeleteFunc(spares, func(x spare) bool {
		return slices.ContainsFunc(sources, func(s Source) bool { return s.Path == x.Path })
	})
	return &Program{sources, spares}, nil
}

func readSpares(dir string, base Source) ([]spare, error) {
	var spares []spare
	// With the separator, the walk enters a folder that is a symbolic link.
	root := dir + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch {
		case path == root:
			return err
		case err != nil || d.IsDir() && (outputFolder.MatchString(d.Name()) || cmake.IsBuildTree(path)):
			return fs.SkipDir
		case d.IsDir() || !isSource(path) || strings.HasPrefix(d.Name(), "."):
			return nil
		}
		// A file that cannot be read, such as a link to nothing, is no part of a program that builds.
		if text, err := os.ReadFile(path); err == nil && !dump.Match(text) {
			x := spare{Source: Source{path, base.Defines, base.Includes}, outline: rewrite.OutlineOf(string(text))}
			for _, m := range includeLine.FindAllSubmatch(text, -1) {
				x.included = append(x.included, string(m[1]))
			}
			spares = append(spares, x)
		}
		return nil
	})
	return spares, err
}

func findMain(dir string, spares []spare) (Source, error) {
	var mains []spare
	for _, x := range spares {
		if x.outline.Defines["main"] {
			mains = append(mains, x)
		}
	}
	switch mains = outermost(mains); {
	case len(spares) == 0:
		return Source{}, fmt.Errorf("%s has no source files (%s)", typed(dir), strings.Join(sourceExtensions(), ", "))
	case len(mains) == 0:
		return Source{}, fmt.Errorf("no source in %s has a main function; a program needs one, to launch its kernels", typed(dir))
	case len(mains) > 1:
		return Source{}, fmt.Errorf("%s holds %d programs; name the files of one. These have a main function:%s",
			typed(dir), len(mains), list(mains))
	}
	return mains[0].Source, nil
}

// outermost leaves out the sources that another of them includes.
func outermost(spares []spare) []spare {
	return slices.DeleteFunc(slices.Clone(spares), func(x spare) bool {
		return slices.ContainsFunc(spares, func(y spare) bool {
			return y.Path != x.Path && slices.Contains(y.included, filepath.Base(x.Path))
		})
	})
}

func list(spares []spare) string {
	var text strings.Builder
	for _, x := range spares {
		text.WriteString("\n  " + typed(x.Path))
	}
	return text.String()
}

// HasSpares reports whether the folder has sources that are not part of the program so far.
func (p *Program) HasSpares() bool { return len(p.spares) > 0 }

// Providers returns more of the folder's sources, which define what the units so far need; or none once the program is
// whole. It returns a source only once. As with a linker's archive, what nothing needs is never built.
func (p *Program) Providers(units []rewrite.Outline) ([]Source, error) {
	var chosen []Source
	var ambiguous error
	for _, unit := range units {
		for _, name := range unit.Needs {
			if slices.ContainsFunc(units, func(o rewrite.Outline) bool { return o.Gives(name, true) }) {
				continue
			}
			switch found := p.providers(name); {
			case len(found) == 1 && !slices.ContainsFunc(chosen, func(s Source) bool { return s.Path == found[0].Path }):
				chosen = append(chosen, found[0].Source)
			case len(found) > 1 && ambiguous == nil:
				ambiguous = fmt.Errorf("%d sources define %s; name the files of the program, with %s and one of these:%s",
					len(found), name, typed(p.Sources[0].Path), list(found))
			}
		}
	}
	if chosen == nil {
		return nil, ambiguous // only now, since a source chosen for another name may settle it
	}
	p.spares = slices.DeleteFunc(p.spares, func(x spare) bool {
		return slices.ContainsFunc(chosen, func(s Source) bool { return s.Path == x.Path })
	})
	return chosen, nil
}

func (p *Program) providers(name string) (found []spare) {
	for _, loosely := range []bool{false, true} {
		for _, x := range p.spares {
			if x.outline.Gives(name, loosely) && !x.outline.Defines["main"] {
				found = append(found, x)
			}
		}
		if found != nil {
			break
		}
	}
	return outermost(found)
}
