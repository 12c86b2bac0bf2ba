// An operator's definition: its tensors, their types, its attributes and its chips.
#pragma once

#include <deque>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "aicoresim/op/registry.h"

// A setting that only tells the vendor's build how to package or select binaries.
#define AICORESIM_WITHOUT_EFFECT(Class, Name) \
    template <class... Ts> Class& Name(const Ts&... /*unused*/) { return *this; }

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope : uint32_t { ALL, TILING };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    ScalarType type;
    double value;
};

struct OpParamDef {
    std::string name;
    Option option = REQUIRED;
    // The nth of each parameter's types and formats go together, unless they are lists of which any may be chosen.
    std::vector<ge::DataType> types;
    std::vector<ge::Format> formats;
    bool anyType = false;
    // It takes its type, and its shape, from this input.
    std::string typeFrom, shapeFrom;
    bool valueDepends = false;
    // The framework fills an output with this number before the kernel runs.
    std::string initValue;
    // What its aclnn function takes in the place of a tensor: "Array", "Scalar" or "ScalarList".
    std::string passedAs;

    OpParamDef& ParamType(Option value) { return Set(option, value); }
    OpParamDef& DataType(std::vector<ge::DataType> list) { return Set(types, std::move(list)); }
    OpParamDef& DataTypeList(std::vector<ge::DataType> list) { return Set(anyType, true).DataType(std::move(list)); }
    OpParamDef& Format(std::vector<ge::Format> list) { return Set(formats, std::move(list)); }
    OpParamDef& FormatList(std::vector<ge::Format> list) { return Format(std::move(list)); }
    OpParamDef& ValueDepend(Option /*unused*/, DependScope /*unused*/ = {}) {
        return Set(valueDepends, true).Set(passedAs, std::string("Array"));
    }
    OpParamDef& Scalar() { return Set(passedAs, std::string("Scalar")); }
    OpParamDef& ScalarList() { return Set(passedAs, std::string("ScalarList")); }
    OpParamDef& InitValue(uint64_t value) { return Set(initValue, std::to_string(value)); }
    OpParamDef& InitValue(const ScalarVar& scalar) { return Set(initValue, (std::ostringstream() << scalar.value).str()); }

    OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) {
        if (what == FollowType::ALL || what == FollowType::DTYPE) {
            typeFrom = input;
        }
        if (what == FollowType::ALL || what == FollowType::SHAPE) {
            shapeFrom = input;
        }
        return *this;
    }

    OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*unused*/) { return *this; }
    OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& /*unused*/) { return *this; }
    OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*unused*/) { return *this; }
    AICORESIM_WITHOUT_EFFECT(OpParamDef, AutoContiguous)
    AICORESIM_WITHOUT_EFFECT(OpParamDef, IgnoreContiguous)
    AICORESIM_WITHOUT_EFFECT(OpParamDef, OutputShapeDependOnCompute)
    AICORESIM_WITHOUT_EFFECT(OpParamDef, To)
    AICORESIM_WITHOUT_EFFECT(OpParamDef, Version)
    AICORESIM_WITHOUT_EFFECT(OpParamDef, Comment)

private:
    template <class T> OpParamDef& Set(T& field, T value) {
        field = std::move(value);
        return *this;
    }
};

struct OpAttrDef {
    std::string name;
    Option option = REQUIRED;
    // The name of the call that gave its type, and its default as text, with commas in a list.
    std::string kind, preset;
    bool hasPreset = false;

