package groupedmatmuladd

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

const (
	slots = 2 // tiles of workspace for each cube core

	slotFull, slotFree = 0, 1 // their ids
)

// mixedKernel has each cube core write its tiles to the workspace, and its two vector cores add half of each to y.
func mixedKernel[T Half | BFloat16](k *Core, t *tiling) {
	k.GetTilingData()
	if k.IsAIC() {
		multiply[T](k, t)
	} else {
		accumulate(k, t)
	}
}

func (t *tiling) slot(k *Core, block, count int) GlobalTensor[float32] {
	return GetUserWorkspace[float32](k).At((block*slots + count%slots) * t.BaseM * t.BaseN)
}

func multiply[T Half | BFloat16](k *Core, t *tiling) {
	x, weight := kit.Input[T](k, "x", t.BypassA), kit.Input[T](k, "weight", t.BypassB)
	mm := NewMatmul[T, float32](NewTPipe(k), t.TCubeTiling)
	mm.SetOrgShape(t.M, t.N, t.K, t.BaseN)
	busy := 0
	for count, task := range t.tasks(k, k.GetBlockIdx()) {
		if busy == slots {
			k.CrossCoreWaitFlag(slotFree)
			busy--
		}
		mm.SetSingleShape(task.M, task.N, task.k)
		mm.SetTensorA(x.At(task.x), true)
		mm.SetTensorB(weight.At(task.weight), false)
		mm.IterateAll(t.slot(k, k.GetBlockIdx(), count), false)
		k.CrossCoreSetFlag(WithinGroup, PIPE_FIX, slotFull)
		busy++
	}
	mm.End()
	for range busy {
		k.CrossCoreWaitFlag(slotFree)
	}
}

func accumulate(k *Core, t *tiling) {
	y, block, half := Global[float32](k, "y"), k.GetBlockIdx()/k.GetTaskRation(), t.BaseM/2
	queue := NewTQueBind[float32](NewTPipe(k), "half tile", VECIN, VECOUT, 2, half*t.BaseN*SizeOf[float32]())
	SetAtomicAdd[float32](k)
	for count, task := range t.tasks(k, block) {
		first := k.GetSubBlockIdx() * half
		rows := min(half, task.M-first)
		k.CrossCoreWaitFlag(slotFull)
		if rows > 0 {
			tile := queue.AllocTensor()
			kit.Load(k, tile, t.slot(k, block, count),
				kit.Tile{Offset: first * t.BaseN, Rows: rows, Cols: task.N, Stride: t.BaseN})
			queue.EnQue(tile)
			tile = queue.DeQue()
			kit.Store(k, y, tile, kit.Tile{Offset: task.y + first*t.N, Rows: rows, Cols: task.N, Stride: t.N})
			queue.FreeTensor(tile)
		}
		k.CrossCoreSetFlag(WithinGroup, PIPE_MTE2, slotFree)
	}
	SetAtomicNone(k)
}
