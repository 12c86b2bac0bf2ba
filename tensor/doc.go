// Package tensor holds tensors in the host's memory, reads and writes their files, and compares them.
//
// A [Tensor] is an element type, a shape, strides and little-endian bytes. A new one is contiguous in C order.
// [Tensor.Reshape], [Tensor.Transpose] and [Tensor.Slice] return views, which share its memory, and a Fortran-order file
// loads as such a view. A [Placeholder] has a type and a shape but no memory, which is all that timing needs.
//
// [Load] and [Save] know NumPy's .npy, .safetensors, and the headerless .bin of the vendor's examples.
//
// Sizes are checked before memory is allocated: against [MaxRank] and [MaxElements], and by [CheckHostMemory].
//
// There is no arithmetic here. Kernels compute on the simulated chip, and references work on [Tensor.ReadFloats].
package tensor
