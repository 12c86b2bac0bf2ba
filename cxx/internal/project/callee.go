package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Callee finds the project that defines an operator, for a source that calls it: among some folders, or else in the
// folders around the source, nearest first. It returns "" if there is none.
func Callee(name, caller string, named []string) (string, error) {
	const mostLevels = 4
	found := definers(name, named)
	dir := filepath.Dir(caller)
	for range mostLevels {
		if len(found) > 0 {
			break
		}
		found = definers(name, projectsIn(dir))
		if exists(dir, ".git") {
			break
		}
		dir = filepath.Dir(dir)
	}
	if len(found) > 1 {
		return "", fmt.Errorf("%s all define %s; name the project's folder after the caller's", Shorten(strings.Join(found, ", ")), name)
	}
	return append(found, "")[0], nil
}

// projectsIn has those of a folder, its children and theirs.
func projectsIn(dir string) (projects []string) {
	for _, pattern := range []string{"op_host", "*/op_host", "*/*/op_host"} {
		matches, _ := fs.Glob(os.DirFS(dir), pattern) // the pattern is good
		for _, match := range matches {
			if !slices.ContainsFunc(strings.Split(match, "/"), outputFolder.MatchString) {
				projects = append(projects, filepath.Join(dir, filepath.Dir(match)))
			}
		}
	}
	return projects
}

func definers(name string, projects []string) []string {
	return slices.DeleteFunc(slices.Clone(projects), func(dir string) bool {
		return !slices.ContainsFunc(filesBelow(filepath.Join(dir, "op_host"), isSource), func(path string) bool {
			return slices.ContainsFunc(definedType.FindAllStringSubmatch(textOf(path), -1), func(m []string) bool { return SameName(m[1], name) })
		})
	})
}
