package main

import (
	"cmp"
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

var (
	// apidiff writes "- ./sim.(*Device).Launch: removed", without the folder for the module's root.
	aboutName    = regexp.MustCompile(`^- (?:\./([\w/]+)\.)?\(?\*?(\w+)(?:\[.*?\])?\)?(\.\w+)?[:,] (.*)`)
	aboutPackage = regexp.MustCompile(`^- package (\S+): removed`)
	// Versions rise and limits may be raised; no program depends on their values.
	mayRise = regexp.MustCompile(`^(Version|Schema|(Default)?Max[A-Z]\w*)$`)
)

// breaks picks those of apidiff's complaints that break a promise. packages are today's.
func breaks(complaints string, promised *list, packages map[string]*types.Package) []string {
	var broken []string
	for line := range strings.Lines(complaints) {
		line = strings.TrimSpace(line)
		if line != "" && isBreak(line, promised, packages) {
			broken = append(broken, line)
		}
	}
	return broken
}

func isBreak(complaint string, promised *list, packages map[string]*types.Package) bool {
	if match := aboutPackage.FindStringSubmatch(complaint); match != nil {
		folder, _ := folderOf(match[1])
		return promised.coversPartOf(folder)
	}
	match := aboutName.FindStringSubmatch(complaint)
	if match == nil {
		return true // what is not understood must not pass
	}
	folder, name, member, change := cmp.Or(match[1], rootPackage), match[2], match[3], match[4]
	switch {
	case strings.HasPrefix(change, "value changed") && (mayRise.MatchString(name) || isOpOrForm(packages[folder], name)):
		return false
	case !token.IsExported(name): // a promised type may have its members by embedding it
		return promised.coversPartOf(folder)
	}
	return promised.covers(folder + "." + name + member)
}

// isOpOrForm picks the constants whose numbers only follow the order of the instruction table.
func isOpOrForm(pkg *types.Package, name string) bool {
	if pkg == nil || pkg.Scope().Lookup(name) == nil {
		return false
	}
	typeName := types.Unalias(pkg.Scope().Lookup(name).Type()).String()
	return typeName == module+"/isa.Op" || typeName == module+"/isa.Form"
}
