// The host runtime's streams and events, whose handles are the simulator's.
#include "acl.h"

using namespace aicoresim;
using namespace aicoresim::acl;

namespace {

aclError AwaitStream(const char* call, aclrtStream stream) {
    if (IsCaptured(stream)) {
        return Refuse(ACL_ERROR_RT_STREAM_CAPTURED, "call aclmdlRICaptureEnd first",
                      "%s is given a stream that is being captured", call);
    }
    return ErrorOf(calls::SynchronizeStream(call, WordOf(stream)));
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) {
    const HostCall lock;
    return Give(__func__, stream, PointerOf(calls::CreateStream()));
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t) { return aclrtCreateStream(stream); }

aclError aclrtDestroyStream(aclrtStream stream) {
    const HostCall lock;
    return ErrorOf(calls::DestroyStream(WordOf(stream)));
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) {
    const HostCall lock;
    return AwaitStream(__func__, stream);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) {
    const HostCall lock;
    return AwaitStream(__func__, stream);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
    const HostCall lock;
    const aclError error = AwaitStream(__func__, stream);
    return error != ACL_SUCCESS ? error : Give(__func__, status, ACL_STREAM_STATUS_COMPLETE);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    const HostCall lock;
    return CaptureWait(stream, event) ? ACL_SUCCESS : ErrorOf(calls::StreamWaitEvent(WordOf(stream), WordOf(event)));
}

aclError aclrtCreateEvent(aclrtEvent* event) {
    const HostCall lock;
    return Give(__func__, event, PointerOf(calls::CreateEvent()));
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t) { return aclrtCreateEvent(event); }
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t) { return aclrtCreateEvent(event); }

aclError aclrtDestroyEvent(aclrtEvent event) {
    const HostCall lock;
    return ErrorOf(calls::DestroyEvent(WordOf(event)));
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    const HostCall lock;
    return CaptureRecord(event, stream) ? ACL_SUCCESS : ErrorOf(calls::RecordEvent(WordOf(event), WordOf(stream)));
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
    const HostCall lock;
    return IsCaptured(stream) ? ACL_SUCCESS : ErrorOf(calls::ResetEvent(WordOf(event), WordOf(stream)));
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
    const HostCall lock;
    return ErrorOf(calls::SynchronizeEvent(__func__, WordOf(event)));
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t) { return aclrtSynchronizeEvent(event); }

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
    const HostCall lock;
    const aclError error = ErrorOf(calls::SynchronizeEvent(__func__, WordOf(event)));
    return error != ACL_SUCCESS ? error : Give(__func__, status, ACL_EVENT_RECORDED_STATUS_COMPLETE);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
    const HostCall lock;
    const calls::Elapsed elapsed = calls::EventElapsedTime(WordOf(startEvent), WordOf(endEvent));
    return elapsed.status != ACL_SUCCESS ? ErrorOf(elapsed.status) : Give(__func__, ms, elapsed.milliseconds);
}
