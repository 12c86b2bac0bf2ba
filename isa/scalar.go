package isa

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// scalarForm only takes time of the scalar unit.
type scalarForm struct{}

// The instructions of [FormScalar].
const (
	DataCacheCleanAndInvalid = Op(FormScalar)*opsPerForm + iota
	Scalar
	QueueCall
	InitPipe
	GetTilingData
	DataSyncBarrier
	DataCachePreload
)

func (scalarForm) rows() []row {
	return []row{
		{op: DataCacheCleanAndInvalid, name: "DataCacheCleanAndInvalid", effect: "flushes the scalar cache"},
		{op: Scalar, name: "Scalar", effect: "does arithmetic on the scalar unit"},
		{op: QueueCall, name: "QueueCall", effect: "does a queue's bookkeeping"},
		{op: InitPipe, name: "InitPipe", effect: "runs a TPipe's prologue"},
		{op: GetTilingData, name: "GetTilingData", effect: "fetches the host's tiling"},
		{op: DataSyncBarrier, name: "DataSyncBarrier", effect: "waits for the scalar unit's earlier accesses"},
		{op: DataCachePreload, name: "DataCachePreload", effect: "takes a line of GM into the scalar cache"},
	}
}

// A QueueStep is one of the four calls that take a buffer round its queue.
type QueueStep uint8

// The steps.
const (
	AllocTensor QueueStep = iota
	EnQue
	DeQue
	FreeTensor
)

var queueStepNames = [...]string{"AllocTensor", "EnQue", "DeQue", "FreeTensor"}

func (s QueueStep) String() string { return queueStepNames[s] }

func (scalarForm) validate(v validator) *diag.Finding {
	v.in.Pipe = S
	if op := v.in.Op; op >= DataSyncBarrier && !Supports(v.chip, op, tensor.Uint8) {
		v.lacks(op.String(), func(c *chip.Chip) bool { return Supports(c, op, tensor.Uint8) })
	}
	v.within("the count of operations", v.in.Ops, 0, 1<<40)
	return v.finding
}

func (scalarForm) footprint(f footprint) []Access { return f.list }

func (scalarForm) sizes(*Instr) string { return "" }
