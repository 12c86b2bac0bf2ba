package ascendc_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// inRounds launches a kernel that appends digits to a number in GM, and returns the number.
func inRounds(t *testing.T, chip string, kernel sim.Kernel, flags sim.Arg, main func(k *Core, ub LocalTensor[int32], appendDigit func(int))) int {
	t.Helper()
	number := tensorOf[int32](make([]float64, 8))
	kernel.NoAutoSync = true
	kernel.Main = func(k *Core) {
		if !k.IsAIV() {
			return
		}
		gm, pipe := Global[int32](k, "number"), NewTPipe(k)
		own := NewTBuf[int32](pipe, "own", VECCALC, 32).Get()
		main(k, NewTBuf[int32](pipe, "flags", VECCALC, 2048).Get(), func(digit int) {
			DataCopy(own, gm, 8)
			k.SetWaitFlag(MTE2_S)
			own.SetValue(0, Int((own.GetValue(0).Int()*10+digit)%1_000_000_007))
			k.SetWaitFlag(S_MTE3)
			DataCopy(gm, own, 8)
		})
	}
	simtest.Launch(t, chip, kernel, flags, sim.InOut("number", number))
	return int(number.Floats()[0])
}

func clearedFlags() sim.Arg { return sim.InOut("flags", tensorOf[int32](make([]float64, 1024))) }

func TestBlocksTakeTurnsWithoutAClearedWorkspace(t *testing.T) {
	for chip, blocks := range map[string][]int{"910B3": {1, 3, 20}, "310P3": {4}} {
		for _, n := range blocks {
			want := 0
			for turn := range 3 * n {
				want = (want*10 + turn%n) % 1_000_000_007
			}
			junk := sim.Workspace(tensor.Must(tensor.New(tensor.Uint8, 32*n)))
			got := inRounds(t, chip, sim.Kernel{BlockDim: n}, junk, func(k *Core, ub LocalTensor[int32], appendDigit func(int)) {
				gm := GetUserWorkspace[int32](k)
				InitDetermineComputeWorkspace(gm, ub)
				for range 3 {
					WaitPreBlock(gm, ub)
					appendDigit(k.GetBlockIdx())
					NotifyNextBlock(gm, ub)
				}
			})
			assert.Equal(t, want, got, "%d blocks of %s", n, chip)
		}
	}
}

func TestIBSetAndIBWaitPassATurnBackAndForth(t *testing.T) {
	for _, kernel := range []sim.Kernel{{BlockDim: 2}, {Type: sim.MixedKernel, BlockDim: 1}, {Type: sim.Mixed1To1Kernel, BlockDim: 2}} {
		got := inRounds(t, "910B3", kernel, clearedFlags(), func(k *Core, ub LocalTensor[int32], appendDigit func(int)) {
			gm, me := Global[int32](k, "flags"), k.GetBlockIdx()
			for turn := range 6 {
				if turn%2 == me {
					appendDigit(me + 1)
					IBSet(gm, ub, me, 1)
				} else {
					IBWait(gm, ub, 1-me, 1)
				}
			}
		})
		assert.Equal(t, 121212, got)
	}
}

func TestGroupBarrierInRounds(t *testing.T) {
	got := inRounds(t, "910B3", sim.Kernel{BlockDim: 3}, clearedFlags(), func(k *Core, _ LocalTensor[int32], appendDigit func(int)) {
		barrier, me := NewGroupBarrier(Global[int32](k, "flags"), 3, 3), k.GetBlockIdx()
		for turn := range 6 {
			if turn%3 == me {
				appendDigit(me + 1)
			}
			barrier.Arrive(me)
			barrier.Wait(me)
		}
	})
	assert.Equal(t, 123123, got)
}

func TestSoftSyncAllAmongSomeCores(t *testing.T) {
	for _, chip := range []string{"910B3", "310P3"} {
		got := inRounds(t, chip, sim.Kernel{BlockDim: 5}, clearedFlags(), func(k *Core, ub LocalTensor[int32], appendDigit func(int)) {
			for turn := 0; turn < 4 && k.GetBlockIdx() < 2; turn++ {
				if turn%2 == k.GetBlockIdx() {
					appendDigit(turn + 1)
				}
				SoftSyncAllAmong(Global[int32](k, "flags"), ub, 2)
			}
		})
		assert.Equal(t, 1234, got, chip)
	}
}

