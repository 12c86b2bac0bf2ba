// The libraries' tilings, as hosts see them: classes with accessors, and the bytes of the kernels' structs.
#pragma once

#include "aicoresim/tilings_wire.h"
#include "register/tilingdata_base.h"

namespace optiling {

#define AICORESIM_FIELD(Type, name, onWire) TILING_DATA_FIELD_DEF(Type, name)
#define AICORESIM_TILING(Name, Wire, ...) AICORESIM_BEGIN_TILING(Name) __VA_ARGS__ END_TILING_DATA_DEF;
#include "aicoresim/tilings.inc"

}  // namespace optiling

namespace aicoresim {

// Give fills in a tiling, which is the struct Plain or its class in optiling.
template <class Plain, class Wire, class Tiling> void Give(const Wire& wire, Tiling& tiling) {
    Plain plain;
    FromWire(wire, plain);
    tiling = __builtin_bit_cast(Tiling, plain);
}

}  // namespace aicoresim
