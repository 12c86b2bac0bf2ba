package toolchain

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/cxx/internal/project"
)

// An Entry is a kernel that runs as an operator, with no main of the user's.
type Entry struct {
	// Name may be left out, or wrong if the project says so, where there is only one kernel.
	Name string
	// TemplateArguments are those of the instance to build, as between < and >.
	TemplateArguments string
	// Header comes before the source's first line.
	Header string
}

// BuildEntry returns an executable that launches the request's Entry.
func BuildEntry(ctx context.Context, r Request) (*Executable, error) {
	b, program, err := prepare(ctx, r)
	if err != nil {
		return nil, err
	}
	key := entryName("memo", b.compiler.identity, simulatorIdentity(), b.kitDir,
		fmt.Sprintf("%q %q %q %q", program.Sources, chipMacros(r.Chip), *r.Entry, b.compiler.unitFlags()), fmt.Sprint(r.Chip.Split))
	m, err := b.cache.remembered(key, program.Sources[0].Includes, func() (memo, error) {
		e, err := b.build(ctx, program)
		if err != nil {
			return memo{}, err
		}
		return memo{Made: e.Path, Read: e.Read}, nil
	})
	if err != nil {
		return nil, err
	}
	return &Executable{Path: m.Made, IncludeDir: b.includeDir(), Sources: []string{program.Sources[0].Path}, Read: m.Read}, nil
}

// offer makes the entry's kernel the one that the runtime's main launches.
func (b *builder) offer(units []*unit) error {
	var names []string
	for _, u := range units {
		names = append(names, u.Kernels()...)
	}
	name := b.Entry.Name
	if i := slices.IndexFunc(names, func(other string) bool { return project.SameName(other, name) }); i >= 0 && !slices.Contains(names, name) {
		name = names[i]
	} else if len(names) == 1 && (name == "" || b.Operator != nil) {
		name = names[0]
	}
	for _, u := range units {
		if slices.Contains(u.Kernels(), name) {
			return u.Offer(name, b.Entry.TemplateArguments)
		}
	}
	file := project.Shorten(units[0].Path)
	switch {
	case names == nil:
		return fmt.Errorf("%s defines no __global__ function for %s", file, b.Chip.Name)
	case name == "":
		return fmt.Errorf("%s has %d kernels; choose one with --kernel: %s", file, len(names), strings.Join(names, ", "))
	}
	return fmt.Errorf("%s has no kernel %s; it has %s", file, name, strings.Join(names, ", "))
}

var yieldsToOwn = regexp.MustCompile(`#ifndef AICORESIM_OWN_(\w+)`)

// ownStructs defines the macros that take out of a header the structs which the preprocessed source defines too.
func ownStructs(header, source string) (macros string) {
	for _, m := range yieldsToOwn.FindAllStringSubmatch(header, -1) {
		define := "#define AICORESIM_OWN_" + m[1] + "\n"
		defines := func(keyword string) bool { return regexp.MustCompile(keyword + m[1] + `\s*[{:]`).MatchString(source) }
		if !strings.Contains(header+macros, define) && (defines("struct ") || defines("class ")) {
			macros += define
		}
	}
	return macros
}
