package rewrite

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	launcherPrefix = "aclrtlaunch_"
	// launcherMark stands for a launcher's declaration until [Connect] has found the kernel, which any unit may hold.
	launcherMark = "__aicoresim_declare__"
)

// LauncherHeader returns the text of aclrtlaunch_<kernel>.h, which the vendor's build generates.
func LauncherHeader(kernel string) string {
	return `#pragma once
#include <acl/acl.h>
#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) ` + launcherPrefix + `##kernel
#endif
` + launcherMark + " " + launcherPrefix + kernel + ";\n"
}

// Connect gives the units of a program the aclrtlaunch_ functions that they mention. Each is defined after its kernel,
// and is attributed to the file ours, so that a launch is reported at its caller's line. The error is an [*Error].
func Connect(units []*Unit, ours string) error {
	defined := map[string]bool{}
	for _, u := range units {
		for _, name := range slices.Sorted(maps.Keys(u.launchers)) {
			mention := u.launchers[name]
			marked := u.at(mention-1) == launcherMark
			home, k := findKernel(units, name)
			switch {
			case home == nil && !marked: // the user's own function
				continue
			case home == nil:
				return u.launcherError(name, "no source defines the kernel %s; name its file too", name)
			case k.template:
				return u.launcherError(name, "%s is a template, which only <<<...>>> can launch", name)
			case marked:
				u.replace(mention-1, mention, k.launcherDeclaration())
			case strings.Contains(k.launcherDeclaration(), hostArgument):
				return u.launcherError(name, `include "%s%s.h" to declare this function`, launcherPrefix, name)
			}
			if !defined[name] && k.end < len(home.tokens) {
				defined[name] = true
				brace := home.tokens[k.end]
				home.insertAfter(k.end, fmt.Sprintf("\n# 1 %s 3\n%s\n# %d %s\n",
					strconv.Quote(ours), k.launcherDefinition(), brace.line, home.files[brace.file].quoted))
			}
		}
	}
	return nil
}

func findKernel(units []*Unit, name string) (*Unit, kernel) {
	for _, u := range units {
		if i := slices.IndexFunc(u.kernels, func(k kernel) bool { return k.name == name }); i >= 0 {
			return u, u.kernels[i]
		}
	}
	return nil, kernel{}
}

// launcherError blames the last mention of a launcher, which is a call if there is one.
func (u *Unit) launcherError(name, format string, args ...any) error {
	i := len(u.tokens) - 1
	for u.at(i) != launcherPrefix+name {
		i--
	}
	return u.errorf(i, format, args...)
}

const hostArgument = "::aicoresim::HostArgument"

var fixedWidthType = regexp.MustCompile(`^(u?int(8|16|32|64)_t|size_t)$`)

// hostType is the type that a caller passes for a parameter. The caller's unit need not know the kernel's own types.
func (p parameter) hostType() string {
	if slices.Contains(p.kind, "*") {
		return "const void*"
	}
	for _, word := range p.kind {
		if !isTypeKeyword(word) && !fixedWidthType.MatchString(word) {
			return hostArgument
		}
	}
	return strings.Join(p.kind, " ")
}

func (k kernel) launcherDeclaration() string {
	parameters := []string{"unsigned aicoresim_blocks", "void* aicoresim_stream"}
	for i, p := range k.parameters {
		parameters = append(parameters, fmt.Sprintf("%s aicoresim_%d", p.hostType(), i))
	}
	return fmt.Sprintf(`extern "C" unsigned %s%s(%s)`, launcherPrefix, k.name, strings.Join(parameters, ", "))
}

func (k kernel) launcherDefinition() string {
	arguments := []string{k.name, "aicoresim_blocks", "aicoresim_stream"}
	for i := range k.parameters {
		arguments = append(arguments, fmt.Sprintf("aicoresim_%d", i))
	}
	return fmt.Sprintf("%s { return ::aicoresim::LaunchFromHost(%s); }", k.launcherDeclaration(), strings.Join(arguments, ", "))
}
