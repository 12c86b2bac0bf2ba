// The element types that the host's tiling calls take. The numbers are the vendor's.
#pragma once

#include <cstdint>

namespace ge {

enum DataType : int32_t {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64, DT_DOUBLE,
    DT_BOOL, DT_BF16 = 27, DT_UNDEFINED, DT_INT4,
};

}  // namespace ge
