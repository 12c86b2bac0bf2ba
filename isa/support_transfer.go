package isa

import "github.com/aicoresim/aicoresim/chip"

// The element types of the copies and of the cube.
var (
	copyTypes           = movable
	copyPadTypes        = recent(anyType).but(chip.Arch3002, b8|b16|b32)
	nd2nzTypes          = recent(b8 | b16 | b32)
	copyMatrixTypes     = early(floats | s32 | u32)
	loadTypes           = movable.only(b8|b16|b32).but(chip.Arch2002, b8|b16&^bf16).but(chip.Arch1001, b8|b16&^bf16)
	loadTransposedTypes = recent(b8 | f16 | bf16 | b32)
	mmadTypes           = all(f16|b8).but(chip.Arch2201, floats|bf16|s8).but(chip.Arch3002, floats|bf16|s8)
	fixpipeTypes        = recent(f32 | s32)
	atomicTypes         = all(floats|s16).but(chip.Arch2201, floats|bf16|signed|s8).but(chip.Arch3002, floats|signed).but(chip.Arch1001, f32)
)

// nd2nzSequenceTypes are those of the library's ND2NZ copies, by their destination. The one into L1 reorders with
// vector instructions, which take no 8-bit type.
var nd2nzSequenceTypes = [NumSpaces]support{UB: movable.only(b8 | b16 | b32), L1: movable.only(b16 | b32)}

// routes lists the copies between memories, and the pipe that makes each.
var routes = []struct {
	op       Op
	from, to Space
	pipe     Pipe
	on       support
}{
	{DataCopy, GM, UB, MTE2, untyped},
	{DataCopy, UB, GM, MTE3, untyped},
	{DataCopyPad, GM, UB, MTE2, untyped},
	{DataCopyPad, UB, GM, MTE3, untyped},
	{LoadData, L1, L0A, MTE1, untyped},
	{LoadData, L1, L0B, MTE1, untyped},
	{DataCopyND2NZ, GM, L1, MTE2, untyped},
	{Fixpipe, L0C, GM, FIX, untyped},
	{Fixpipe, L0C, L1, FIX, all(none).but(chip.Arch2201, anyType)},
	{DataCopy, GM, L1, MTE2, untyped},
	{DataCopy, UB, UB, V, untyped.but(chip.Arch3002, none)},
	{DataCopy, UB, L1, MTE3, early(anyType)},
	{DataCopy, L1, UB, MTE1, early(anyType)},
	{DataCopy, L1, GM, MTE3, all(none).but(chip.Arch2201, anyType)},
	{DataCopy, L1, BT, MTE1, recent(anyType)},
	{DataCopyMatrix, L0C, UB, V, untyped},
	{LoadData, GM, L1, MTE2, untyped},
	{LoadData, GM, L0A, MTE2, untyped},
	{LoadData, GM, L0B, MTE2, untyped},
	{LoadDataWithTranspose, L1, L0A, MTE1, untyped},
	{LoadDataWithTranspose, L1, L0B, MTE1, untyped},
}

// events lists the pipes that can wait for each pipe, if a core has both.
var events = [...][]Pipe{
	S:    {V, MTE2, MTE3},
	V:    {S, M, MTE1, MTE2, MTE3},
	M:    {S, V, MTE1, MTE2, FIX},
	MTE1: {V, M, MTE2, MTE3, FIX},
	MTE2: {S, V, M, MTE1, MTE3, FIX},
	MTE3: {S, V, MTE1, MTE2},
	FIX:  {S, M, MTE1, MTE2, MTE3},
}
