package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheOutermostCommasOfAMacroPartItsValues(t *testing.T) {
	fixed, lists, err := splitMacros([]string{"ON", "T=Pair<1, 2>", `S="a,b"`, "N=1<<4, 2,2", "F=f(1,2),{3,4}", "OPEN=(1,2", "R=2:8:x2"})
	require.NoError(t, err)
	assert.Equal(t, []string{"ON", "T=Pair<1, 2>", `S="a,b"`, "OPEN=(1,2"}, fixed)
	assert.Equal(t, map[string][]string{"N": {"1<<4", "2"}, "F": {"f(1,2)", "{3,4}"}, "R": {"2", "4", "8"}}, lists)
}
