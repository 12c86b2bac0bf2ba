// The two phases of an operator project's aclnn function. The generated aclnn_<name>.h only gives them their names.
#pragma once

#include "aclnn/acl_meta.h"
#include "aicoresim/calls.h"
#include "aicoresim/op/json.h"

namespace aicoresim::aclnn {

using namespace json;

// An argument is as cxx/internal/opdef reads it: tensors, scalars, or the text of numbers. A null pointer has none.

inline std::string Digits(int64_t value) { return Integer(value); }
inline std::string Digits(bool value) { return Integer<int>(value); }
inline std::string Digits(double value) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%.17g", value);
    return digits;
}

inline Json Item(const aclTensor* t) {
    if (t == nullptr) {
        return "null";
    }
    const int64_t offsetBytes = t->offsetElements * static_cast<int64_t>(aclDataTypeSize(t->type));
    return Object({{"Type", Integer<int>(t->type)}, {"Format", Integer<int>(t->format)}, {"Shape", List(t->dims, Integer<int64_t>)},
                   {"Strides", List(t->strides, Integer<int64_t>)}, {"Address", Integer(reinterpret_cast<int64_t>(t->data) + offsetBytes)}});
}

inline Json Item(const aclScalar* s) {
    return s == nullptr ? "null" : Object({{"Type", Integer<int>(s->type)}, {"Data", List(s->bytes, Integer<int>)}});
}

template <class T> Json Items(const char* kind, const std::vector<const T*>* items) {
    return items == nullptr ? "{}" : Object({{kind, List(*items, [](const T* item) { return Item(item); })}});
}

inline Json Argument(const aclTensorList* list) { return Items<aclTensor>("Tensors", list); }
inline Json Argument(const aclScalarList* list) { return Items<aclScalar>("Scalars", list); }
inline Json Argument(const aclTensor* tensor) { return Object({{"Tensors", List({Item(tensor)})}}); }
inline Json Argument(const aclScalar* scalar) { return Object({{"Scalars", List({Item(scalar)})}}); }
inline Json Argument(const char* text) { return text == nullptr ? "{}" : Object({{"Text", Text(text)}}); }
inline Json Argument(int64_t value) { return Argument(Digits(value).c_str()); }
inline Json Argument(double value) { return Argument(Digits(value).c_str()); }
inline Json Argument(bool value) { return Argument(Digits(value).c_str()); }

template <class T> Json Argument(const std::vector<T>* array, std::string (*digits)(T)) {
    return array == nullptr ? "{}" : Argument(Joined(*array, digits).c_str());
}
inline Json Argument(const aclIntArray* array) { return Argument<int64_t>(array, Digits); }
inline Json Argument(const aclBoolArray* array) { return Argument<bool>(array, Digits); }
inline Json Argument(const aclFloatArray* array) {
    return Argument<float>(array, [](float value) { return Digits(double{value}); });
}

template <const char* type, class... Ts> struct Function {
    static aclnnStatus GetWorkspaceSize(Ts... arguments, uint64_t* workspaceBytes, aclOpExecutor** executor) {
        const Json request = Object({{"Type", Text(type)}, {"Arguments", List(std::vector<Json>{Argument(arguments)...})}});
        const auto planned = calls::PlanOperator({request.data(), static_cast<int64_t>(request.size())});
        *workspaceBytes = static_cast<uint64_t>(planned.workspaceBytes);
        *executor = reinterpret_cast<aclOpExecutor*>(planned.executor);  // NOLINT(performance-no-int-to-ptr): a handle
        return static_cast<aclnnStatus>(planned.status);
    }
};

inline aclnnStatus Run(void* workspace, uint64_t workspaceBytes, aclOpExecutor* executor, aclrtStream stream) {
    return static_cast<aclnnStatus>(calls::RunOperator(reinterpret_cast<int64_t>(executor), reinterpret_cast<int64_t>(workspace),
                                                       static_cast<int64_t>(workspaceBytes), reinterpret_cast<int64_t>(stream)));
}

}  // namespace aicoresim::aclnn
