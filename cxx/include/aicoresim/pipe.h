// TPipe hands out a core's memory and event ids.
#pragma once

#include "aicoresim/queue.h"

namespace AscendC {

class TPipe {
    using Word = aicoresim::Word;

public:
    TPipe() { Init(); }
    TPipe(const TPipe&) = delete;
    TPipe& operator=(const TPipe&) = delete;
    ~TPipe() {
        if (IsAlive()) {
            aicoresim::calls::DestructPipe();
            aicoresim::ThisCore().pipe = nullptr;
        }
    }

    // Init makes a pipe that has been destroyed new again.
    void Init() {
        if (!IsAlive()) {
            aicoresim::calls::NewPipe();
            aicoresim::ThisCore().pipe = this;
        }
    }
    void Reset() const { aicoresim::calls::ResetPipe(); }
    void Destroy() const {
        aicoresim::calls::DestroyPipe();
        aicoresim::ThisCore().pipe = nullptr;
    }

    template <TPosition src, TPosition dst, int32_t depth, auto config>
    bool InitBuffer(TQueBind<src, dst, depth, config>& queue, Word count, Word bytes) const {
        using Bind = TQueBind<src, dst, depth, config>;
        // Depth 0 is the in-place form, which has no line to bound.
        queue.Init(aicoresim::PositionOf(Bind::kSrc), aicoresim::PositionOf(Bind::kDst), depth == 0 ? count : depth,
                   count, InWholeBlocks(bytes));
        return true;
    }
    template <TPosition position> bool InitBuffer(TBuf<position>& buffer, Word bytes) const {
        buffer.buffer_ = aicoresim::NewPipeBuffers(1);
        buffer.bytes_ = InWholeBlocks(bytes);
        aicoresim::calls::InitBuffer(buffer.buffer_, aicoresim::W(aicoresim::PositionOf(position)), bytes);
        return true;
    }

    TEventID FetchEventID(HardEvent event) const {
        return static_cast<TEventID>(aicoresim::calls::FetchEventID(aicoresim::W(event)));
    }
    template <HardEvent event> TEventID FetchEventID() const { return FetchEventID(event); }
    template <HardEvent event> TEventID AllocEventID() const {
        return static_cast<TEventID>(aicoresim::calls::AllocEventID(aicoresim::W(event)));
    }
    template <HardEvent event> void ReleaseEventID(Word id) const {
        aicoresim::calls::ReleaseEventID(aicoresim::W(event), id);
    }

private:
    bool IsAlive() const { return aicoresim::ThisCore().pipe == this; }
    static Word InWholeBlocks(Word bytes) { return bytes > 0 ? (bytes + 31) / 32 * 32 : bytes; }
};

template <class T, TPosition position> bool PopStackBuffer(LocalTensor<T>& tensor) {
    static_assert(position == TPosition::VECCALC, "aicoresim has PopStackBuffer for LCM only");
    const aicoresim::Word buffer = aicoresim::NumberForThisLine();
    tensor = {buffer, position, aicoresim::calls::PopStackBuffer(buffer)};
    return true;
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return aicoresim::ThisCore().pipe; }

namespace AscendC {
using ::GetTPipePtr;
}
