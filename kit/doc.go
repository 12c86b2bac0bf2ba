// Package kit has what every real kernel needs beside Ascend C's calls. It is written on the public API alone, so its
// source also shows how to do each by hand.
//
// # Splitting work
//
// The host launches [Blocks] cores. Each takes its [Share] of the items, and goes through it in [Steps], or through a
// row in [Columns]. [Prefetch] loads tiles ahead, for a kernel whose scalar unit has to wait.
//
// # Ragged tiles
//
// DataCopy moves whole blocks of 32 B, and only some chips have DataCopyPad. [Load] and [Store] move a [Tile] of any
// size on every chip, in as few copies as it allows, and Store changes nothing beside the tile. In UB each row starts
// on a block, so a buffer needs [Pitch] elements for a row. They stand where DataCopy would: the caller's queues or
// flags order them against the arithmetic.
//
// Stored row by row, ragged rows are slow. A [Packer] takes their padding out first, so that a tile leaves in one burst.
//
// # Widening
//
// Most arithmetic on 16-bit floats is best done in float32, and rounded once. [Widen], [Wide] and [Narrow] let one
// generic kernel do so, and cost nothing where the type is float32 already. [Combine] and [ReduceRows] reduce what was
// widened. On the host, [CheckFloats] refuses a type that the chip lacks, and [ForType] picks the kernel's instance.
//
// # Rows
//
// [ReduceByBlocks] turns each row of a [Matrix] into a value. Brcb spreads those over blocks, and [ByRow] applies each to
// its row. Neither waits for the scalar unit, or makes a call for each short row.
package kit
