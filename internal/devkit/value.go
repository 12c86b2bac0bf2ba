package devkit

import "github.com/aicoresim/aicoresim/isa"

// GetValue reads the view's first element on the scalar unit.
func (v View) GetValue() Scalar {
	in := v.core.begin(isa.GetValue)
	v.put(&in.Src0)
	v.core.Exec()
	return v.core.scalarResult(v.dtype)
}

// SetValue writes the view's first element on the scalar unit.
func (v View) SetValue(value Scalar) {
	in := v.core.begin(isa.SetValue)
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
