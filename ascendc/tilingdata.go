package ascendc

import "github.com/aicoresim/aicoresim/isa"

// GetTilingData is GET_TILING_DATA, with which a kernel that is compiled for any shape begins. The tiling itself
// reaches a Go kernel through its closure, so this only spends the time: all cores fetch the same lines of GM, in turn.
// It stands for all of the start-up that the vendor's operators of this kind show. A kernel whose sizes are constants
// leaves it out.
func (k *Core) GetTilingData() { k.core.Scalar(isa.GetTilingData, 0, k.core.Here()) }
