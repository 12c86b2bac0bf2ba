// The logs and checks of an operator's host code. Errors and warnings become the reason of a refusal.
#pragma once

#include <cstdio>
#include <sstream>
#include <string>

namespace aicoresim {

// Log is in the driver. The format is the user's, so its arguments are not checked against it.
void Log(const char* file, int line, const char* format, ...);

template <class... Ts> void LogInvalid(const char* file, int line, const char* what, const Ts&... parts) {
    std::ostringstream text;
    ((text << "; " << parts), ...);
    Log(file, line, "invalid %s%s", what, text.str().c_str());
}

template <class... Ts> void Unlogged(const Ts&... /*unused*/) {}

}  // namespace aicoresim

// The first argument of each names the operator.
#define OP_LOGE(op, ...) ::aicoresim::Log(__FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGW(op, ...) OP_LOGE(op, __VA_ARGS__)
#define OP_LOGI(op, ...) static_cast<void>(sizeof(::aicoresim::Unlogged(__VA_ARGS__), 0))
#define OP_LOGD(op, ...) OP_LOGI(op, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(op, ...) OP_LOGE(op, __VA_ARGS__)
#define D_OP_LOGE(...) OP_LOGE(__VA_ARGS__)
#define D_OP_LOGW(...) OP_LOGW(__VA_ARGS__)
#define D_OP_LOGI(...) OP_LOGI(__VA_ARGS__)
#define D_OP_LOGD(...) OP_LOGD(__VA_ARGS__)
#define REPORT_INNER_ERR_MSG(code, ...) OP_LOGE(code, __VA_ARGS__)

#define AICORESIM_INVALID(what, op, ...) ::aicoresim::LogInvalid(__FILE__, __LINE__, what, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) AICORESIM_INVALID("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) AICORESIM_INVALID("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) AICORESIM_INVALID("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) AICORESIM_INVALID("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) AICORESIM_INVALID("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) AICORESIM_INVALID("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) AICORESIM_INVALID("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) AICORESIM_INVALID("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) AICORESIM_INVALID("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) AICORESIM_INVALID("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) AICORESIM_INVALID("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) AICORESIM_INVALID("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) AICORESIM_INVALID("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) AICORESIM_INVALID("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) AICORESIM_INVALID("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) AICORESIM_INVALID("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) AICORESIM_INVALID("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) AICORESIM_INVALID("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) AICORESIM_INVALID("number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM_WITH_REASON(...) AICORESIM_INVALID("number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) AICORESIM_INVALID("number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(...) AICORESIM_INVALID("configuration", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) AICORESIM_INVALID("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) AICORESIM_INVALID("length of a list", __VA_ARGS__)

#ifndef unlikely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

#define OP_CHECK_IF(condition, log, ...) \
    do {                                 \
        if (condition) {                 \
            log;                         \
            __VA_ARGS__;                 \
        }                                \
    } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ::ge::GRAPH_FAILED)
