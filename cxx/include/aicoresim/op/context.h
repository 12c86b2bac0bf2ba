// What the framework hands to an operator's inference and tiling functions.
#pragma once

#include <cstring>
#include <string>
#include <typeinfo>
#include <vector>

#include "aicoresim/op/platform.h"
#include "aicoresim/op/tensors.h"
#include "register/tilingdata_base.h"

namespace gert {

// An AnchorInstanceInfo says which of a call's tensors stand for one parameter of the definition: none for an optional
// one that is absent, and any number for a list.
struct AnchorInstanceInfo {
    size_t start, count;

    size_t GetInstanceStart() const { return start; }
    size_t GetInstanceNum() const { return count; }
};

}  // namespace gert

namespace aicoresim {

// A Side is the inputs of a call, or its outputs.
struct Side {
    std::vector<gert::Tensor> tensors;
    std::vector<gert::AnchorInstanceInfo> parameters;

    gert::Tensor* At(size_t index) { return index < tensors.size() ? &tensors[index] : nullptr; }
    const gert::AnchorInstanceInfo* Parameter(size_t index) const {
        return index < parameters.size() ? &parameters[index] : nullptr;
    }
    gert::Tensor* Of(size_t parameter, size_t instance) {
        const gert::AnchorInstanceInfo* info = Parameter(parameter);
        return info != nullptr && instance < info->count ? At(info->start + instance) : nullptr;
    }
};

}  // namespace aicoresim

namespace gert {

// A ComputeNodeInfo is one call.
struct ComputeNodeInfo {
    std::string type;
    mutable aicoresim::Side inputs, outputs;
    RuntimeAttrs attrs;

    const char* GetNodeType() const { return type.c_str(); }
    const char* GetNodeName() const { return type.c_str(); }
    size_t GetInputsNum() const { return inputs.tensors.size(); }
    size_t GetOutputsNum() const { return outputs.tensors.size(); }
    size_t GetIrInputsNum() const { return inputs.parameters.size(); }
    size_t GetIrOutputsNum() const { return outputs.parameters.size(); }
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t parameter) const { return inputs.Parameter(parameter); }
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t parameter) const { return outputs.Parameter(parameter); }
    const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return inputs.At(index); }
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return outputs.At(index); }
    const RuntimeAttrs* GetAttrs() const { return &attrs; }
};

// An index counts the tensors that a call has, and a parameter those of the definition.
class ExtendedKernelContext {
public:
    explicit ExtendedKernelContext(ComputeNodeInfo* node) : node_(node) {}

    const ComputeNodeInfo* GetComputeNodeInfo() const { return node_; }
    const char* GetNodeType() const { return node_->GetNodeType(); }
    const char* GetNodeName() const { return node_->GetNodeName(); }
    const RuntimeAttrs* GetAttrs() const { return &node_->attrs; }
    size_t GetComputeNodeInputNum() const { return node_->GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return node_->GetOutputsNum(); }
    auto GetIrInputInstanceInfo(size_t parameter) const { return node_->GetInputInstanceInfo(parameter); }
    auto GetIrOutputInstanceInfo(size_t parameter) const { return node_->GetOutputInstanceInfo(parameter); }

    const Tensor* GetInputTensor(size_t index) const { return node_->inputs.At(index); }
    const Tensor* GetDynamicInputTensor(size_t parameter, size_t i) const { return node_->inputs.Of(parameter, i); }
    const Tensor* GetOptionalInputTensor(size_t parameter) const { return GetDynamicInputTensor(parameter, 0); }
    const Tensor* GetRequiredInputTensor(size_t parameter) const { return GetDynamicInputTensor(parameter, 0); }

    const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return GetInputTensor(index); }
    const CompileTimeTensorDesc* GetDynamicInputDesc(size_t parameter, size_t i) const {
        return GetDynamicInputTensor(parameter, i);
    }
    const CompileTimeTensorDesc* GetOptionalInputDesc(size_t parameter) const { return GetDynamicInputDesc(parameter, 0); }
    const CompileTimeTensorDesc* GetRequiredInputDesc(size_t parameter) const { return GetDynamicInputDesc(parameter, 0); }
    const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return Output(index); }

protected:
    Tensor* Output(size_t index) const { return node_->outputs.At(index); }

private:
    ComputeNodeInfo* node_;
};

class InferShapeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const Shape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
    const Shape* GetDynamicInputShape(size_t parameter, size_t i) const { return ShapeOf(GetDynamicInputTensor(parameter, i)); }
    const Shape* GetOptionalInputShape(size_t parameter) const { return GetDynamicInputShape(parameter, 0); }
    const Shape* GetRequiredInputShape(size_t parameter) const { return GetDynamicInputShape(parameter, 0); }
    Shape* GetOutputShape(size_t index) const {
        return Output(index) == nullptr ? nullptr : &Output(index)->GetShape().MutableOriginShape();
    }

private:
    static const Shape* ShapeOf(const Tensor* tensor) { return tensor == nullptr ? nullptr : &tensor->GetOriginShape(); }
};

class InferDataTypeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ge::DataType GetInputDataType(size_t index) const { return TypeOf(GetInputTensor(index)); }
    ge::DataType GetDynamicInputDataType(size_t parameter, size_t i) const { return TypeOf(GetDynamicInputTensor(parameter, i)); }
    ge::DataType GetOptionalInputDataType(size_t parameter) const { return GetDynamicInputDataType(parameter, 0); }
    ge::DataType GetRequiredInputDataType(size_t parameter) const { return GetDynamicInputDataType(parameter, 0); }
    ge::DataType GetOutputDataType(size_t index) const { return TypeOf(Output(index)); }

    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
        if (Output(index) == nullptr) {
            return ge::GRAPH_FAILED;
        }
        Output(index)->SetDataType(type);
        return ge::GRAPH_SUCCESS;
    }

