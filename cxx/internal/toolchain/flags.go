package toolchain

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
)

// languageFlags hold for all code. Results must not depend on whether the host can fuse a multiply with an add.
func languageFlags() []string {
	return []string{"-std=c++20", "-pthread", "-fno-pie", "-fno-omit-frame-pointer", "-fno-strict-aliasing",
		"-ffp-contract=off"}
}

// chipMacros are those that the vendor's compiler defines for every core of a chip.
func chipMacros(c *chip.Chip) []string {
	macros := []string{fmt.Sprintf("__NPU_ARCH__=%d", int(c.Arch))}
	switch c.Arch {
	case chip.Arch2201:
		macros = append(macros, "__CCE_AICORE__=220", "__DAV_C220__")
	case chip.Arch3002:
		macros = append(macros, "__CCE_AICORE__=300", "__DAV_M300__")
	case chip.Arch2002:
		macros = append(macros, "__CCE_AICORE__=200", "__DAV_M200__")
	case chip.Arch1001:
		macros = append(macros, "__CCE_AICORE__=100", "__DAV_C100__")
	}
	return macros
}

func (c *compiler) preprocessFlags() []string {
	flags := append(languageFlags(), "-E", "-x", "c++")
	if c.clang {
		return append(flags, "-Wno-invalid-source-encoding")
	}
	// Without this, g++ breaks a user's line wherever it uses a macro of a system header.
	return append(flags, "-ftrack-macro-expansion=0")
}

// unitFlags compile a user's rewritten unit so that every load and store calls the runtime.
func (c *compiler) unitFlags() []string {
	flags := append(languageFlags(), "-O0", "-g", "-pipe", "-fno-builtin-printf", "-Wno-narrowing", "-Wno-attributes", "-Wno-register")
	if c.clang {
		for _, option := range []string{"instrumentation-with-call-threshold=0", "stack=0", "globals=0", "opt-same-temp=0"} {
			flags = append(flags, "-mllvm", "-asan-"+option)
		}
		return append(flags, "-fsanitize=kernel-address", "-ferror-limit=0", "-Wno-deprecated-volatile",
			"-Wno-invalid-source-encoding")
	}
	// The AddressSanitizer of g++ leaves out the store of *p += 1. Its ThreadSanitizer leaves out a half or other class
	// that goes straight between memory and a call, as in f(*p), unless the copy is a call too.
	flags = append(flags, "-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan", "-fno-elide-constructors")
	// Without trapping maths, 1.0f / 0.0f is a constant that raises no flag, as it is for clang.
	return append(flags, "-fno-trapping-math", "-fpermissive", "-Wno-volatile")
}

// hostFlags compile an operator's host code, whose warnings are of no concern to a run.
func (c *compiler) hostFlags() []string {
	flags := append(languageFlags(), "-O0", "-g", "-pipe", "-w", "-Wno-narrowing", "-DAICORESIM_OPERATOR_HOST")
	if c.clang {
		return append(flags, "-fstandalone-debug", "-ferror-limit=0")
	}
	return append(flags, "-fpermissive")
}

// runtimeFlags keep every frame, since the runtime walks the stack to find the user's line.
func runtimeFlags() []string {
	return append(languageFlags(), "-O1", "-pipe", "-U_FORTIFY_SOURCE", "-fno-optimize-sibling-calls")
}

func linkFlags() []string {
	return []string{"-no-pie", "-pthread", "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=printf"}
}

// prefixed returns the words, each after a flag.
func prefixed(flag string, words ...[]string) []string {
	var args []string
	for _, word := range slices.Concat(words...) {
		args = append(args, flag, word)
	}
	return args
}
