// The template arguments that an operator's kernel may take. Its tiling key says which instance to build.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "aicoresim/op/enumerations.h"

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8

// Among types, these stand for those of a tensor.
#define ASCENDC_TPL_INPUT_BIAS 100000000
#define ASCENDC_TPL_INPUT(index) (ASCENDC_TPL_INPUT_BIAS + (index))
#define ASCENDC_TPL_OUTPUT(index) (9 * ASCENDC_TPL_INPUT_BIAS + (index))

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

constexpr uint64_t INVALID_TILING_KEY = ~uint64_t{0};

#define AICORESIM_ENUMERATOR(name, number, ...) C_##name = (number),
enum C_DataType : uint8_t { AICORESIM_DATA_TYPES(AICORESIM_ENUMERATOR) };
enum C_Format : uint8_t { AICORESIM_FORMATS(AICORESIM_ENUMERATOR) };
#undef AICORESIM_ENUMERATOR

namespace aicoresim {

// A form is ASCENDC_TPL_UI_LIST and values; or one of the other two, a number of ranges, their ends, and more values.
template <class Visit> constexpr void ForEachListed(std::initializer_list<uint64_t> form, Visit visit) {
    const uint64_t* item = form.begin();
    const uint64_t ranges = *item++ == ASCENDC_TPL_UI_LIST ? 0 : *item++;
    for (uint64_t range = 0; range < ranges; range++, item += 2) {
        for (uint64_t value = item[0]; value <= item[1]; value++) {
            visit(value);
        }
    }
    for (; item != form.end(); item++) {
        visit(*item);
    }
}

}  // namespace aicoresim

#if defined(AICORESIM_OPERATOR_HOST)
#include "aicoresim/op/template_keys.h"
#elif defined(AICORESIM_TEMPLATE_ARGUMENTS)
#include "aicoresim/op/template_choices.h"
#else
// A program names the arguments where it launches.
#define ASCENDC_TPL_ARGS_DECL(...) static_assert(true);
#define ASCENDC_TPL_SEL(...) static_assert(true);
#endif
