package main

import . "github.com/aicoresim/aicoresim/ascendc"

type cubeCore struct {
	k                 *Core
	d                 int
	query, key, value GlobalTensor[Half]
	mm                Matmul[Half, float32]
}

func newCubeCore(k *Core, t *tiling) *cubeCore {
	return &cubeCore{
		k: k, d: t.d,
		query: Global[Half](k, "query"), key: Global[Half](k, "key"), value: Global[Half](k, "value"),
		mm: NewMatmul[Half, float32](NewTPipe(k), t.cube),
	}
}

// score is scores = query keyᵀ.
func (c *cubeCore) score(s step) {
	c.setShape(s.queries, s.keys, c.d)
	c.mm.SetTensorA(c.query.At(s.query*c.d), false)
	c.mm.SetTensorB(c.key.At(s.key*c.d), true)
	c.mm.IterateAll(s.scores, false)
	c.k.CrossCoreSetFlag(WithinGroup, PIPE_FIX, scoresReady)
}

// weigh is partial = weights value.
func (c *cubeCore) weigh(s step) {
	c.k.CrossCoreWaitFlag(weightsReady)
	c.setShape(s.queries, c.d, s.keys)
	c.mm.SetTensorA(s.weights, false)
	c.mm.SetTensorB(c.value.At(s.key*c.d), false)
	c.mm.IterateAll(s.partial, false)
	c.k.CrossCoreSetFlag(WithinGroup, PIPE_FIX, partialReady)
}

// setShape is for matrices with no gaps between their rows.
func (c *cubeCore) setShape(m, n, k int) {
	c.mm.SetOrgShape(m, n, k, n)
	c.mm.SetSingleShape(m, n, k)
}
