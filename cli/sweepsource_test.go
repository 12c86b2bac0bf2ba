package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheOutermostCommasOfAMacroPartItsValues(t *testing.T) {
	fixed, lists := splitMacros([]string{"ON", "T=Pair<1, 2>", `S="a,b"`, "N=1<<4, 2,2", "F=f(1,2),{3,4}", "OPEN=(1,2"})
	assert.Equal(t, []string{"ON", "T=Pair<1, 2>", `S="a,b"`, "OPEN=(1,2"}, fixed)
	assert.Equal(t, map[string][]string{"N": {"1<<4", "2"}, "F": {"f(1,2)", "{3,4}"}}, lists)
}
