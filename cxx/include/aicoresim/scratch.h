// The one question behind the libraries' scratch-size calls on the host. cxx/internal/host/scratch.go answers it.
#pragma once

#include "aicoresim/calls.h"
#include "graph/tensor.h"

namespace aicoresim {

// Dims is a shape on the wire. It lasts until the end of the statement that makes it.
class Dims {
public:
    explicit Dims(const ge::Shape& shape) : sizes_(shape.GetDims()) {}
    operator Bytes() const { return {sizes_.data(), static_cast<Word>(sizes_.size() * sizeof(int64_t))}; }

private:
    std::vector<int64_t> sizes_;
};

// ScratchSizes takes a call's shapes, of which an empty one stands for none, and then its other arguments.
template <class... Args>
calls::FrameSizes ScratchSizes(const char* library, const ge::Shape& shape, const ge::Shape& other, Args... args) {
    return calls::ScratchSizes(library, Dims(shape), Dims(other), {static_cast<Word>(args)...});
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
