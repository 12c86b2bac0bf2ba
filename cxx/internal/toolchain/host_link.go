package toolchain

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// linkLoosely lets functions stay undefined. Host code mentions the 950's tiling and the vendor's closed libraries, and
// only a call that gets there has to be refused.
func (h *hostBuilder) linkLoosely(ctx context.Context, objects []string) (string, error) {
	args := slices.Concat(linkFlags(), objects, []string{"-ldl", "-Wl,--no-demangle"})
	dir, err := h.cache.entry(entryName("program", append(args, simulatorIdentity())...), func(dir string) error {
		defer h.cache.trim(cacheLimitBytes)
		args := append(args, "-o", filepath.Join(dir, programFile))
		messages, err := h.run(ctx, "", args...)
		if source, flags := refusers(messages); flags != nil {
			_, err = h.run(ctx, source, slices.Concat(args, flags)...)
		}
		return err
	})
	if refused, ok := errors.AsType[*CompileError](err); ok {
		err = h.refuse(mangledName.ReplaceAllStringFunc(refused.Message, func(name string) string { return demangle.Filter(name) }))
	}
	return filepath.Join(dir, programFile), err
}

var mangledName = regexp.MustCompile(`\b_Z\w+`)

// optionalService matches two calls of the closed libraries whose answer is known: 1 says that their cache is ready, and
// that the bank of tuned tilings has none for the call.
var optionalService = regexp.MustCompile(`^(optiling::TilingPrepareForOpCache|RuntimeKb::QueryBank)\(`)

// refusers defines each function that the linker has missed as a call of the driver's Missing. A variable is put at
// address 0, where its use is a crash.
func refusers(messages string) (source string, flags []string) {
	var text strings.Builder
	text.WriteString("namespace aicoresim { long Missing(const char*); }\n")
	defined := map[string]bool{}
	for i, m := range undefinedSymbol.FindAllStringSubmatch(messages, -1) {
		symbol, name := m[1], demangle.Filter(m[1])
		switch {
		case defined[symbol]:
		case symbol != name && !strings.Contains(name, "("):
			flags = append(flags, "-Wl,--defsym="+symbol+"=0")
		case optionalService.MatchString(name):
			fmt.Fprintf(&text, "long f%d() asm(%q);\nlong f%[1]d() { return 1; }\n", i, symbol)
		default:
			fmt.Fprintf(&text, "long f%d() asm(%q);\nlong f%[1]d() { return aicoresim::Missing(%[3]q); }\n", i, symbol, plainName(name))
		}
		defined[symbol] = true
	}
	if len(defined) == 0 {
		return "", nil
	}
	return text.String(), append(flags, "-x", "c++", "-")
}

// missingFunctions are the user's that some objects call and do not define.
func missingFunctions(objects []string) (names []string, err error) {
	isDefined := map[string]bool{}
	for _, object := range objects {
		all, err := symbolsOf(object)
		if err != nil {
			return nil, err
		}
		for _, s := range all {
			isDefined[s.Name] = isDefined[s.Name] || s.Section != elf.SHN_UNDEF
		}
	}
	for symbol, defined := range isDefined {
		if !defined && strings.HasPrefix(symbol, "_Z") {
			if name := demangle.Filter(symbol, demangle.NoParams); !notTheUsers.MatchString(name) {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

var notTheUsers = regexp.MustCompile(`^(std|aicoresim|__\w+)::| `)
