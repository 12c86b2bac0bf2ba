// Kernels and the host's tiling each have an enumeration of formats, with the same names.
#pragma once

#include "aicoresim/wire.h"

namespace aicoresim {

// FormatOf is a matmul.Format, or -1 for one that only the Ascend 950 has, or no chip.
template <class CubeFormat> constexpr Word FormatOf(CubeFormat format) {
    switch (format) {
    case CubeFormat::ND: return 0;
    case CubeFormat::NZ: return 1;
    case CubeFormat::ND_ALIGN: return 2;
    case CubeFormat::VECTOR: return 3;
    default: return -1;
    }
}

}  // namespace aicoresim
