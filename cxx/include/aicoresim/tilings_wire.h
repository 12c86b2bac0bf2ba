// The libraries' tilings on their way to and from the simulator.
#pragma once

#include "aicoresim/calls.h"
#include "kernel_tiling/kernel_tiling.h"

namespace aicoresim {

// The relatives of SoftMax whose scratch differs, as softmax.Call numbers them.
enum SoftMaxKind : Word { kOfSoftMax, kOfFlashV2, kOfFlashV3, kOfGrad, kOfGradFront };

#define AICORESIM_FIELD(Type, name, onWire) wire.onWire = tiling.name;
#define AICORESIM_TILING(Name, Wire, fields)        \
    inline calls::Wire ToWire(const Name& tiling) { \
        calls::Wire wire;                           \
        fields return wire;                         \
    }
#include "aicoresim/tilings.inc"

#define AICORESIM_FIELD(Type, name, onWire) tiling.name = static_cast<Type>(wire.onWire);
#define AICORESIM_TILING(Name, Wire, fields) \
    inline void FromWire(const calls::Wire& wire, Name& tiling) { fields }
#include "aicoresim/tilings.inc"

}  // namespace aicoresim
