package kit

import . "github.com/aicoresim/aicoresim/ascendc"

// Input returns a tensor of the launch that is read once. With bypassL2 it is read past L2, which leaves L2 to the
// outputs.
func Input[T Element](k *Core, name string, bypassL2 bool) GlobalTensor[T] {
	t := Global[T](k, name)
	if bypassL2 {
		t.SetL2CacheHint(CACHE_MODE_DISABLE)
	}
	return t
}
