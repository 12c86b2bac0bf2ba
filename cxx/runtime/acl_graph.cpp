// Graphs. While a stream is being captured, its tasks are kept and not run.
//
// The order of capture agrees with every wait for an event, so running the tasks in that order needs no events.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "acl.h"

namespace aicoresim::acl {
namespace {

struct Node {
    const char* kind;
    aclrtStream stream;
    // task is null for a record or a wait.
    Task* task;
    Node* next = nullptr;
};

struct Graph {
    // origin is the stream that began the capture.
    aclrtStream origin;
    Graph* next;
    bool capturing = true;
    Node* first = nullptr;
    Node** last = &first;
};

// A Member is a stream or an event that takes part in a capture.
struct Member {
    void* handle;
    Graph* graph;
    Member* next;
};

Graph* graphs = nullptr;
Member* members = nullptr;

Graph* CaptureOf(void* handle) {
    for (const Member* m = members; m != nullptr; m = m->next) {
        if (m->handle == handle) {
            return m->graph;
        }
    }
    return nullptr;
}

void Join(void* handle, Graph* graph) {
    if (CaptureOf(handle) != graph) {
        members = new Member{handle, graph, members};
    }
}

void EndCapture(Graph* graph) {
    graph->capturing = false;
    for (Member** link = &members; *link != nullptr;) {
        if (Member* m = *link; m->graph == graph) {
            *link = m->next;
            delete m;
        } else {
            link = &m->next;
        }
    }
}

// Find returns the link to a graph whose capture has ended. Without one it refuses the call.
Graph** Find(const char* call, aclmdlRI handle) {
    for (Graph** link = &graphs; *link != nullptr; link = &(*link)->next) {
        if (*link == handle && !(*link)->capturing) {
            return link;
        }
    }
    Refuse(ACL_ERROR_INVALID_PARAM, "take it from aclmdlRICaptureEnd, and destroy it after its last use",
           "%s is given a graph that was never captured to its end, or has been destroyed", call);
    return nullptr;
}

}  // namespace

bool IsCaptured(aclrtStream stream) { return CaptureOf(stream) != nullptr; }

void Capture(aclrtStream stream, const char* kind, Task* task) {
    Graph* graph = CaptureOf(stream);
    *graph->last = new Node{kind, stream, task};
    graph->last = &(*graph->last)->next;
}

bool CaptureRecord(aclrtEvent event, aclrtStream stream) {
    Graph* graph = CaptureOf(stream);
    if (graph == nullptr || event == nullptr) {
        return false;
    }
    Join(event, graph);
    Capture(stream, "aclrtRecordEvent", nullptr);
    return true;
}

bool CaptureWait(aclrtStream stream, aclrtEvent event) {
    Graph* graph = event == nullptr ? nullptr : CaptureOf(event);
    if (graph == nullptr) {
        return false;
    }
    Join(stream, graph);
    Capture(stream, "aclrtStreamWaitEvent", nullptr);
    return true;
}

}  // namespace aicoresim::acl

using namespace aicoresim;
using namespace aicoresim::acl;

void aicoresim::Submit(void* stream, Task* task) {
    if (const HostCall lock; IsCaptured(stream)) {
        Capture(stream, "launch", task);
        return;
    }
    task->Run();
    delete task;
}

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode) {
    const HostCall lock;
    if (stream == nullptr) {
        return Refuse(ACL_ERROR_INVALID_PARAM, "make one with aclrtCreateStream",
                      "%s is given the default stream", __func__);
    }
    if (IsCaptured(stream)) {
        return Refuse(ACL_ERROR_RT_STREAM_CAPTURED, "call aclmdlRICaptureEnd first",
                      "%s is given a stream that is being captured", __func__);
    }
    graphs = new Graph{stream, graphs};
    Join(stream, graphs);
    return ACL_SUCCESS;
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI) {
    const HostCall lock;
    Graph* graph = CaptureOf(stream);
    if (modelRI != nullptr) {
        *modelRI = graph;
    }
    return Give(__func__, status, graph == nullptr ? ACL_MODEL_RI_CAPTURE_STATUS_NONE : ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE);
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
    const HostCall lock;
    Graph* graph = CaptureOf(stream);
    if (graph == nullptr || graph->origin != stream) {
        return Refuse(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "pass the stream that aclmdlRICaptureBegin got",
                      "%s is given a stream on which no capture began", __func__);
    }
    EndCapture(graph);
    return Give(__func__, modelRI, graph);
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
    const HostCall lock;
    Graph** link = Find(__func__, modelRI);
    if (link == nullptr) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (IsCaptured(stream)) {
        return Refuse(ACL_ERROR_RT_STREAM_CAPTURED, "call aclmdlRICaptureEnd first",
                      "%s is given a stream that is being captured", __func__);
    }
    if (const aclError error = ErrorOf(calls::BeginReplay(WordOf(stream))); error != ACL_SUCCESS) {
        return error;
    }
    for (const Node* node = (*link)->first; node != nullptr; node = node->next) {
        if (node->task != nullptr) {
            node->task->Run();
        }
    }
    calls::EndReplay();
    return ACL_SUCCESS;
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t) {
    const HostCall lock;
    Graph** link = Find(__func__, modelRI);
    if (link == nullptr) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (path == nullptr) {
        return RefuseNull(__func__, "its path");
    }
    FILE* file = fopen(path, "w");
    if (file == nullptr) {
        return Refuse(ACL_ERROR_INVALID_FILE, "", "%s cannot open %s: %s", __func__, path, strerror(errno));
    }
    fputs("[", file);
    for (const Node* node = (*link)->first; node != nullptr; node = node->next) {
        fprintf(file, "\n  {\"task\": \"%s\", \"stream\": %lld}%s", node->kind,
                static_cast<long long>(WordOf(node->stream)), node->next == nullptr ? "\n" : ",");
    }
    fputs("]\n", file);
    if (fclose(file) != 0) {
        return Refuse(ACL_ERROR_WRITE_FILE, "", "%s cannot write %s: %s", __func__, path, strerror(errno));
    }
    return ACL_SUCCESS;
}

aclError aclmdlRIDestroy(aclmdlRI modelRI) {
    const HostCall lock;
    Graph** link = Find(__func__, modelRI);
    if (link == nullptr) {
        return ACL_ERROR_INVALID_PARAM;
    }
    Graph* graph = *link;
    *link = graph->next;
    while (Node* node = graph->first) {
        graph->first = node->next;
        delete node->task;
        delete node;
    }
    delete graph;
    return ACL_SUCCESS;
}
