package hazard

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/isa"
)

// Each load is judged against a list of every store that was ever made, though the log joins and indexes them.
func TestALongLogForgetsNoRaceAndInventsNone(t *testing.T) {
	for seed := range uint64(6) {
		rng, c := rand.New(rand.NewPCG(seed, 4)), newLaunch(1, func(Race) {}).NewCore(0, 0)
		var stores []isa.Region
		var signals [3]Signal
		for i := range signals {
			c.Follow(&signals[i])
		}
		var covered [len(signals)]int
		awaited, next, races := 0, 0, 0
		for range 12_000 {
			if seed%2 == 0 || rng.IntN(500) == 0 {
				next = rng.IntN(100_000)
			}
			next++
			stores = append(stores, isa.Strided(64*next, 32, 1+int(seed%3), 1<<20))
			in := &isa.Instr{Op: isa.DataCopy, Pipe: isa.MTE3}
			c.Record(in, []isa.Access{{Region: stores[len(stores)-1], Buffer: gm, Mode: isa.Write}}, nil, Store{})
			c.Barrier(isa.MTE3)

			switch i := rng.IntN(len(signals)); rng.IntN(1500) {
			case 0:
				c.Set(isa.MTE3, &signals[i])
				covered[i] = len(stores)
			case 1:
				c.Wait(isa.MTE2, &signals[i])
				awaited = max(awaited, covered[i])
			}
			if rng.IntN(40) > 0 {
				continue
			}
			r, racy := stores[max(0, min(len(stores)-1, awaited+rng.IntN(7)-3))], false
			for _, s := range stores[awaited:] {
				_, shared := s.Overlap(r)
				racy = racy || shared
			}
			found := c.Races(&isa.Instr{Op: isa.DataCopy, Pipe: isa.MTE2}, []isa.Access{{Region: r, Buffer: gm}})
			require.Equal(t, racy, len(found) > 0, "seed %d after %d stores", seed, len(stores))
			races += len(found)
		}
		require.Positive(t, races)
	}
}
