// Where an operator's host code leaves its inference and tiling functions.
#pragma once

#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <type_traits>

#include "aicoresim/op/context.h"

namespace aicoresim {

struct Functions {
    ge::graphStatus (*inferShape)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*inferDataType)(gert::InferDataTypeContext*) = nullptr;
    ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
    ge::graphStatus (*tilingParse)(gert::TilingParseContext*) = nullptr;
    void* (*newCompileInfo)() = nullptr;
    // The parameters whose values these functions read.
    std::set<int32_t> valueDepends;
    std::vector<gert::RuntimeAttrs::Value> privateAttrs;
};

// The driver has one for each type of operator.
Functions& FunctionsOf(const std::string& type);

}  // namespace aicoresim

namespace gert {

enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
public:
    using TilingKernelFunc = decltype(aicoresim::Functions::tiling);
    using TilingParseFunc = decltype(aicoresim::Functions::tilingParse);
    using InferShapeKernelFunc = decltype(aicoresim::Functions::inferShape);
    using InferDataTypeKernelFunc = decltype(aicoresim::Functions::inferDataType);

    explicit OpImplRegisterV2(const char* type) : functions_(&aicoresim::FunctionsOf(type)) {}

    OpImplRegisterV2& InferShape(InferShapeKernelFunc function) { return Set(functions_->inferShape, function); }
    OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) { return Set(functions_->inferDataType, function); }
    OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() {
        return InferDataType([](InferDataTypeContext* context) {
            for (size_t i = 0; i < context->GetComputeNodeOutputNum(); i++) {
                context->SetOutputDataType(i, context->GetInputDataType(0));
            }
            return ge::GRAPH_SUCCESS;
        });
    }
    // A private attribute is one that only a graph's passes set. It follows the definition's, with its default.
    OpImplRegisterV2& PrivateAttr(const char* /*name*/, const char* preset) {
        functions_->privateAttrs.push_back({false, {0, {preset, preset + std::strlen(preset) + 1}}});
        return *this;
    }
    template <class T> requires std::is_arithmetic_v<T> OpImplRegisterV2& PrivateAttr(const char* /*name*/, T preset) {
        const auto wide = std::conditional_t<std::is_integral_v<T>, int64_t, float>(preset);
        const auto* bytes = reinterpret_cast<const char*>(&wide);
        functions_->privateAttrs.push_back({false, {1, {bytes, bytes + sizeof wide}}});
        return *this;
    }
    // The key picks among the vendor's prebuilt binaries.
    OpImplRegisterV2& GenSimplifiedKey(ge::graphStatus (* /*unused*/)(TilingContext*, char*)) { return *this; }
    OpImplRegisterV2& InferShapeRange(ge::graphStatus (* /*unused*/)(InferShapeRangeContext*)) { return *this; }
    OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t /*mostBytes*/ = 0) { return Set(functions_->tiling, function); }

    template <class CompileInfo> OpImplRegisterV2& TilingParse(TilingParseFunc function) {
        functions_->newCompileInfo = []() -> void* { return new CompileInfo(); };
        return Set(functions_->tilingParse, function);
    }

    OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> parameters) {
        functions_->valueDepends.insert(parameters);
        return *this;
    }
    OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> parameters,
                                                 std::initializer_list<TilingPlacement> /*unused*/ = {}) {
        return InputsDataDependency(parameters);
    }
    // Such an output has no shape from inference, so the caller gives its largest.
    OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t> /*unused*/) { return *this; }

private:
    template <class T> OpImplRegisterV2& Set(T& field, T function) {
        field = function;
        return *this;
    }

    aicoresim::Functions* functions_;
};

}  // namespace gert

#define IMPL_OP(Type) [[maybe_unused]] static ::gert::OpImplRegisterV2 AICORESIM_UNIQUE(registered) = ::gert::OpImplRegisterV2(#Type)
#define IMPL_OP_OPTILING(Type) IMPL_OP(Type)
#define IMPL_OP_INFERSHAPE(Type) IMPL_OP(Type)
