package toolchain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// firstHeader comes before each unit's first line.
const firstHeader = "aicoresim/first.h"

// A passGroup is macros that tell apart the passes of the vendor's compiler, which reads a source once for the host and
// once for each kind of core. We read it once for all, so neither defining such a macro nor leaving it out is right.
type passGroup struct {
	macros []string
	parts  string
	fix    string
}

func passGroups() []passGroup {
	return []passGroup{{
		[]string{"__DAV_C220_CUBE__", "__DAV_C220_VEC__", "__DAV_CUBE__", "__DAV_VEC__"}, "cube and vector cores",
		"write `if ASCEND_IS_AIC` or `if ASCEND_IS_AIV`; or, if all kernels run on one kind of core, give its macro with -D",
	}, {
		[]string{"__ASC_NPU_HOST__", "__NPU_HOST__", "__NPU_DEVICE__", "__ASCC_HOST__", "__ASCC_DEVICE__", "__CCE_IS_AICORE__"},
		"the host and the cores",
		"remove the test, since both sides are compiled together; or give one side's macro with -D to take that side",
	}}
}

// firstHeaderText makes it an error to test a pass's macro, unless the user has chosen one of its group.
func firstHeaderText(defines []string) string {
	text := "#include <aicoresim/prelude.h>\n#include <aicoresim/host_launch.h>\n"
	for _, group := range passGroups() {
		chosen := slices.ContainsFunc(defines, func(define string) bool {
			name, _, _ := strings.Cut(define, "=")
			return slices.Contains(group.macros, name)
		})
		if !chosen {
			text += "#pragma GCC poison " + strings.Join(group.macros, " ") + "\n"
		}
	}
	return text
}

// g++ names a poisoned macro in its message, and clang only in the line that it quotes next.
var poisoned = regexp.MustCompile(`(?m)^(.+?:\d+):\d+: error: attempt to use (?:poisoned (.*)|a poisoned identifier\n(.*))`)

// explainPasses words the preprocessor's refusals of such tests, or returns nothing if it made none.
func explainPasses(messages string) string {
	var out strings.Builder
	for _, group := range passGroups() {
		var lines []string
		for _, m := range poisoned.FindAllStringSubmatch(messages, -1) {
			for _, macro := range group.macros {
				line := fmt.Sprintf("%s: error: %s is tested here, but one build serves %s\n", m[1], macro, group.parts)
				if strings.Contains(m[2]+m[3], macro) && !slices.Contains(lines, line) {
					lines = append(lines, line)
				}
			}
		}
		if lines != nil {
			fmt.Fprintf(&out, "%sfix: %s\n", strings.Join(lines, ""), group.fix)
		}
	}
	return out.String()
}
