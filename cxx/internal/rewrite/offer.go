package rewrite

import (
	"fmt"
	"slices"
)

// Kernels lists the names of the kernels that the unit defines.
func (u *Unit) Kernels() (names []string) {
	for _, k := range u.kernels {
		if !slices.Contains(names, k.name) {
			names = append(names, k.name)
		}
	}
	return names
}

// Offer hands one of [Unit.Kernels] to the runtime's main: see include/aicoresim/offer.h. The error is an [*Error].
func (u *Unit) Offer(name, templateArguments string) error {
	var k kernel
	for _, other := range u.kernels {
		if other.name == name {
			k = other // the last, which comes after every specialization
		}
	}
	switch {
	case k.end >= len(u.tokens):
		return nil // the compiler says what is wrong
	case k.template && templateArguments == "":
		return u.errorf(k.end, "the kernel %s is a template, and has no arguments: give them as in --kernel '%[1]s<half>'", name)
	case k.template:
		name += "<" + templateArguments + ">"
	}
	u.insertAfter(k.end, fmt.Sprintf(" static const bool aicoresim_offered = ::aicoresim::Offer("+
		"[](int64_t aicoresim_blocks) { ::aicoresim::LaunchOffered(aicoresim_blocks, &%s); });", name))
	return nil
}

// Files lists the user's files that the preprocessor read.
func (u *Unit) Files() (paths []string) {
	for _, f := range u.files {
		if !f.system && f.path != "" && f.path[0] != '<' && !slices.Contains(paths, f.path) {
			paths = append(paths, f.path)
		}
	}
	return paths
}
