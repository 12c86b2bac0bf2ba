// Calls the projects beside it through aclnn. The argument names a mistake to make.
#include <cstdio>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aclnn_negate_list.h"
#include "aclnn_scale_custom.h"
#include "aclnnop/aclnn_shift.h"

namespace {

aclrtStream stream;

struct Tensor {
    int64_t elements;
    void* data = nullptr;
    aclTensor* described;

    explicit Tensor(int64_t count, int64_t stride = 1) : elements(count) {
        aclrtMalloc(&data, Bytes(), ACL_MEM_MALLOC_HUGE_FIRST);
        described = aclCreateTensor(&elements, 1, ACL_FLOAT, &stride, 0, ACL_FORMAT_ND, &elements, 1, data);
    }
    size_t Bytes() const { return elements * sizeof(float); }

    void Fill(float value) const {
        const std::vector<float> values(elements, value);
        aclrtMemcpy(data, Bytes(), values.data(), Bytes(), ACL_MEMCPY_HOST_TO_DEVICE);
    }
    float Last() const {
        std::vector<float> values(elements);
        aclrtMemcpy(values.data(), Bytes(), data, Bytes(), ACL_MEMCPY_DEVICE_TO_HOST);
        return values.back();
    }
};

}  // namespace

int main(int argc, char** argv) {
    const std::string mistake = argc > 1 ? argv[1] : "";
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream);
    const Tensor x(mistake == "ragged" ? 100 : 256, mistake == "strided" ? 2 : 1);
    const Tensor scaled(256), shifted(256), negated(256), zeros(2);
    if (mistake != "unfilled") {
        x.Fill(4);
    }
    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;

    const int64_t offsets[] = {10, 20};
    const aclnnStatus status = aclnnScaleCustomGetWorkspaceSize(mistake == "null" ? nullptr : x.described, nullptr, 0.5,
                                                                aclCreateIntArray(offsets, 2), nullptr, scaled.described, &bytes, &executor);
    if (status != ACL_SUCCESS) {
        std::printf("status %d\n", status);
        return 0;
    }
    aclnnScaleCustom(nullptr, bytes, executor, stream);
    if (mistake == "twice") {
        aclnnScaleCustom(nullptr, bytes, executor, stream);  // runs again here
    }

    const int64_t by = 3;
    aclnnShiftGetWorkspaceSize(scaled.described, aclCreateIntArray(&by, 1), 20, shifted.described, &bytes, &executor);
    void* workspace = nullptr;
    aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclnnShift(workspace, mistake == "cramped" ? 32 : bytes, executor, stream);

    const aclTensorList* from = aclCreateTensorList(&shifted.described, 1);
    aclnnNegateListGetWorkspaceSize(from, aclCreateTensorList(&negated.described, 1), zeros.described, &bytes, &executor);
    aclnnNegateList(nullptr, bytes, executor, stream);
    if (mistake != "early") {
        aclrtSynchronizeStream(stream);
    }
    std::printf("%g %g\n", negated.Last(), zeros.Last());
    return 0;
}
