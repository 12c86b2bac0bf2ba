#pragma once

#include "../inc/global.h"

template <class T, class Formula> void Each(void* y, void* x, int64_t elements, Formula formula) {
    for (int64_t i = 0; i < elements; i++) {
        GlobalAt<T>(y).SetValue(i, formula(GlobalAt<T>(x).GetValue(i)));
    }
}
