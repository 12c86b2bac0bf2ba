package devkit

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// GetValue reads the view's first element on the scalar unit.
func (v View) GetValue() Scalar { return v.get(isa.GetValue) }

// ReadGmByPassDCache is GetValue straight from GM.
func (v View) ReadGmByPassDCache() Scalar { return v.get(isa.ReadGmByPassDCache) }

func (v View) get(op isa.Op) Scalar {
	in := v.core.begin(op)
	v.put(&in.Src0)
	v.core.Exec()
	return v.core.scalarResult(v.dtype)
}

// SetValue writes the view's first element on the scalar unit.
func (v View) SetValue(value Scalar) { v.set(isa.SetValue, value) }

// WriteGmByPassDCache is SetValue straight to GM.
func (v View) WriteGmByPassDCache(value Scalar) { v.set(isa.WriteGmByPassDCache, value) }

func (v View) set(op isa.Op, value Scalar) {
	in := v.core.begin(op)
	v.put(&in.Dst)
	v.core.setScalar(value, v.dtype)
	v.core.Exec()
}

// DataCacheCleanAndInvalid writes back and drops the scalar cache's line at v, or with entire all its lines.
func DataCacheCleanAndInvalid(v View, entire bool) {
	k := v.core
	k.needsFeature(isa.CacheFlush)
	if entire {
		k.machine.FlushScalarCache(nil, k.Here())
		return
	}
	element := v.operand()
	k.machine.FlushScalarCache(&element, k.Here())
}

// DataCachePreload takes the line at v into the scalar cache.
func DataCachePreload(v View) {
	element := v.operand()
	v.core.machine.Preload(&element, v.core.Here())
}

// A BarrierScope is MemDsbT: the accesses that a DataSyncBarrier waits for.
type BarrierScope uint8

// The scopes, numbered as in Ascend C.
const (
	DSB_ALL BarrierScope = iota
	DSB_DDR
	DSB_UB
	DSB_SEQ
)

// DataSyncBarrier holds the scalar unit until its own earlier accesses are over.
func (k *Core) DataSyncBarrier(scope BarrierScope) {
	if scope > DSB_SEQ {
		k.Fail(diag.Parameter, "", "DataSyncBarrier has no scope %d", scope)
	}
	k.machine.DataSyncBarrier(scope <= DSB_DDR, k.Here())
}

// ICachePreLoad takes only the time of its issue, since instructions are fetched at no cost here. Its length counts 2 KiB.
func (k *Core) ICachePreLoad(length int) {
	k.needsFeature(isa.InstructionPreload)
	if length < 0 {
		k.Fail(diag.Parameter, "", "ICachePreLoad: the length is %d", length)
	}
	k.ChargeScalar(1)
}
