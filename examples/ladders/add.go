package main

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// flagAddLadder adds two fp16 matrices of 8192 x 8192, with fixed addresses and hand-written flags.
// Measured by Huawei: asc-devkit, best practices, add_high_performance.
func flagAddLadder() []step {
	one := []addresses{{0, 32768, 65536}}
	two := []addresses{{0, 32768, 65536}, {98304, 131072, 163840}}
	skewed := []addresses{{0, 32512, 131072}, {65536, 98048, 163584}}
	return on("910B1", []step{
		{name: "flag-add-0", what: "scalar loop, one core", design: flagAdd{cores: 1, tile: 4096, sets: one, scalar: true},
			steady: 128, sample: 8192,
			measured: times{task: 1239689.1, core: 1239688.63, scalar: 1233742.494, mte2: 5916.341, mte3: 2485.465}},
		{name: "flag-add-1", what: "vector Add", design: flagAdd{cores: 1, tile: 4096, sets: one}, sample: 16,
			measured: times{task: 6909.6, core: 6909.14, vec: 761.65, scalar: 231.166, mte2: 6208.762, mte3: 2613.205}},
		{name: "flag-add-2", what: "48 cores", design: flagAdd{cores: 48, tile: 4096, sets: one},
			measured: times{task: 306.58, core: 297.14, vec: 15.885, scalar: 8.219, mte2: 215.485, mte3: 54.33}},
		{name: "flag-add-3", what: "larger tiles", design: flagAdd{cores: 48, tile: 16384, sets: one},
			measured: times{task: 268.5, core: 261.5, vec: 12.845, scalar: 2.833, mte2: 184.369, mte3: 57.354}},
		{name: "flag-add-4", what: "double buffering", design: flagAdd{cores: 48, tile: 16384, sets: two},
			measured: times{task: 264.02, core: 257.56, vec: 12.846, scalar: 2.796, mte2: 250.528, mte3: 84.988}},
		{name: "flag-add-5", what: "inputs bypass L2", design: flagAdd{cores: 48, tile: 16384, sets: two, bypass: true},
			measured: times{task: 187.68, core: 185.15, vec: 12.846, scalar: 4.479, mte2: 175.997, mte3: 160.291}},
		{name: "flag-add-6", what: "no bank conflicts", design: flagAdd{cores: 48, tile: 16256, sets: skewed, bypass: true},
			measured: times{task: 184.52, core: 178.49, vec: 6.954, scalar: 3.424, mte2: 171.611, mte3: 121.442}},
	})
}

// addresses place one set of buffers in UB, in bytes.
type addresses struct{ x, y, z int }

type flagAdd struct {
	cores, tile    int
	sets           []addresses
	scalar, bypass bool
}

const addWidth = 8192

func (a flagAdd) build(shrink int) launch {
	rows := addWidth / shrink
	return launch{
		Kernel: sim.Kernel{BlockDim: a.cores, Main: func(k *Core) { a.kernel(k, rows) }},
		args:   addArgs(rows * addWidth),
	}
}

func addArgs(n int) []sim.Arg {
	return []sim.Arg{
		sim.In("x", placeholder(tensor.Float16, n)), sim.In("y", placeholder(tensor.Float16, n)),
		sim.Out("z", placeholder(tensor.Float16, n)),
	}
}

func (a flagAdd) kernel(k *Core, rows int) {
	x, y, z := Global[Half](k, "x"), Global[Half](k, "y"), Global[Half](k, "z")
	if a.bypass {
		x.SetL2CacheHint(CACHE_MODE_DISABLE)
		y.SetL2CacheHint(CACHE_MODE_DISABLE)
	}
	var xs, ys, zs []LocalTensor[Half]
	for id, at := range a.sets {
		xs = append(xs, NewLocalTensor[Half](k, "x", VECIN, at.x, a.tile))
		ys = append(ys, NewLocalTensor[Half](k, "y", VECIN, at.y, a.tile))
		zs = append(zs, NewLocalTensor[Half](k, "z", VECOUT, at.z, a.tile))
		k.SetFlag(V_MTE2, id)
		k.SetFlag(MTE3_V, id)
	}

	start := func(core int) int { return (core*(rows/a.cores) + min(core, rows%a.cores)) * addWidth }
	end := start(k.GetBlockIdx() + 1)
	for at, id := start(k.GetBlockIdx()), 0; at < end; at, id = at+a.tile, (id+1)%len(a.sets) {
		n := min(a.tile, end-at)

		k.WaitFlag(V_MTE2, id)
		DataCopy(xs[id], x.At(at), n)
		DataCopy(ys[id], y.At(at), n)
		k.SetFlag(MTE2_V, id)

		k.WaitFlag(MTE2_V, id)
		k.WaitFlag(MTE3_V, id)
		if a.scalar {
			addByElement(k, zs[id], xs[id], ys[id], n)
		} else {
			Add(zs[id], xs[id], ys[id], n)
		}
		k.SetFlag(V_MTE2, id)
		k.SetFlag(V_MTE3, id)

		k.WaitFlag(V_MTE3, id)
		DataCopy(z.At(at), zs[id], n)
		k.SetFlag(MTE3_V, id)
	}

	for id := range a.sets {
		k.WaitFlag(V_MTE2, id)
		k.WaitFlag(MTE3_V, id)
	}
}

func addByElement(k *Core, z, x, y LocalTensor[Half], n int) {
	const conversions = 3 // two widenings to fp32 and one narrowing
	for i := range n {
		k.Scalar(conversions)
		z.SetValue(i, x.GetValue(i).Add(y.GetValue(i)))
	}
}
