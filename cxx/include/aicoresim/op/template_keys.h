// The host's side of a kernel's template arguments: their declaration, and the tiling key that stands for a choice.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "aicoresim/op/log.h"

namespace aicoresim {

struct TemplateParameter {
    const char* name;
    // A type, a number whose key is its place among the values, or a number that is its own key.
    enum Kind { kType, kListed, kPlain } kind;
    int bits;
    std::vector<uint64_t> values;
};

using TemplateParameters = std::vector<TemplateParameter>;

// The driver keeps them, to turn a key back into arguments.
const TemplateParameters& DeclareTemplate(const char* type, TemplateParameters parameters);

inline std::vector<uint64_t> Listed(std::initializer_list<uint64_t> form) {
    std::vector<uint64_t> values;
    ForEachListed(form, [&](uint64_t value) { values.push_back(value); });
    return values;
}

inline uint64_t KeyOf(const TemplateParameters& parameters, const std::vector<uint64_t>& arguments) {
    uint64_t key = 0;
    int bits = 0;
    for (size_t i = 0; i < std::min(parameters.size(), arguments.size()); i++) {
        const TemplateParameter& parameter = parameters[i];
        uint64_t code = arguments[i];
        if (parameter.kind == TemplateParameter::kListed) {
            code = std::find(parameter.values.begin(), parameter.values.end(), code) - parameter.values.begin();
            if (code == parameter.values.size()) {
                OP_LOGE("", "the template argument %s is %lu, which is not declared", parameter.name, arguments[i]);
                return INVALID_TILING_KEY;
            }
        }
        if (bits + parameter.bits > 64) {
            OP_LOGE("", "the template arguments take more than 64 bits");
            return INVALID_TILING_KEY;
        }
        key |= code << bits;
        bits += parameter.bits;
    }
    return key;
}

}  // namespace aicoresim

#define AICORESIM_DECLARE(name, kind, bits, ...) ::aicoresim::TemplateParameter{name, ::aicoresim::TemplateParameter::kind, bits, __VA_ARGS__}
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) AICORESIM_DECLARE(#name, kType, 8, {})
#define ASCENDC_TPL_DTYPE_DECL(name, ...) AICORESIM_DECLARE(#name, kPlain, 8, {})
#define ASCENDC_TPL_FORMAT_DECL(name, ...) AICORESIM_DECLARE(#name, kPlain, 8, {})
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) AICORESIM_DECLARE(#name, kPlain, 8, {})
#define ASCENDC_TPL_BOOL_DECL(name, ...) AICORESIM_DECLARE(#name, kPlain, 1, {})
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) AICORESIM_DECLARE(#name, kListed, bits, ::aicoresim::Listed({__VA_ARGS__}))

#define ASCENDC_TPL_ARGS_DECL(Type, ...) \
    static const ::aicoresim::TemplateParameters& g_tilingDeclareParams = ::aicoresim::DeclareTemplate(#Type, {__VA_ARGS__});
#define ASCENDC_TPL_SEL(...) static_assert(true);

#define GET_TPL_TILING_KEY(...) ::aicoresim::KeyOf(g_tilingDeclareParams, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
