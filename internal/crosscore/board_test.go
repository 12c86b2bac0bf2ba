package crosscore_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/isa"
)

// twoGroups has the cube cores at 0 and 3. A count carries the bits of its sets.
func twoGroups() *crosscore.Board[int] {
	var cores []isa.Core
	for group := range 2 {
		cores = append(cores, isa.Core{Kind: isa.AIC, Index: group, Group: group},
			isa.Core{Kind: isa.AIV, Index: 2 * group, Group: group}, isa.Core{Kind: isa.AIV, Index: 2*group + 1, Group: group})
	}
	return crosscore.NewBoard(cores, func(a, b int) int { return a | b })
}

func TestACounterRisesOnceAllOfASideHaveSet(t *testing.T) {
	for name, c := range map[string]struct {
		mode           isa.CrossMode
		setters, rises []int
	}{
		"all cube cores":    {isa.CrossAll, []int{3, 0}, []int{0, 3}},
		"all vector cores":  {isa.CrossAll, []int{5, 1, 2, 4}, []int{1, 2, 4, 5}},
		"a group's vectors": {isa.CrossVectors, []int{4, 5}, []int{4, 5}},
		"cube to vectors":   {isa.CrossGroup, []int{3}, []int{4, 5}},
		"vectors to cube":   {isa.CrossGroup, []int{2, 1}, []int{0}},
	} {
		b, carried := twoGroups(), 0
		var raised []int
		for _, core := range c.setters {
			assert.Empty(t, raised, name)
			raised, carried = b.Set(core, isa.Flag{Mode: c.mode, ID: 7}, 1<<core), carried|1<<core
		}
		assert.Equal(t, c.rises, raised, name)
		for _, core := range c.rises {
			assert.Equal(t, []int{carried}, b.Pending(core, 7), name)
			assert.Empty(t, b.Pending(core, 6), name)
		}
	}
}

func TestSetsOfACoreThatRunsAheadPairInOrder(t *testing.T) {
	b := twoGroups()
	assert.Empty(t, b.Set(1, isa.Flag{Mode: isa.CrossGroup}, 0b0001))
	assert.Empty(t, b.Set(1, isa.Flag{Mode: isa.CrossGroup}, 0b0010))
	assert.Empty(t, b.Set(4, isa.Flag{Mode: isa.CrossGroup}, 0), "another group's set does not count")
	b.Set(2, isa.Flag{Mode: isa.CrossGroup}, 0b0100)
	b.Set(2, isa.Flag{Mode: isa.CrossGroup}, 0b1000)
	assert.Empty(t, b.Set(2, isa.Flag{Mode: isa.CrossGroup}, 0))
	assert.Equal(t, 0b0101, b.Take(0, 0))
	assert.Equal(t, 0b1010, b.Take(0, 0))
	assert.Empty(t, b.Pending(0, 0))
}