private:
    static ge::DataType TypeOf(const Tensor* tensor) { return tensor == nullptr ? ge::DT_UNDEFINED : tensor->GetDataType(); }
};

// Shapes are always known here, so a function that infers their ranges is linked and never called.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
    const Range<Shape>* GetInputShapeRange(size_t index) const;
    const Range<Shape>* GetOptionalInputShapeRange(size_t parameter) const;
    Range<Shape>* GetOutputShapeRange(size_t index);
};

class TilingData {
public:
    size_t GetCapacity() const { return sizeof bytes_; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t bytes) { size_ = bytes; }
    void* GetData() { return bytes_; }
    const void* GetData() const { return bytes_; }

    template <class T> ge::graphStatus Append(const T* items, size_t count) {
        if (size_ + count * sizeof(T) > GetCapacity()) {
            return ge::GRAPH_FAILED;
        }
        std::memcpy(bytes_ + size_, items, count * sizeof(T));
        size_ += count * sizeof(T);
        return ge::GRAPH_SUCCESS;
    }
    template <class T> ge::graphStatus Append(const T& item) { return Append(&item, 1); }

private:
    size_t size_ = 0;
    alignas(64) unsigned char bytes_[aicoresim::kMostBytes] = {};
};

class TilingParseContext : public ExtendedKernelContext {
public:
    TilingParseContext(ComputeNodeInfo* node, void* compileInfo) : ExtendedKernelContext(node), compileInfo_(compileInfo) {}

    template <class T> T* GetCompiledInfo() const { return static_cast<T*>(compileInfo_); }
    const char* GetCompiledJson() const { return "{}"; }
    fe::PlatFormInfos* GetPlatformInfo() const { return &platform_; }

private:
    void* compileInfo_;
    mutable fe::PlatFormInfos platform_;
};

class TilingContext : public ExtendedKernelContext {
public:
    TilingContext(ComputeNodeInfo* node, const void* compileInfo) : ExtendedKernelContext(node), compileInfo_(compileInfo) {}

    const StorageShape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
    const StorageShape* GetDynamicInputShape(size_t parameter, size_t i) const {
        return ShapeOf(GetDynamicInputTensor(parameter, i));
    }
    const StorageShape* GetOptionalInputShape(size_t parameter) const { return GetDynamicInputShape(parameter, 0); }
    const StorageShape* GetRequiredInputShape(size_t parameter) const { return GetDynamicInputShape(parameter, 0); }
    const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(Output(index)); }

    // Every tensor reaches a kernel contiguous.
    bool InputIsView(size_t /*index*/) const { return false; }
    const Stride* GetInputStride(size_t /*index*/) const { return nullptr; }

    const void* GetCompileInfo() const { return compileInfo_; }
    template <class T> const T* GetCompileInfo() const { return static_cast<const T*>(compileInfo_); }
    fe::PlatFormInfos* GetPlatformInfo() const { return &platform_; }
    int32_t GetDeterministic() const { return 0; }
    int32_t GetDeterministicLevel() const { return 0; }

    ge::graphStatus SetTilingKey(uint64_t key) { return Set(key_, key); }
    uint64_t GetTilingKey() const { return key_; }
    ge::graphStatus SetBlockDim(uint32_t blocks) { return Set(blocks_, blocks); }
    uint32_t GetBlockDim() const { return blocks_; }
    ge::graphStatus SetNeedAtomic(bool needed) { return Set(needsAtomic_, needed); }
    bool NeedAtomic() const { return needsAtomic_; }
    // Every launch has the chip to itself, which is all that a mode can ask for.
    ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(scheduleMode_, mode); }
    uint32_t GetScheduleMode() const { return scheduleMode_; }
    // Only the 950 divides its UB.
    ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return Set(localMemoryBytes_, bytes); }
    uint32_t GetLocalMemorySize() const { return localMemoryBytes_; }

    size_t GetWorkspaceNum() const { return workspaces_; }
    size_t* GetWorkspaceSizes(size_t count) {
        if (count > std::size(workspaceBytes_)) {
            return nullptr;
        }
        workspaces_ = count;
        return workspaceBytes_;
    }

    TilingData* GetRawTilingData() { return &data_; }
    template <class T> T* GetTilingData() {
        if (sizeof(T) > data_.GetCapacity()) {
            return nullptr;
        }
        data_.SetDataSize(sizeof(T));
        aicoresim::lastSaved = {data_.GetData(), typeid(T).name()};
        return static_cast<T*>(data_.GetData());
    }

private:
    static const StorageShape* ShapeOf(const Tensor* tensor) { return tensor == nullptr ? nullptr : &tensor->GetShape(); }
    template <class T> static ge::graphStatus Set(T& field, T value) {
        field = value;
        return ge::GRAPH_SUCCESS;
    }

    const void* compileInfo_;
    mutable fe::PlatFormInfos platform_;
    uint64_t key_ = 0;
    uint32_t blocks_ = 0, scheduleMode_ = 0, localMemoryBytes_ = 0;
    bool needsAtomic_ = false;
    size_t workspaces_ = 0;
    size_t workspaceBytes_[16] = {};
    TilingData data_;
};

}  // namespace gert
