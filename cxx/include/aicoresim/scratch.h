// The one question behind the libraries' scratch-size calls on the host. cxx/internal/host/scratch.go answers it.
#pragma once

#include "aicoresim/calls.h"
#include "graph/tensor.h"

namespace aicoresim {

// ScratchSizes takes a call's shapes, of which an empty one stands for none, and then its other arguments.
template <class... Args>
calls::FrameSizes ScratchSizes(const char* library, const ge::Shape& shape, const ge::Shape& other, Args... args) {
    const auto onWire = [](const std::vector<int64_t>& dims) {
        return Bytes{dims.data(), static_cast<Word>(dims.size() * sizeof(int64_t))};
    };
    return calls::ScratchSizes(library, onWire(shape.GetDims()), onWire(other.GetDims()), {static_cast<Word>(args)...});
}

inline void GiveMaxMin(const calls::FrameSizes& sizes, uint32_t& maxValue, uint32_t& minValue) {
    maxValue = static_cast<uint32_t>(sizes.maxBytes);
    minValue = static_cast<uint32_t>(sizes.minBytes);
}

inline void GiveFactor(const calls::FrameSizes& sizes, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    maxLiveNodeCount = static_cast<uint32_t>(sizes.liveNodes);
    extraBuf = static_cast<uint32_t>(sizes.extraBytes);
}

}  // namespace aicoresim
