package ascendc

import "github.com/aicoresim/aicoresim/internal/devkit"

// ReadGmByPassDCache reads the integer at t from GM itself, and so needs no flush. It takes the time of a miss.
func ReadGmByPassDCache[T Element](t GlobalTensor[T]) Scalar {
	return Scalar(t.view.ReadGmByPassDCache())
}

// WriteGmByPassDCache writes the integer at t in GM itself, and no other byte of its line. Such stores may overtake each
// other, unless [Core.DataSyncBarrier] stands between.
func WriteGmByPassDCache[T Element, S ScalarArg](t GlobalTensor[T], value S) {
	t.view.WriteGmByPassDCache(scalarOf(value))
}

// MemDsbT names the accesses that a DataSyncBarrier waits for.
type MemDsbT uint8

// The accesses: to GM and UB, to GM, to UB, and SEQ.
const (
	DSB_ALL = MemDsbT(devkit.DSB_ALL)
	DSB_DDR = MemDsbT(devkit.DSB_DDR)
	DSB_UB  = MemDsbT(devkit.DSB_UB)
	DSB_SEQ = MemDsbT(devkit.DSB_SEQ)
)

// DataSyncBarrier holds the scalar unit until its own earlier accesses are over. It does not wait for copies.
func (k *Core) DataSyncBarrier(scope MemDsbT) { k.kit().DataSyncBarrier(devkit.BarrierScope(scope)) }

// DataCachePreload takes the line at t into the scalar cache, where it may go stale. It saves no simulated time.
func DataCachePreload[T Element](t GlobalTensor[T]) { devkit.DataCachePreload(t.view) }

// ICachePreLoad asks for so many times 2 KiB of the kernel's code. It saves no simulated time.
func (k *Core) ICachePreLoad(length int) { k.kit().ICachePreLoad(length) }
