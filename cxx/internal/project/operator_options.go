package project

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/cmake"
)

// KernelOptions are what a project's build gives the compiler of one operator's kernel.
type KernelOptions struct {
	Defines, Includes []string
	NoAutoSync        bool
}

// KernelOptions reads the project's CMakeLists.txt files, and the repository's list of operators.
func (o *Operator) KernelOptions(operatorType string, c *chip.Chip) KernelOptions {
	options := KernelOptions{NoAutoSync: o.isListedWithoutAutoSync(operatorType, c)}
	for _, part := range []string{"", "op_host", "op_kernel"} {
		dir := filepath.Join(o.Dir, part)
		for _, call := range cmake.Calls(textOf(filepath.Join(dir, "CMakeLists.txt"))) {
			if isAbout(call, operatorType, c) {
				options.add(call, dir)
			}
		}
	}
	return options
}

// isAbout reports whether a call of CMake sets options for an operator on a chip.
func isAbout(call []string, operatorType string, c *chip.Chip) bool {
	isChip := func(word string) bool {
		return chipFolder.MatchString(strings.ToLower(word)) || strings.HasPrefix(word, "kirin")
	}
	isOurs := func(word string) bool { return strings.EqualFold(word, SocName(c)) || strings.EqualFold(word, c.Name) }
	if slices.ContainsFunc(call, isChip) && !slices.ContainsFunc(call, isOurs) {
		return false
	}
	switch call[0] {
	case "add_ops_compile_options", "npu_op_kernel_options":
		return slices.ContainsFunc(call, func(word string) bool { return word == "ALL" || SameName(word, operatorType) })
	}
	return call[0] == "add_kernel_sources"
}

func (k *KernelOptions) add(call []string, dir string) {
	for i, word := range call {
		word = strings.NewReplacer("${CMAKE_CURRENT_SOURCE_DIR}", dir, "${CMAKE_CURRENT_LIST_DIR}", dir).Replace(word)
		switch {
		case len(word) <= 2 || strings.Contains(word, "${"):
		case strings.HasPrefix(word, "--cce-auto-sync="):
			k.NoAutoSync = strings.HasSuffix(word, "=off")
		case i > 0 && call[i-1] == "AUTO_SYNC":
			k.NoAutoSync = strings.EqualFold(word, "false")
		case strings.HasPrefix(word, "-D"):
			k.Defines = append(k.Defines, word[2:])
		case strings.HasPrefix(word, "-I"):
			k.Includes = append(k.Includes, word[2:])
		}
	}
}

// With gives the project's macros and then the user's, which take the place of those of their names.
func (k *KernelOptions) With(defines []string) []string {
	return append(slices.DeleteFunc(slices.Clone(k.Defines), func(own string) bool {
		return slices.ContainsFunc(defines, func(given string) bool { return macroName(given) == macroName(own) })
	}), defines...)
}

const buildConfig = "ascendc_config.json"

func (o *Operator) isListedWithoutAutoSync(operatorType string, c *chip.Chip) bool {
	var entries []struct {
		Name     string `json:"name"`
		AutoSync any    `json:"auto_sync"`
	}
	config := filepath.Join(o.Root, "scripts", "kernel", "binary_config", buildConfig)
	_ = json.Unmarshal([]byte(textOf(config)), &entries) // only the vendor's repositories have it
	for _, entry := range entries {
		if bySoc, ok := entry.AutoSync.(map[string]any); ok {
			entry.AutoSync = bySoc[SocName(c)]
		}
		if on, ok := entry.AutoSync.(bool); ok && entry.Name == operatorType {
			return !on
		}
	}
	return false
}
