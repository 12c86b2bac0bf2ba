// The fields of the tilings that tilings.inc lacks, in the order of their bytes. Kernels have them as plain structs, and
// hosts also as classes with accessors.
#pragma once

#define AICORESIM_CUBE_TILING_FIELDS(F)                                                                               \
    F(usedCoreNum) F(M) F(N) F(Ka) F(Kb) F(singleCoreM) F(singleCoreN) F(singleCoreK) F(baseM) F(baseN) F(baseK)      \
    F(depthA1) F(depthB1) F(stepM) F(stepN) F(isBias) F(transLength) F(iterateOrder)                                  \
    F(shareMode) F(shareL1Size) F(shareL0CSize) F(shareUbSize) F(batchM) F(batchN) F(singleBatchM) F(singleBatchN)    \
    F(stepKa) F(stepKb) F(depthAL1CacheUB) F(depthBL1CacheUB) F(dbL0A) F(dbL0B) F(dbL0C)                              \
    F(ALayoutInfoB) F(ALayoutInfoS) F(ALayoutInfoN) F(ALayoutInfoG) F(ALayoutInfoD)                                   \
    F(BLayoutInfoB) F(BLayoutInfoS) F(BLayoutInfoN) F(BLayoutInfoG) F(BLayoutInfoD)                                   \
    F(CLayoutInfoB) F(CLayoutInfoS1) F(CLayoutInfoN) F(CLayoutInfoG) F(CLayoutInfoS2) F(BatchNum) F(mxTypePara)

#define AICORESIM_TOPK_TILING_FIELDS(F)                                                                               \
    F(tmpLocalSize) F(allDataSize) F(innerDataSize) F(kAlignFourBytes) F(kAlignTwoBytes) F(maskOffset)                \
    F(maskVreducev2FourBytes)

#define AICORESIM_TRANSPOSE_TILING_FIELDS(F)                                                                          \
    F(param0) F(param1) F(param2) F(param3) F(param4) F(param5) F(param6) F(param7) F(param8) F(param9) F(param10)    \
    F(param11) F(param12) F(param13) F(param14) F(param15) F(param16) F(param17)
