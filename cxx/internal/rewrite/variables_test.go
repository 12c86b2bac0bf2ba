package rewrite

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhichVariablesMoveToGM(t *testing.T) {
	moved := regexp.MustCompile(`static auto& (\w+) = `)
	for source, want := range map[string][]string{
		"__gm__ int a[2] = {1, 2}, b;":                          {"a", "b"},
		"namespace n { inline volatile uint32_t __gm__ a; }":    {"a"},
		`extern "C" { __gm__ n::Pair<int, 2> a{1, 2}; }`:        {"a"},
		"alignas(32) const __gm__ int a[8] = {};":               {"a"},
		"__gm__ int a __attribute__((aligned(32))) = 1;":        {"a"},
		"const __gm__ Point a = {1, 2};":                        {"a"},
		"__gm__ struct Point { int x = 1; } a;":                 {"a"},
		"extern __gm__ int a[2]; __gm__ int a[2];":              {"a"},
		"const __gm__ int n = 4;":                               nil,
		"__gm__ int* p; __gm__ int& r = *p; __gm__ int f(int);": nil,
		"typedef __gm__ int A[2]; using B = __gm__ unsigned;":   nil,
		"void f(__gm__ int a[2], __gm__ int b) {}":              nil,
		"void f() { static __gm__ int a[2]; }":                  nil,
		"struct S { __gm__ int a; };":                           nil,
		"template <> struct Is<__gm__ unsigned int, 1> {};":     nil,
		"Pair<__gm__ int, 1> a;":                                nil,
		"__gm__ int a[2]":                                       nil,
	} {
		u, err := Parse(source)
		require.NoError(t, err)
		var names []string
		for _, m := range moved.FindAllStringSubmatch(u.Text(), -1) {
			names = append(names, m[1])
		}
		assert.Equal(t, want, names, source)
		assert.NotContains(t, u.Text(), "__gm__")
	}
}
