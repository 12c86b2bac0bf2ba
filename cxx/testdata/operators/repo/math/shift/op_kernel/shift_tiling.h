#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

struct ShiftTiling {
    int64_t elements;
    int32_t by;
};

ASCENDC_TPL_ARGS_DECL(Shift, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_INT32, C_DT_FLOAT),
                      ASCENDC_TPL_UINT_DECL(times, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_LIST, 10, 20, 30));

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
                                     ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT32, C_DT_FLOAT),
                                     ASCENDC_TPL_UINT_SEL(times, ASCENDC_TPL_UI_LIST, 10, 20)), );
