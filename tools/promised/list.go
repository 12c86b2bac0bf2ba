package main

import (
	"maps"
	"os"
	"slices"
	"strings"
)

// A list is the file of promised names. Its own comment describes the entries.
type list struct {
	comment []string
	entries map[string]bool
}

func readList(path string) (*list, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseList(string(text)), nil
}

func parseList(text string) *list {
	l := &list{entries: map[string]bool{}}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") {
			l.comment = append(l.comment, line)
		} else if line != "" {
			l.entries[line] = true
		}
	}
	return l
}

func (l *list) write(path string) error {
	lines := slices.Concat(l.comment, slices.Sorted(maps.Keys(l.entries)))
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o666)
}

// covers reports whether "package.Name" or "package.Type.Member" is promised.
func (l *list) covers(name string) bool {
	pkg, rest, _ := strings.Cut(name, ".")
	topLevel, _, _ := strings.Cut(rest, ".")
	owner := pkg + "." + topLevel
	if l.entries["!"+name] || l.entries["!"+owner] {
		return false
	}
	return l.entries[owner] || l.entries[pkg+".*"]
}

// coversPartOf reports whether any name of a package is promised.
func (l *list) coversPartOf(pkg string) bool {
	for entry := range l.entries {
		if strings.HasPrefix(entry, pkg+".") {
			return true
		}
	}
	return false
}

// missing returns those of the names that are neither promised nor excepted.
func (l *list) missing(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return l.covers(name) || l.entries["!"+name] })
}