    OpAttrDef& AttrType(Option value) {
        option = value;
        return *this;
    }

#define AICORESIM_ATTR_KIND(Kind, T)                                                                        \
    OpAttrDef& Kind() { return Is(#Kind); }                                                                 \
    OpAttrDef& Kind(T value) { return Is(#Kind).Preset(std::vector<T>{value}); }                            \
    OpAttrDef& List##Kind() { return Is("List" #Kind); }                                                    \
    OpAttrDef& List##Kind(const std::vector<T>& values) { return Is("List" #Kind).Preset(values); }
    AICORESIM_ATTR_KIND(Bool, bool)
    AICORESIM_ATTR_KIND(Int, int64_t)
    AICORESIM_ATTR_KIND(Float, float)
    AICORESIM_ATTR_KIND(String, const char*)
#undef AICORESIM_ATTR_KIND
    AICORESIM_WITHOUT_EFFECT(OpAttrDef, Version)
    AICORESIM_WITHOUT_EFFECT(OpAttrDef, Comment)

private:
    OpAttrDef& Is(const char* newKind) {
        kind = newKind;
        return *this;
    }
    template <class T> OpAttrDef& Preset(const std::vector<T>& values) {
        std::ostringstream text;
        text.precision(9);
        for (size_t i = 0; i < values.size(); i++) {
            text << (i > 0 ? "," : "") << values[i];
        }
        preset = text.str();
        hasPreset = true;
        return *this;
    }
};

}  // namespace ops

namespace aicoresim {

// Named finds an item, or adds it.
template <class T> T& Named(std::deque<T>& items, const char* name) {
    for (T& item : items) {
        if (item.name == name) {
            return item;
        }
    }
    items.emplace_back().name = name;
    return items.back();
}

struct Parameters {
    std::deque<ops::OpParamDef> inputs, outputs;

    ops::OpParamDef& Input(const char* name) { return Named(inputs, name); }
    ops::OpParamDef& Output(const char* name) { return Named(outputs, name); }
};

}  // namespace aicoresim

namespace ops {

// An OpAICoreConfig is what differs on one chip.
struct OpAICoreConfig : aicoresim::Parameters {
    std::map<std::string, std::string> extensions;

    OpAICoreConfig() = default;
    explicit OpAICoreConfig(const char* /*soc*/) {}

    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
        extensions[key] = value;
        return *this;
    }
    AICORESIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicCompileStaticFlag)
    AICORESIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicFormatFlag)
    AICORESIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicRankSupportFlag)
    AICORESIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicShapeSupportFlag)
    AICORESIM_WITHOUT_EFFECT(OpAICoreConfig, NeedCheckSupportFlag)
    AICORESIM_WITHOUT_EFFECT(OpAICoreConfig, PrecisionReduceFlag)
};

struct OpAICoreDef {
    std::string type;
    std::map<std::string, OpAICoreConfig> configs;

    OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = {}) {
        configs[soc] = config;
        return *this;
    }
    OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) {
        gert::OpImplRegisterV2(type.c_str()).Tiling(function);
        return *this;
    }
    AICORESIM_WITHOUT_EFFECT(OpAICoreDef, SetCheckSupport)
    AICORESIM_WITHOUT_EFFECT(OpAICoreDef, SetOpSelectFormat)
};

class OpDef : public aicoresim::Parameters {
public:
    std::deque<OpAttrDef> attrs;
    OpAICoreDef core;

    explicit OpDef(const char* type) { core.type = type; }

    OpAttrDef& Attr(const char* name) { return aicoresim::Named(attrs, name); }
    OpAICoreDef& AICore() { return core; }

    OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
        gert::OpImplRegisterV2(core.type.c_str()).InferShape(function);
        return *this;
    }
    OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function) {
        gert::OpImplRegisterV2(core.type.c_str()).InferDataType(function);
        return *this;
    }
    AICORESIM_WITHOUT_EFFECT(OpDef, SetInferShapeRange)
    AICORESIM_WITHOUT_EFFECT(OpDef, FormatMatchMode)
    AICORESIM_WITHOUT_EFFECT(OpDef, Comment)
};

}  // namespace ops

namespace aicoresim {

// The driver makes each definition once all static constructors have run.
bool Define(ops::OpDef (*make)());

}  // namespace aicoresim

#define OP_ADD(Class, ...)                                            \
    [[maybe_unused]] static const bool AICORESIM_UNIQUE(defined) = \
        ::aicoresim::Define([]() -> ::ops::OpDef { return Class(#Class); })
