// The child's end of the wire. cxx/internal/wire has the protocol, and the other half of this layout.
#pragma once

#include "runtime.h"

namespace aicoresim {

constexpr size_t kMailWords = 1 << 14;
constexpr size_t kStackWords = 1 << 22;

struct Mailbox {
    uint32_t turn;
    uint32_t childAsleep;
    uint32_t simulatorAsleep;
    int32_t next;
    uint32_t attached;
    uint32_t patienceMs;
    uint64_t length;
    uint64_t words[kMailWords];
    uint64_t stacks[kStackWords];
};

struct Post {
    Mailbox* mailbox;
    // Where the next word of a record goes, or that of an answer comes from.
    uint64_t* cursor;
    // It changes with every call, and so tells a kernel at work from one that spins.
    volatile uint64_t progress;
    // If not 0, the stack of the next record.
    uint32_t blamed;
};

extern Post post;

// A record is Begin, a Put for each argument, and Commit; or Ask, and a Take for each part of the answer.
void Begin(uint32_t call);
void Commit();
void Ask();
// HandOver gives the records so far to the simulator, and returns when it wants more of this runner.
void HandOver();

inline void Put(Word value) { *post.cursor++ = value; }
inline void Put(bool value) { *post.cursor++ = value ? 1 : 0; }
inline void Put(double value) { *post.cursor++ = __builtin_bit_cast(uint64_t, value); }
void Put(const View& view);
void Put(const Scalar& scalar);
void Put(const Extent& extent);
void Put(Bytes bytes);
void Put(const char* text);

inline void Take(Word& value) { value = static_cast<Word>(*post.cursor++); }
inline void Take(bool& value) { value = *post.cursor++ != 0; }
inline void Take(double& value) { value = __builtin_bit_cast(double, *post.cursor++); }
void Take(Bytes& bytes);

}  // namespace aicoresim
