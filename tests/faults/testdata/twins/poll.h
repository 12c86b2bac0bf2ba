// Cores that wait for a flag in GM.
#pragma once

#include "common.h"

// The flags are 64 B apart, and cleared by the host.
__aicore__ inline GlobalTensor<int32_t> FlagOf(GM_ADDR flags, int64_t block) { return Gm<int32_t>(flags)[16 * block]; }

__aicore__ inline void Raise(GlobalTensor<int32_t> flag, int32_t value) {
    flag.SetValue(0, value);  // <- flagBeforeData note
    Flush(flag);
}

__aicore__ inline int32_t Peek(const GlobalTensor<int32_t>& flag) {
    Flush(flag);
    return flag.GetValue(0);  // <- looksOnlyOnce, readsTwiceInARow, looksOnceAtAnother, flagNeverSet, flagNeverFlushed, flagsNeverCleared
}

// AwaitAll starts again from the first flag whenever one is not set.
__aicore__ inline void AwaitAll(GM_ADDR flags) {
    for (int block = 0; block < GetBlockNum(); block++) {
        if (Peek(FlagOf(flags, block)) != block + 1) {
            block = -1;
        }
    }
}

// A Gathering has each core store a block and tell of it. One core then waits, and takes them all to the output.
class Gathering {
public:
    __aicore__ explicit Gathering(GM_ADDR workspace) : scratch_(Gm(workspace)) {
        DataCopy(scratch_[8 * GetBlockIdx()], Filled(ub_), 8);
    }
    __aicore__ void Tell(GM_ADDR flags, bool afterTheStore = true) const {
        Order<HardEvent::MTE3_S>(afterTheStore);
        Raise(FlagOf(flags, GetBlockIdx()), GetBlockIdx() + 1);
    }
    __aicore__ void Collect(GM_ADDR y) {
        const int64_t elements = 8 * GetBlockNum();
        auto all = ub_.Alloc<float>(elements);
        Order<HardEvent::MTE3_MTE2>();
        DataCopy(all, scratch_, elements);  // <- flagBeforeData, copiedFlagBeforeData, loadsBothTestsOne
        Order<HardEvent::MTE2_MTE3>();
        DataCopy(Gm(y), all, elements);
    }

private:
    UB ub_;
    GlobalTensor<float> scratch_;
};

__global__ __vector__ void flagBeforeData(GM_ADDR flags, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    Gathering op(workspace);
    op.Tell(flags, fixed);
    if (GetBlockIdx() == 0) {
        AwaitAll(flags);
        op.Collect(y);
    }
}

__global__ __vector__ void copiedFlagBeforeData(GM_ADDR flags, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    Gathering op(workspace);
    LocalTensor<int32_t> flag(TPosition::VECCALC, 100 << 10, 8);
    BarrierIf<PIPE_MTE3>(fixed);
    Duplicate(flag, static_cast<int32_t>(GetBlockIdx() + 1), 8);
    Order<HardEvent::V_MTE3>();
    DataCopy(FlagOf(flags, GetBlockIdx()), flag, 8);
    PipeBarrier<PIPE_ALL>();
    if (GetBlockIdx() == 3) {
        AwaitAll(flags);
        op.Collect(y);
    }
}

__global__ __vector__ void looksOnlyOnce(GM_ADDR flags, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    Gathering op(workspace);
    op.Tell(flags);
    if (GetBlockIdx() == 1) {
        Dawdle();  // the flag is long set in this run
        while (Peek(FlagOf(flags, 0)) == 0 && fixed) {
        }
        op.Collect(y);
    }
}

__global__ __vector__ void waitsForAnEarlierValue(GM_ADDR flags, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    DataCopy(Gm(y)[8 * GetBlockIdx()], t, 8);
    if (GetBlockIdx() == 0) {
        Raise(FlagOf(flags, 0), 1);
        DataCopy(Gm(workspace), t, 8);
        Order<HardEvent::MTE3_S>();
        Raise(FlagOf(flags, 0), 2);
        return;
    }
    Dawdle();
    while (Peek(FlagOf(flags, 0)) < (fixed ? 2 : 1)) {
    }
    DataCopy(t[8], Gm(workspace), 8);  // <- waitsForAnEarlierValue
}

__global__ __vector__ void readsTwiceInARow(GM_ADDR flags, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    Gathering op(workspace);
    op.Tell(flags);
    if (GetBlockIdx() == 1) {
        Dawdle();
        if (Peek(FlagOf(flags, 0)) == 0) {
            while (Peek(FlagOf(flags, 0)) == 0 && fixed) {
            }
        }
        op.Collect(y);
    }
}

__global__ __vector__ void looksOnceAtAnother(GM_ADDR flags, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    Gathering op(workspace);
    op.Tell(flags);
    if (GetBlockIdx() == 2) {
        for (int block = 0; block < 2; block++) {
            while (Peek(FlagOf(flags, block)) == 0 && (fixed || block == 0)) {
            }
        }
        op.Collect(y);
    }
}

__global__ __vector__ void loadsBothTestsOne(GM_ADDR flags, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    Gathering op(workspace);
    op.Tell(flags);
    if (GetBlockIdx() == 2) {
        LocalTensor<int32_t> both(TPosition::VECCALC, 100 << 10, 16);
        Dawdle();
        do {
            DataCopy(both, FlagOf(flags, 0), DataCopyParams{2, 1, 1, 0});
            PipeBarrier<PIPE_ALL>();
        } while (both.GetValue(0) == 0 || (fixed && both.GetValue(8) == 0));
        op.Collect(y);
    }
}

__global__ __vector__ void flagNeverSet(GM_ADDR flags, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    Gathering op(workspace);
    if (fixed || GetBlockIdx() != 0) {
        op.Tell(flags);
    }
    if (GetBlockIdx() == 0) {
        AwaitAll(flags);
        op.Collect(y);
    }
}

__global__ __vector__ void flagNeverFlushed(GM_ADDR flags, bool fixed) {
    auto flag = FlagOf(flags, 0);
    if (GetBlockIdx() == 0) {
        while (Peek(flag) == 0) {
        }
    } else {
        flag.SetValue(0, 1);  // <- flagNeverFlushed note
        Flush(flag, fixed);
    }
    SyncAll();
}

__global__ __vector__ void pollsItsCache(GM_ADDR flags, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    Gathering op(workspace);
    op.Tell(flags);
    if (GetBlockIdx() == 0) {
        while (FlagOf(flags, 1).GetValue(0) == 0) {  // <- pollsItsCache
            Flush(FlagOf(flags, 1), fixed);
        }
        op.Collect(y);
    }
}

__global__ __vector__ void flagsNeverCleared(GM_ADDR workspace, bool fixed) {
    const auto flag = FlagOf(workspace, 0);
    if (fixed) {
        Raise(flag, 0);
        SyncAll();
    }
    if (GetBlockIdx() == 0) {
        Raise(flag, 1);
        return;
    }
    Dawdle();
    while (Peek(flag) != 1) {
    }
}
