// The host runtime's errors, device and contexts.
#include "acl.h"

#include <stdarg.h>
#include <stdio.h>

#include "aicoresim/half.h"

namespace aicoresim::acl {

aclError Refuse(aclError error, const char* remedy, const char* format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return ErrorOf(calls::RefuseCall(error, message, remedy));
}

aclError RefuseNull(const char* call, const char* parameter) {
    return Refuse(ACL_ERROR_INVALID_PARAM, "", "%s is given a null pointer for %s", call, parameter);
}

namespace {

constexpr int32_t kNoDevice = -1;
int32_t currentDevice = kNoDevice;

// A context is only a handle, since all share the device and its streams. 1 is the default one.
Word lastContext = 1;
thread_local Word currentContext = 1;

aclError UseDevice(const char* call, int32_t id) {
    if (id < 0) {
        return Refuse(ACL_ERROR_RT_INVALID_DEVICEID, "the first device is 0", "%s is given device %d", call, id);
    }
    if (currentDevice != kNoDevice && currentDevice != id) {
        return Refuse(ACL_ERROR_RT_INVALID_DEVICEID, "use one device, or call aclrtResetDevice first",
                      "%s asks for device %d beside device %d, and only one is simulated", call, id, currentDevice);
    }
    currentDevice = id;
    return ACL_SUCCESS;
}

template <size_t size> const char* CopyText(char (&to)[size], Bytes text) {
    snprintf(to, size, "%.*s", static_cast<int>(text.size), static_cast<const char*>(text.data));
    return to;
}

}  // namespace
}  // namespace aicoresim::acl

using namespace aicoresim;
using namespace aicoresim::acl;

aclError aclInit(const char*) { return ACL_SUCCESS; }
aclError aclFinalize() { return ACL_SUCCESS; }

const char* aclGetRecentErrMsg() {
    thread_local char message[1024];
    const HostCall lock;
    const Bytes text = calls::TakeErrorMessage();
    return text.size == 0 ? nullptr : CopyText(message, text);
}

aclError aclrtGetLastError(aclrtLastErrLevel) {
    const HostCall lock;
    return ErrorOf(calls::LastError(true));
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel) {
    const HostCall lock;
    return ErrorOf(calls::LastError(false));
}

float aclFloat16ToFloat(aclFloat16 value) { return half::FromBits(value); }
aclFloat16 aclFloatToFloat16(float value) { return half(value).bits; }

size_t aclDataTypeSize(aclDataType dataType) {
    switch (dataType) {
        case ACL_INT8:
        case ACL_UINT8:
        case ACL_BOOL:
            return 1;
        case ACL_FLOAT16:
        case ACL_BF16:
        case ACL_INT16:
        case ACL_UINT16:
            return 2;
        case ACL_FLOAT:
        case ACL_INT32:
        case ACL_UINT32:
        case ACL_COMPLEX32:
            return 4;
        case ACL_DOUBLE:
        case ACL_INT64:
        case ACL_UINT64:
        case ACL_COMPLEX64:
            return 8;
        case ACL_COMPLEX128:
            return 16;
        default:
            return 0;
    }
}

const char* aclrtGetSocName() {
    static char name[256];
    const HostCall lock;
    return name[0] != '\0' ? name : CopyText(name, calls::SocName());
}

aclError aclrtSetDevice(int32_t deviceId) {
    const HostCall lock;
    return UseDevice(__func__, deviceId);
}

aclError aclrtResetDevice(int32_t) {
    const HostCall lock;
    calls::SynchronizeDevice();
    currentDevice = kNoDevice;
    return ACL_SUCCESS;
}

aclError aclrtResetDeviceForce(int32_t deviceId) { return aclrtResetDevice(deviceId); }

aclError aclrtGetDevice(int32_t* deviceId) {
    const HostCall lock;
    return currentDevice == kNoDevice ? ACL_ERROR_RT_CONTEXT_NULL : Give(__func__, deviceId, currentDevice);
}

aclError aclrtGetDeviceCount(uint32_t* count) {
    const HostCall lock;
    return Give(__func__, count, 1);
}

aclError aclrtGetDeviceInfo(uint32_t, aclrtDevAttr attr, int64_t* value) {
    const HostCall lock;
    const calls::DeviceFigures figures = calls::DescribeDevice();
    switch (attr) {
        case ACL_DEV_ATTR_AICORE_CORE_NUM:
        case ACL_DEV_ATTR_CUBE_CORE_NUM:
            return Give(__func__, value, figures.cubeCores);
        case ACL_DEV_ATTR_VECTOR_CORE_NUM:
            return Give(__func__, value, figures.vectorCores);
        case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
            return Give(__func__, value, figures.totalBytes);
        case ACL_DEV_ATTR_L2_CACHE_SIZE:
            return Give(__func__, value, figures.l2Bytes);
    }
    return Refuse(ACL_ERROR_INVALID_PARAM, "", "%s has no attribute %d", __func__, static_cast<int>(attr));
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* free, size_t* total) {
    const HostCall lock;
    const calls::DeviceFigures figures = calls::DescribeDevice();
    const aclError error = Give(__func__, free, figures.freeBytes);
    return error != ACL_SUCCESS ? error : Give(__func__, total, figures.totalBytes);
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
    const HostCall lock;
    return Give(__func__, runMode, ACL_HOST);
}

aclError aclrtSynchronizeDevice() {
    const HostCall lock;
    return static_cast<aclError>(calls::SynchronizeDevice());
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t) { return aclrtSynchronizeDevice(); }

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
    const HostCall lock;
    if (const aclError error = UseDevice(__func__, deviceId); error != ACL_SUCCESS) {
        return error;
    }
    currentContext = ++lastContext;
    return Give(__func__, context, PointerOf(currentContext));
}

aclError aclrtDestroyContext(aclrtContext context) {
    const HostCall lock;
    if (context == nullptr) {
        return RefuseNull(__func__, "its context");
    }
    if (currentContext == WordOf(context)) {
        currentContext = 1;
    }
    return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext context) {
    const HostCall lock;
    if (context == nullptr) {
        return RefuseNull(__func__, "its context");
    }
    currentContext = WordOf(context);
    return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
    const HostCall lock;
    return Give(__func__, context, PointerOf(currentContext));
}
