#pragma once

#include "kernel_operator.h"

template <class T> AscendC::GlobalTensor<T> GlobalAt(void* pointer) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(static_cast<T*>(pointer));
    return tensor;
}
