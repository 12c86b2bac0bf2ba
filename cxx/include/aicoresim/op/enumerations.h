// The numbers of element types and formats, which the host and the cores share. They are those of the vendor's.
#pragma once

// Each type has its name, number and bits.
#define AICORESIM_DATA_TYPES(F)                                                                                       \
    F(DT_FLOAT, 0, 32) F(DT_FLOAT16, 1, 16) F(DT_INT8, 2, 8) F(DT_INT32, 3, 32) F(DT_UINT8, 4, 8) F(DT_INT16, 6, 16)  \
    F(DT_UINT16, 7, 16) F(DT_UINT32, 8, 32) F(DT_INT64, 9, 64) F(DT_UINT64, 10, 64) F(DT_DOUBLE, 11, 64)              \
    F(DT_BOOL, 12, 8) F(DT_STRING, 13, 0) F(DT_DUAL_SUB_INT8, 14, 8) F(DT_DUAL_SUB_UINT8, 15, 8)                      \
    F(DT_COMPLEX64, 16, 64) F(DT_COMPLEX128, 17, 128) F(DT_QINT8, 18, 8) F(DT_QINT16, 19, 16) F(DT_QINT32, 20, 32)    \
    F(DT_QUINT8, 21, 8) F(DT_QUINT16, 22, 16) F(DT_RESOURCE, 23, 0) F(DT_STRING_REF, 24, 0) F(DT_DUAL, 25, 0)         \
    F(DT_VARIANT, 26, 0) F(DT_BF16, 27, 16) F(DT_UNDEFINED, 28, 0) F(DT_INT4, 29, 4) F(DT_UINT1, 30, 1)               \
    F(DT_INT2, 31, 2) F(DT_UINT2, 32, 2) F(DT_COMPLEX32, 33, 32) F(DT_HIFLOAT8, 34, 8) F(DT_FLOAT8_E5M2, 35, 8)       \
    F(DT_FLOAT8_E4M3FN, 36, 8) F(DT_FLOAT8_E8M0, 37, 8) F(DT_FLOAT6_E3M2, 38, 6) F(DT_FLOAT6_E2M3, 39, 6)             \
    F(DT_FLOAT4_E2M1, 40, 4) F(DT_FLOAT4_E1M2, 41, 4) F(DT_MAX, 42, 0)

#define AICORESIM_FORMATS(F)                                                                                          \
    F(FORMAT_NCHW, 0) F(FORMAT_NHWC, 1) F(FORMAT_ND, 2) F(FORMAT_NC1HWC0, 3) F(FORMAT_FRACTAL_Z, 4)                   \
    F(FORMAT_NC1C0HWPAD, 5) F(FORMAT_NHWC1C0, 6) F(FORMAT_FSR_NCHW, 7) F(FORMAT_FRACTAL_DECONV, 8)                    \
    F(FORMAT_C1HWNC0, 9) F(FORMAT_FRACTAL_DECONV_TRANSPOSE, 10) F(FORMAT_FRACTAL_DECONV_SP_STRIDE_TRANS, 11)          \
    F(FORMAT_NC1HWC0_C04, 12) F(FORMAT_FRACTAL_Z_C04, 13) F(FORMAT_CHWN, 14)                                          \
    F(FORMAT_FRACTAL_DECONV_SP_STRIDE8_TRANS, 15) F(FORMAT_HWCN, 16) F(FORMAT_NC1KHKWHWC0, 17)                        \
    F(FORMAT_BN_WEIGHT, 18) F(FORMAT_FILTER_HWCK, 19) F(FORMAT_HASHTABLE_LOOKUP_LOOKUPS, 20)                          \
    F(FORMAT_HASHTABLE_LOOKUP_KEYS, 21) F(FORMAT_HASHTABLE_LOOKUP_VALUE, 22) F(FORMAT_HASHTABLE_LOOKUP_OUTPUT, 23)    \
    F(FORMAT_HASHTABLE_LOOKUP_HITS, 24) F(FORMAT_C1HWNCoC0, 25) F(FORMAT_MD, 26) F(FORMAT_NDHWC, 27)                  \
    F(FORMAT_FRACTAL_ZZ, 28) F(FORMAT_FRACTAL_NZ, 29) F(FORMAT_NCDHW, 30) F(FORMAT_DHWCN, 31) F(FORMAT_NDC1HWC0, 32)  \
    F(FORMAT_FRACTAL_Z_3D, 33) F(FORMAT_CN, 34) F(FORMAT_NC, 35) F(FORMAT_DHWNC, 36)                                  \
    F(FORMAT_FRACTAL_Z_3D_TRANSPOSE, 37) F(FORMAT_FRACTAL_ZN_LSTM, 38) F(FORMAT_FRACTAL_Z_G, 39)                      \
    F(FORMAT_RESERVED, 40) F(FORMAT_ALL, 41) F(FORMAT_NULL, 42) F(FORMAT_ND_RNN_BIAS, 43)                             \
    F(FORMAT_FRACTAL_ZN_RNN, 44) F(FORMAT_NYUV, 45) F(FORMAT_NYUV_A, 46) F(FORMAT_NCL, 47)                    \
    F(FORMAT_FRACTAL_NZ_C0_16, 50) F(FORMAT_FRACTAL_NZ_C0_32, 51) F(FORMAT_FRACTAL_NZ_C0_2, 52)                       \
    F(FORMAT_FRACTAL_NZ_C0_4, 53) F(FORMAT_MAX, 0)
