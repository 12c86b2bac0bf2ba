package site_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/site"
)

func viaHelper(t *site.Table) *diag.Site { return t.Here() }

func TestEachStackHasItsOwnSite(t *testing.T) {
	var table site.Table
	var seen [][3]*diag.Site
	for range 2 {
		_, _, line, _ := runtime.Caller(0)
		direct := table.Here()
		first := viaHelper(&table)
		second := viaHelper(&table)
		assert.Equal(t, line+1, direct.Line)
		assert.Equal(t, first.Frame, second.Frame)
		assert.Equal(t, []int{line + 2, line + 3}, []int{first.Stack[1].Line, second.Stack[1].Line})
		seen = append(seen, [3]*diag.Site{direct, first, second})
	}
	assert.True(t, seen[0] == seen[1], "the second round is answered from the table")
}

func BenchmarkHere(b *testing.B) {
	var table site.Table
	for b.Loop() {
		table.Here()
	}
}
