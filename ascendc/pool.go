package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/tensor"
)

// A TBufPool is a part of UB or L1 that hands out up to 16 buffers of its own. Pools that share their bytes let the
// stages of a kernel lay the same memory out in different ways.
type TBufPool devkit.Pool

func (p *TBufPool) kit() *devkit.Pool { return (*devkit.Pool)(p) }

// InitBufPool makes a pool of so many bytes, rounded up to 32 B.
func (p *TPipe) InitBufPool(name string, position TPosition, bytes int) *TBufPool {
	return (*TBufPool)(p.kit().NewPool(name, devkit.Position(position), bytes, devkit.MaxPoolBuffers))
}

// InitBufPool makes a pool within this one.
func (p *TBufPool) InitBufPool(name string, position TPosition, bytes int) *TBufPool {
	return (*TBufPool)(p.kit().NewPool(name, devkit.Position(position), bytes, devkit.MaxPoolBuffers))
}

// Share makes a pool on the same bytes, as InitBufPool does with a shareBuf.
func (p *TBufPool) Share(name string, position TPosition, bytes int) *TBufPool {
	return (*TBufPool)(p.kit().NewSharingPool(name, devkit.Position(position), bytes, devkit.MaxPoolBuffers))
}

// Reset ends a stage: each queue's first pipe waits until its buffers are free. That is no barrier, so a stage that
// loads where the last one stored from needs a flag too. The buffers can be used again, until new ones are made.
func (p *TBufPool) Reset() { p.kit().Reset() }

// NewPoolTBuf is [NewTBuf] in a pool.
func NewPoolTBuf[T Element](pool *TBufPool, name string, position TPosition, bytes int) TBuf[T] {
	return TBuf[T]{pool.kit().NewBuffer(name, devkit.Position(position), bytes, tensor.DTypeOf[T]())}
}

// NewPoolTQue is [NewTQue] in a pool.
func NewPoolTQue[T Element](pool *TBufPool, name string, position TPosition, num, bytes int) TQue[T] {
	return TQue[T]{pool.kit().NewQueue(name, devkit.Position(position), num, bytes), tensor.DTypeOf[T]()}
}

// NewPoolTQueBind is [NewTQueBind] in a pool.
func NewPoolTQueBind[T Element](pool *TBufPool, name string, src, dst TPosition, num, bytes int) TQue[T] {
	queue := devkit.NewBoundQueue(pool.kit(), name, devkit.Position(src), devkit.Position(dst), num, bytes)
	return TQue[T]{queue, tensor.DTypeOf[T]()}
}

// InitSpmBuffer names the bytes of GM in which [WriteSpmBuffer] parks what UB has no room for.
func InitSpmBuffer[T Element](pipe *TPipe, workspace GlobalTensor[T], bytes int) {
	pipe.kit().InitSpmBuffer(workspace.view, bytes)
}

// WriteSpmBuffer stores a tensor there, with the flags that V and MTE2 need. The offset counts elements.
func WriteSpmBuffer[T Element](pipe *TPipe, src LocalTensor[T], p DataCopyParams, offset int) {
	pipe.kit().WriteSpmBuffer(src.view, devkit.DataCopyParams(p), offset)
}

// ReadSpmBuffer loads it again, with the flags that V and MTE3 need.
func ReadSpmBuffer[T Element](pipe *TPipe, dst LocalTensor[T], p DataCopyParams, offset int) {
	pipe.kit().ReadSpmBuffer(dst.view, devkit.DataCopyParams(p), offset)
}
