package main

import . "github.com/aicoresim/aicoresim/ascendc"

// The flags between a cube core and its two vector cores.
const (
	scoresReady, weightsReady, partialReady = 0, 1, 2
)

// Two steps are under way at a time, each in its own slot of the workspace. No flag has to free a slot: before a core
// writes a part of one again, it has waited for a result that was made after that part was read.
const slots = 2

// A step is one block of queries against one block of keys.
type step struct {
	// query and key are the first rows of the blocks, counted over all heads.
	query, key    int
	queries, keys int
	// first and last say where the step stands among those of its queries.
	first, last bool

	slot            int
	scores, partial GlobalTensor[float32]
	weights         GlobalTensor[Half]
}

func (t *tiling) slotBytes() int {
	return t.queries * ((t.keys+t.d)*SizeOf[float32]() + t.keys*SizeOf[Half]())
}

// steps lists the work of one group of cores. The groups take the blocks of queries in turn.
func (t *tiling) steps(k *Core, group int) (steps []step) {
	workspace, perHead := GetUserWorkspace[uint8](k), CeilDiv(t.sq, t.queries)
	for block := group; block < t.heads*perHead; block += k.GetBlockNum() {
		head, query := block/perHead, block%perHead*t.queries
		for key := 0; key < t.sk; key += t.keys {
			s := step{
				query: head*t.sq + query, queries: min(t.queries, t.sq-query),
				key: head*t.sk + key, keys: min(t.keys, t.sk-key),
				first: key == 0, last: key+t.keys >= t.sk,
				slot: len(steps) % slots,
			}
			s.scores = ReinterpretGlobal[float32](workspace.At((group*slots + s.slot) * t.slotBytes()))
			s.partial = s.scores.At(t.queries * t.keys)
			s.weights = ReinterpretGlobal[Half](s.partial.At(t.queries * t.d))
			steps = append(steps, s)
		}
	}
	return steps
}

func (t *tiling) kernel(k *Core) {
	k.GetTilingData()
	if k.IsAIC() {
		c := newCubeCore(k, t)
		overlap(t.steps(k, k.GetBlockIdx()), c.score, c.weigh)
		c.mm.End()
	} else {
		v := newVectorCore(k, t)
		overlap(t.steps(k, k.GetBlockIdx()/k.GetTaskRation()), v.softmax, v.accumulate)
	}
}

// overlap takes every step through two stages, with the early one a step ahead.
func overlap(steps []step, early, late func(step)) {
	early(steps[0])
	for i, s := range steps {
		if i+1 < len(steps) {
			early(steps[i+1])
		}
		late(s)
	}
}
