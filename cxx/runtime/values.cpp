// GetValue and SetValue. A loop of GetValue would wait for the simulator every time, so an answer brings the bytes of UB
// that follow too. They hold until the block's next call of another kind, and the reads that they serve are still sent,
// for their time and their checks. GM is always asked, since other cores write it.
#include "mailbox.h"

namespace aicoresim {
namespace {

constexpr int kWindows = 8;
constexpr Word kWindowBytes = 1024;

// A Window has bytes of a buffer, from firstByte of it on. Those from fromByte to toByte still hold.
struct Window {
    Word buffer;
    Word bufferAddr;
    Word firstByte, fromByte, toByte;
    unsigned char bytes[kWindowBytes];
};

Window windows[kWindows];
int opened;
const Core* owner;
uint64_t progressSeen;

void KeepWindowsIf(bool unchanged) {
    if (!unchanged || owner != &ThisCore()) {
        opened = 0;
        owner = &ThisCore();
    }
}

// Other blocks may have run, and taken the windows over.
void AfterOwnCall() {
    KeepWindowsIf(true);
    progressSeen = post.progress;
}

int OpenWindows() { return opened < kWindows ? opened : kWindows; }

void Open(const View& at, const calls::Ahead& ahead) {
    if (ahead.bytes.size > 0) {
        Window& window = windows[opened++ % kWindows];
        window.buffer = at.base;
        window.bufferAddr = ahead.bufferAddr;
        window.firstByte = window.fromByte = at.offsetBytes;
        window.toByte = at.offsetBytes + ahead.bytes.size;
        CopyUnwatched(window.bytes, ahead.bytes.data, ahead.bytes.size);
    }
}

bool IsLocal(const View& view) { return (view.format & (kInGM | kInUB)) == 0; }

const Window* WindowOf(Word buffer) {
    for (int i = 0; i < OpenWindows(); i++) {
        if (windows[i].buffer == buffer) {
            return &windows[i];
        }
    }
    return nullptr;
}

// CloseUpTo shortens the windows that hold a stored element. Buffers may overlap, so it goes by the address.
void CloseUpTo(const View& element, Word bytes) {
    if (opened > 0 && WindowOf(element.base) == nullptr) {
        const calls::Ahead ahead = calls::LookAhead(element, kWindowBytes);
        AfterOwnCall();
        Open(element, ahead);
    }
    const Window* own = WindowOf(element.base);
    if (own == nullptr) {
        opened = 0;
        return;
    }
    const Word addr = own->bufferAddr + element.offsetBytes;
    for (int i = 0; i < OpenWindows(); i++) {
        Window& window = windows[i];
        if (addr + bytes > window.bufferAddr + window.fromByte && addr < window.bufferAddr + window.toByte) {
            window.fromByte = addr + bytes - window.bufferAddr;
        }
    }
}

}  // namespace

Word GetValue(const View& element, Word bytes) {
    SettleStore();
    KeepWindowsIf(progressSeen == post.progress);
    for (int i = 0; IsLocal(element) && i < OpenWindows(); i++) {
        const Window& window = windows[i];
        const Word at = element.offsetBytes;
        if (window.buffer == element.base && at >= window.fromByte && at + bytes <= window.toByte) {
            Word bits = 0;
            CopyUnwatched(&bits, window.bytes + (at - window.firstByte), bytes);
            calls::NoteValue(element);
            AfterOwnCall();
            return bits;
        }
    }
    const calls::Value value = calls::GetValue(element, IsLocal(element) ? kWindowBytes : 0);
    AfterOwnCall();
    Open(element, value.ahead);
    return value.bits;
}

void SetValue(const View& element, const Scalar& value, Word bytes) {
    SettleStore();
    KeepWindowsIf(progressSeen == post.progress && (element.format & kInUB) == 0);
    if (IsLocal(element)) {
        CloseUpTo(element, bytes);
    }
    calls::SetValue(element, value);
    AfterOwnCall();
}

}  // namespace aicoresim
