// What the runtime keeps for the block that is running.
#pragma once

#include "aicoresim/calls.h"
#include "aicoresim/launch.h"

namespace AscendC {
class TPipe;
}

namespace aicoresim {

struct Identity {
    Word blockIdx = 0;
    Word blockNum = 1;
    Word subBlockIdx = 0;
    Word taskRation = 1;
    bool isAIC = false;
    bool isAIV = false;
};

// An UnreadCount is a variable that holds a count of GatherMask. A block follows its latest few.
struct UnreadCount {
    const uint64_t* at = nullptr;
    uint64_t value = 0;
};
constexpr int kUnreadCounts = 4;

struct Core {
    Identity is;
    // See TakeCubeBuild.
    Word cubeBuild = 0;
    AscendC::TPipe* pipe = nullptr;
    uint8_t* sysWorkspace = nullptr;
    Word lastPipeBuffer = 0;
    UnreadCount unreadCounts[kUnreadCounts];
    // The last text that the block printed did not end its line.
    bool midLine = false;
};

// In host code, it is a core that does nothing.
Core& ThisCore();

// A block numbers its buffers itself, so that it need not wait for the simulator. 0 is no buffer.

// NewPipeBuffers returns the first of some numbers. They come round again long after their TPipe has been reset.
Word NewPipeBuffers(Word count);
// PlaceBuffer reserves bytes at an address. A line that does so in a loop gets the same number each time.
Word PlaceBuffer(Position position, Word addr, Word bytes);
// NumberForThisLine is for a buffer whose place only the simulator knows.
Word NumberForThisLine();
// NumbersOfPool returns the first of the numbers that a TBufPool and its buffers have, each time the same.
Word NumbersOfPool(const void* pool, Word count);

// GetValue returns the bits of an element of some bytes.
Word GetValue(const View& element, Word bytes);
void SetValue(const View& element, const Scalar& value, Word bytes);

// DeliverCount sets a variable to the count of a GatherMask, for which its first load will wait.
void DeliverCount(uint64_t& variable, uint64_t count);

// Print is printf. wideArguments has a bit for each that is an integer of 64 bits.
int Print(uint64_t wideArguments, const char* format, ...);

struct Assertion {
    const char* condition;
    const char* file;
    int line;
};

// Fail ends the launch with a message about the user's own assertion, which is null for a trap.
[[noreturn]] void Fail(const Assertion* assertion, uint64_t wideArguments, const char* format, ...);
void Dump(const View& tensor, Word label, Word elements, Word columns);
// DumpToFile returns 0 if it has written all the bytes.
int32_t DumpToFile(const char* path, const View& tensor, Word bytes);

}  // namespace aicoresim
