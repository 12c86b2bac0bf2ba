// What the programs of vector calls share: tensors in UB that the scalar unit fills and prints.
#pragma once

#include "device.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr int kSlotBytes = 16 << 10;

template <class T> __aicore__ LocalTensor<T> Slot(int slot) {
    return LocalTensor<T>(TPosition::VECCALC, slot * kSlotBytes, kSlotBytes / sizeof(T));
}

// Filled has element i set to at(i).
template <class T, class At> __aicore__ LocalTensor<T> Filled(int slot, int count, At at) {
    LocalTensor<T> tensor = Slot<T>(slot);
    for (int i = 0; i < count; i++) {
        tensor.SetValue(i, static_cast<T>(at(i)));
    }
    return tensor;
}

template <class T, class... Places> __aicore__ void Show(const LocalTensor<T>& tensor, Places... places) {
    (AscendC::printf(" %g", static_cast<float>(tensor.GetValue(places))), ...);
}

template <void (*body)(GM_ADDR)> __global__ __vector__ void Run(GM_ADDR gm) {
    InitSocState();
    body(gm);
    AscendC::printf("\n");
}

// Launch gives the body 1024 floats in GM, which count from 0.
template <void (*body)(GM_ADDR)> void Launch() {
    std::vector<float> counting;
    for (int i = 0; i < 1024; i++) {
        counting.push_back(static_cast<float>(i));
    }
    Run<body><<<1, nullptr, nullptr>>>(Upload(counting));
    aclrtSynchronizeDevice();
}
