package kernel

import (
	"cmp"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
)

// noPool is the number of a TBufPool that has not been through InitBufPool.
const noPool = -1

func (b *Block) arena(pool int) devkit.Arena {
	if pool == 0 {
		return b.pipe
	}
	return b.pool(pool)
}

func (b *Block) pool(number int) *devkit.Pool {
	if number == noPool {
		b.core.Fail(diag.Parameter, "call InitBufPool for it first", "this TBufPool has no memory")
	}
	own := b.buffer(number)
	if own.missing {
		b.failMissing(own)
	}
	return own.pool
}

// InitBufPool makes a pool within another, or on the bytes of shared unless that is 0.
func (b *Block) InitBufPool(within, shared, number int, position devkit.Position, bytes, mostBuffers int) {
	name := cmp.Or(b.launcher.lines.argument(b.core.Here(), "InitBufPool"), "TBufPool")
	if b.isMissing(number, 1, name, position) {
		return
	}
	var pool *devkit.Pool
	if shared == 0 {
		pool = b.arena(within).NewPool(name, position, bytes, mostBuffers)
	} else {
		pool = b.pool(shared).NewSharingPool(name, position, bytes, mostBuffers)
	}
	*b.buffer(number) = buffer{pool: pool}
}

// ResetPool is TBufPool's Reset, and its destructor.
func (b *Block) ResetPool(pool int) {
	if !b.buffer(pool).missing {
		b.pool(pool).Reset()
	}
}

// PoolAddr is GetCurAddr.
func (b *Block) PoolAddr(pool int) int {
	if pool == noPool || b.buffer(pool).missing {
		return 0
	}
	return b.pool(pool).CurAddr()
}

// SetPoolAddr is SetCurAddr.
func (b *Block) SetPoolAddr(pool, addr int) {
	if pool == noPool || !b.buffer(pool).missing {
		b.pool(pool).SetCurAddr(addr)
	}
}

// The SPM buffer. The devkit describes each call.

func (b *Block) InitSpmBuffer(workspace devkit.View, bytes int) {
	b.pipe.InitSpmBuffer(workspace, bytes)
}

func (b *Block) WriteSpmBuffer(src devkit.View, params devkit.DataCopyParams, offset int) {
	b.pipe.WriteSpmBuffer(src, params, offset)
}

func (b *Block) ReadSpmBuffer(dst devkit.View, params devkit.DataCopyParams, offset int) {
	b.pipe.ReadSpmBuffer(dst, params, offset)
}
