package toolchain

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
)

// firstHeader comes before each unit's first line.
const firstHeader = "aicoresim/first.h"

// The vendor's compiler reads a source once for the host and once for each kind of core, with these macros. One reading
// serves all here, unless the source tests them: so a test of one is made an error, which tells us.
func vectorMacros() []string { return []string{"__DAV_C220_VEC__", "__DAV_VEC__"} }
func cubeMacros() []string   { return []string{"__DAV_C220_CUBE__", "__DAV_CUBE__"} }
func kindMacros() []string   { return append(vectorMacros(), cubeMacros()...) }
func sideMacros() []string {
	return []string{"__ASC_NPU_HOST__", "__NPU_HOST__", "__NPU_DEVICE__", "__ASCC_HOST__", "__ASCC_DEVICE__", "__CCE_IS_AICORE__"}
}

// errTestsKind says that a program needs a build for each kind of core.
var errTestsKind = errors.New("the source tests the kind of core")

// firstHeaderText makes it an error to test a pass's macro, unless one of its group has been chosen.
func firstHeaderText(c *chip.Chip, defines []string) string {
	text := "#include <aicoresim/prelude.h>\n#include <aicoresim/host_launch.h>\n"
	text += "#undef __gm__\n#define __gm__ __gm__\n" // package rewrite reads it
	groups := [][]string{sideMacros()}
	if c.Split {
		groups = append(groups, kindMacros())
	}
	for _, group := range groups {
		chosen := slices.ContainsFunc(defines, func(define string) bool {
			name, _, _ := strings.Cut(define, "=")
			return slices.Contains(group, name)
		})
		if !chosen {
			text += "#pragma GCC poison " + strings.Join(group, " ") + "\n"
		}
	}
	return text
}

// g++ names a poisoned macro in its message, and clang only in the line that it quotes next.
var poisoned = regexp.MustCompile(`(?m)^(.+?:\d+):\d+: error: attempt to use (?:poisoned (.*)|a poisoned identifier\n(.*))`)

// testsOf finds where the preprocessor refused a test of some macros, as "file:line: error: MACRO".
func testsOf(macros []string, messages string) (tests []string) {
	for _, m := range poisoned.FindAllStringSubmatch(messages, -1) {
		for _, macro := range macros {
			if test := m[1] + ": error: " + macro; strings.Contains(m[2]+m[3], macro) && !slices.Contains(tests, test) {
				tests = append(tests, test)
			}
		}
	}
	return tests
}

// explainSides words the refusals of tests for the host or the device, or returns nothing if there are none.
func explainSides(messages string) string {
	const why = " is tested here, but one build serves the host and the cores\n"
	tests := testsOf(sideMacros(), messages)
	if tests == nil {
		return ""
	}
	return strings.Join(tests, why) + why +
		"fix: remove the test, since both sides are compiled together; or give one side's macro with -D to take that side\n"
}
