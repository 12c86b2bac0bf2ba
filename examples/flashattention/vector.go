package main

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
)

// A vectorCore has the upper or the lower half of each step's queries.
type vectorCore struct {
	k   *Core
	d   int
	out GlobalTensor[Half]

	scoresQueue, partialQueue TQue[float32]
	// outQueue takes both the weights and the results to GM.
	outQueue       TQue[Half]
	total, scratch LocalTensor[float32]
	// The next step's softmax comes before this step's accumulate, so each slot has its own statistics.
	rows [slots]statistics
}

// statistics have one value for each query.
type statistics struct {
	// max and sum are over all keys so far, and rescale turns what was summed under the earlier max into this one's terms.
	max, sum, rescale LocalTensor[float32]
}

func newVectorCore(k *Core, t *tiling) *vectorCore {
	pipe, rows := NewTPipe(k), AlignUp(CeilDiv(t.queries, 2), perBlock)
	floats := func(name string, elements int) LocalTensor[float32] {
		return NewTBuf[float32](pipe, name, VECCALC, elements*SizeOf[float32]()).Get()
	}
	v := &vectorCore{
		k: k, d: t.d, out: Global[Half](k, "out"),
		scoresQueue:  NewTQue[float32](pipe, "scores", VECIN, t.buffers, rows*t.keys*SizeOf[float32]()),
		partialQueue: NewTQue[float32](pipe, "partial", VECIN, t.buffers, rows*t.d*SizeOf[float32]()),
		outQueue:     NewTQue[Half](pipe, "out", VECOUT, t.buffers, rows*max(t.keys, t.d)*SizeOf[Half]()),
		total:        floats("total", rows*t.d),
		scratch:      floats("scratch", rows*t.keys/perBlock),
	}
	for i := range v.rows {
		v.rows[i] = statistics{floats("max", rows), floats("sum", rows), floats("rescale", rows)}
	}
	return v
}

// share is this core's rows of a step. The first core has none of a single query.
func (v *vectorCore) share(s step) (from, rows int) {
	from = s.queries * v.k.GetSubBlockIdx() / 2
	return from, s.queries*(v.k.GetSubBlockIdx()+1)/2 - from
}

// softmax turns scores into weights, and brings the statistics up to date.
func (v *vectorCore) softmax(s step) {
	v.k.CrossCoreWaitFlag(scoresReady)
	if from, rows := v.share(s); rows > 0 {
		now, before := v.rows[s.slot], v.rows[1-s.slot]
		x := v.load(v.scoresQueue, s.scores.At(from*s.keys), rows, s.keys)

		Muls(x.LocalTensor, x.LocalTensor, 1/math.Sqrt(float64(v.d)), x.size())
		x.rowMax(now.max)
		if !s.first {
			Max(now.max, now.max, before.max, rows)
		}
		x.byRow(Sub, now.max)
		Exp(x.LocalTensor, x.LocalTensor, x.size())
		v.store(s.weights.At(from*s.keys), x)

		x.rowSum(now.sum)
		v.scoresQueue.FreeTensor(x.LocalTensor)
		if !s.first {
			Sub(now.rescale, before.max, now.max, rows)
			Exp(now.rescale, now.rescale, rows)
			MulAddDst(now.sum, before.sum, now.rescale, rows)
		}
	}
	v.k.CrossCoreSetFlag(WithinGroup, PIPE_MTE3, weightsReady)
}

// accumulate adds a step's partial result to the total, and after the last step stores that.
func (v *vectorCore) accumulate(s step) {
	v.k.CrossCoreWaitFlag(partialReady)
	from, rows := v.share(s)
	if rows == 0 {
		return
	}
	now, total := v.rows[s.slot], matrix{v.total, rows, v.d, v.scratch}
	partial := v.load(v.partialQueue, s.partial.At(from*v.d), rows, v.d).LocalTensor
	if s.first {
		DataCopy(v.total, partial, total.size())
	} else {
		total.byRow(Mul, now.rescale)
		Add(v.total, v.total, partial, total.size())
	}
	v.partialQueue.FreeTensor(partial)
	if s.last {
		total.byRow(Div, now.sum)
		v.store(v.out.At((s.query+from)*v.d), total)
	}
}

// load brings a matrix into a buffer of the queue, which the caller frees.
func (v *vectorCore) load(queue TQue[float32], src GlobalTensor[float32], rows, columns int) matrix {
	in := queue.AllocTensor()
	DataCopy(in, src, rows*columns)
	queue.EnQue(in)
	return matrix{queue.DeQue(), rows, columns, v.scratch}
}

// store rounds a matrix to half on its way out.
func (v *vectorCore) store(dst GlobalTensor[Half], src matrix) {
	out := v.outQueue.AllocTensor()
	Cast(out, src.LocalTensor, CAST_RINT, src.size())
	v.outQueue.EnQue(out)
	out = v.outQueue.DeQue()
	DataCopy(dst, out, src.size())
	v.outQueue.FreeTensor(out)
}
