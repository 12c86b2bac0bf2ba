package instructions

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
)

func TestScatterWritesTheElementsThatItsOffsetsNameAndNoOthers(t *testing.T) {
	t.Run("float32", scatterAtRandom[float32])
	t.Run("float16", scatterAtRandom[Half])
}

// scatterAtRandom ends with a store of one block that nothing orders, which races only if the Scatter wrote there.
func scatterAtRandom[T Element](t *testing.T) {
	r, size, perBlock := rand.New(rand.NewPCG(1, 2)), SizeOf[T](), BlockBytes/SizeOf[T]()
	for range 100 {
		n, base, stored := 2+r.IntN(1<<r.IntN(9)), r.IntN(9), r.IntN(elements/perBlock)
		places, kinds := r.Perm(n + r.IntN(elements-base-n))[:n], []diag.Kind(nil)
		if r.IntN(4) == 0 {
			places[n-1], kinds = places[r.IntN(n-1)], append(kinds, diag.OperandOverlap)
		}
		v := values{x: counting(100, n), want: slices.Repeat(list{old}, elements)}
		for i, place := range places {
			v.y, v.want[base+place] = append(v.y, float64(place*size)), v.x[i]
		}
		if slices.ContainsFunc(places, func(place int) bool { return (base+place)/perBlock == stored }) {
			kinds = append(kinds, diag.RacePipes)
		}
		got := launch(t, inUB(v, func(k *Core, z, x LocalTensor[T], offsets u32) {
			Scatter(z, x, offsets, base*size, n)
			DataCopy(Global[T](k, "x"), z.At(stored*perBlock), perBlock)
		}).on("310p"))

		var found []diag.Kind
		for _, f := range got.Diagnostics {
			found = append(found, f.Kind)
		}
		require.ElementsMatch(t, kinds, found, "places %v, block %d", places, stored)
		require.Equal(t, v.want, got.after["z"].Floats())
	}
}