func TestAMixedKernelOfOneAndOne(t *testing.T) {
	var vectors, cubes [][3]int
	simtest.Launch(t, "910B3", sim.Kernel{Type: sim.Mixed1To1Kernel, BlockDim: 3, Main: func(k *Core) {
		identity := [3]int{k.GetBlockIdx(), k.GetSubBlockIdx(), k.GetTaskRation()}
		if k.IsAIV() {
			vectors = append(vectors, identity)
			k.CrossCoreSetFlag(WithinGroup, PIPE_MTE3, 0)
		} else {
			cubes = append(cubes, identity)
			k.CrossCoreWaitFlag(0) // one set is all that it waits for
		}
		k.SyncAllMixed()
	}})
	want := [][3]int{{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}
	assert.ElementsMatch(t, want, vectors)
	assert.ElementsMatch(t, want, cubes)
}

// The counts are those of the vendor's sequences when the first look succeeds, with each set and each wait as one.
func TestInstructionsOfTheCallsThatOrderCores(t *testing.T) {
	count := func(body func(gm GlobalTensor[int32], ub LocalTensor[int32])) int64 {
		return simtest.Launch(t, "910B3", sim.Kernel{BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
			body(Global[int32](k, "flags"), NewLocalTensor[int32](k, "ub", VECCALC, 0, 16))
		}}, clearedFlags()).Instructions
	}
	const barriers, flag = 2, 2
	assert.EqualValues(t, barriers+2*flag+2+2, count(func(gm GlobalTensor[int32], ub LocalTensor[int32]) { IBSet(gm, ub, 0, 0) }))
	start := count(InitDetermineComputeWorkspace)
	assert.EqualValues(t, barriers+flag+3, start)
	assert.EqualValues(t, start+barriers+2*flag+3, count(func(gm GlobalTensor[int32], ub LocalTensor[int32]) {
		InitDetermineComputeWorkspace(gm, ub)
		WaitPreBlock(gm, ub)
	}))
}

func TestBadUseOfTheCallsThatOrderCores(t *testing.T) {
	for _, c := range []struct {
		chip string
		kind diag.Kind
		says string
		body func(gm GlobalTensor[int32], ub LocalTensor[int32])
	}{
		{"910B3", diag.Parameter, "blockIdx is 1", func(gm GlobalTensor[int32], ub LocalTensor[int32]) { IBSet(gm, ub, 1, 0) }},
		{"910B3", diag.TmpTooSmall, "needs 65568 B of gmWorkspace", func(gm GlobalTensor[int32], ub LocalTensor[int32]) { IBWait(gm, ub, 0, 2048) }},
		{"910B3", diag.UninitEscapes, "never written", func(gm GlobalTensor[int32], ub LocalTensor[int32]) { IBSet(gm, ub, 0, 0) }},
		{"910B3", diag.TmpTooSmall, "needs 64 B of ubWorkspace", WaitPreBlock},
		{"910B3", diag.Parameter, "usedCores is 2", func(gm GlobalTensor[int32], ub LocalTensor[int32]) { SoftSyncAllAmong(gm, ub, 2) }},
		{"910B3", diag.Parameter, "1 and 2 cores", func(gm GlobalTensor[int32], _ LocalTensor[int32]) { NewGroupBarrier(gm, 1, 2) }},
		{"910B3", diag.Misaligned, "512 B", func(gm GlobalTensor[int32], _ LocalTensor[int32]) { NewGroupBarrier(gm.At(8), 1, 1) }},
		{"310P3", diag.Parameter, "GroupBarrier", func(gm GlobalTensor[int32], _ LocalTensor[int32]) { NewGroupBarrier(gm, 1, 1) }},
		{"310P3", diag.Parameter, "ReadGmByPassDCache", func(gm GlobalTensor[int32], _ LocalTensor[int32]) { ReadGmByPassDCache(gm) }},
		{"910A", diag.Parameter, "DataCachePreload", func(gm GlobalTensor[int32], _ LocalTensor[int32]) { DataCachePreload(gm) }},
	} {
		findings := simtest.Try(t, c.chip, sim.Kernel{BlockDim: 1, Main: func(k *Core) {
			c.body(GetUserWorkspace[int32](k), NewLocalTensor[int32](k, "ub", VECCALC, 0, 8))
		}}, sim.Workspace(tensor.Must(tensor.New(tensor.Uint8, 1<<16)))).Diagnostics
		i := slices.IndexFunc(findings, func(f diag.Finding) bool { return f.Kind == c.kind })
		if assert.GreaterOrEqual(t, i, 0, "%s: %v", c.says, findings) {
			assert.Contains(t, findings[i].Message, c.says)
		}
	}
}

func TestTrafficPastTheScalarCache(t *testing.T) {
	result := simtest.Launch(t, "910B3", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		words := Global[int32](k, "flags")
		WriteGmByPassDCache(words.At(1), ReadGmByPassDCache(words))
		WriteGmByPassDCache(words.At(2), 1)
	}}, clearedFlags())
	assert.EqualValues(t, 4, result.Traffic.ReadBytes)
	assert.EqualValues(t, 8, result.Traffic.WriteBytes)
}
