// TPipe hands out a core's memory and event ids.
#pragma once

#include "aicoresim/copy.h"
#include "aicoresim/pool.h"

namespace AscendC {

class TPipe {
    using Word = aicoresim::Word;

public:
    TPipe() { Init(); }
    TPipe(const TPipe&) = delete;
    // It takes two pipes to get here, and the second has had its finding.
    TPipe& operator=(const TPipe& /*other*/) = default;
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
    void DestroyWithoutPipeAll() const {
        aicoresim::calls::DestroyPipeWithoutBarrier();
        aicoresim::ThisCore().pipe = nullptr;
    }

    template <TPosition src, TPosition dst, int32_t depth, auto config>
    bool InitBuffer(TQueBind<src, dst, depth, config>& queue, Word count, Word bytes) const {
        queue.InitIn({0, aicoresim::NewPipeBuffers(count)}, count, bytes);
        return true;
    }
    // Each tuple is the address and the length of one buffer.
    template <class Queue, class Addr, class Bytes, class... Places>
    bool InitBuffer(Queue& queue, const Std::tuple<Addr, Bytes>& first, const Places&... others) const {
        queue.InitAt(first, others...);
        return true;
    }
    template <TPosition position> bool InitBuffer(TBuf<position>& buffer, Word bytes) const {
        buffer.InitIn({0, aicoresim::NewPipeBuffers(1)}, bytes);
        return true;
    }

    template <class Pool> bool InitBufPool(Pool& pool, Word bytes) const {
        pool.tBufPoolImpl.Init(0, 0, bytes);
        return true;
    }
    template <class Pool, class Shared> bool InitBufPool(Pool& pool, Word bytes, Shared& shared) const {
        pool.tBufPoolImpl.Init(0, shared.tBufPoolImpl.Number(), bytes);
        return true;
    }

    template <class T> void InitSpmBuffer(const GlobalTensor<T>& workspace, Word bytes) const {
        aicoresim::calls::InitSpmBuffer(workspace.view, bytes);
    }
    template <class T> void WriteSpmBuffer(const LocalTensor<T>& src, const DataCopyParams& p, Word offset = 0) const {
        aicoresim::calls::WriteSpmBuffer(src.view, {p.blockCount, p.blockLen, p.srcStride, p.dstStride}, offset);
    }
    template <class T> void ReadSpmBuffer(const LocalTensor<T>& dst, const DataCopyParams& p, Word offset = 0) const {
        aicoresim::calls::ReadSpmBuffer(dst.view, {p.blockCount, p.blockLen, p.srcStride, p.dstStride}, offset);
    }
    template <class T> void WriteSpmBuffer(const LocalTensor<T>& src, Word count, Word offset = 0) const {
        WriteSpmBuffer(src, OneBurst(src, count), offset);
    }
    template <class T> void ReadSpmBuffer(const LocalTensor<T>& dst, Word count, Word offset = 0) const {
        ReadSpmBuffer(dst, OneBurst(dst, count), offset);
    }

    template <TPosition position, class T> LocalTensor<T> GetAbsAddr(Word addr, Word elements) const {
        return LocalTensor<T>(position, addr, elements);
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
    // A count of 0 stands for the tensor's shape.
    template <class T> static DataCopyParams OneBurst(const LocalTensor<T>& tensor, Word count) {
        const Word elements = count != 0 ? count : aicoresim::W(GetShapeSize(tensor.GetShapeInfo()));
        return {1, elements * Word{sizeof(T)} / ONE_BLK_SIZE, 0, 0};
    }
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
