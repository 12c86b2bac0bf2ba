// What cxx/internal/rewrite makes of a kernel's definition, of <<<...>>> and of a __gm__ variable.
//
// A launch first calls its kernel on the host, where the kernel only announces itself. Then each block calls it again.
#pragma once

#include <stdint.h>

#include <type_traits>

namespace aicoresim {

// Declared is the kind of cores that a kernel asks for.
enum class Declared : uint8_t { kUnsaid, kVector, kCube, kMix1To2, kMix1To1, kMix1To0, kMix0To1 };

// The simulator tells the kind of a kernel that declares none by which of these its code can reach.
inline void UsesVector() {}
inline void UsesCube() {}
template <Declared kind, int64_t tilingKey = -1> void Declares() {}

bool InKernel();
// A source that tests the kind of core in the preprocessor is built twice. TakeCubeBuild tells a cube core, once, where
// its own build has the kernel. Otherwise it is 0.
int64_t TakeCubeBuild();
void SetKernelMode(Declared kind);
void SetTilingKey(uint64_t key);
uint64_t TilingKey();

struct Announcement {
    Declared kind;
    const char* name;
    const void* code;
    // One value for each of the names, which commas part. It is 0 for a parameter that is no pointer.
    const char* parameterNames;
    const int64_t* pointers;
    int parameters;
};

void Receive(const Announcement& kernel);

template <class T> int64_t PointerValue(const T& argument) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<int64_t>(argument);
    } else {
        return 0;
    }
}

// Announce returns false in a block, which goes on to the kernel's body.
template <class... Ts>
[[gnu::noinline]] bool Announce(Declared kind, const char* name, const char* parameterNames, const Ts&... arguments) {
    if (InKernel()) {
        auto* cubeBuild = reinterpret_cast<void (*)(Ts...)>(TakeCubeBuild());
        if (cubeBuild != nullptr) {
            cubeBuild(arguments...);
        }
        return cubeBuild != nullptr;
    }
    const int64_t pointers[] = {PointerValue(arguments)..., 0};
    Receive({kind, name, __builtin_return_address(0), parameterNames, pointers, sizeof...(Ts)});
    return true;
}

void* PlaceInGM(const volatile void* initial, uint64_t bytes, const char* name, bool isVolatile);

// InGM returns the copy in GM of a __gm__ variable.
template <class T> T& InGM(T& initial, const char* name) {
    return *static_cast<T*>(PlaceInGM(&initial, sizeof(T), name, std::is_volatile_v<T>));
}

// A Task is work for a stream. A graph may keep it, and run it many times.
class Task {
public:
    Task() = default;
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    virtual ~Task();
    virtual void Run() = 0;
};

// Submit takes over the task.
void Submit(void* stream, Task* task);

class KernelTask : public Task {
public:
    KernelTask(int64_t blocks, void* stream);
    void Run() override;
    virtual void CallKernel() = 0;

private:
    int64_t blocks_;
    void* stream_;
    Declared mode_;
    uint64_t tilingKey_;
    // The stack at <<<...>>>, which is the line of the launch even when a graph runs it.
    uint32_t stack_ = 0;
};

template <class Call> class BoundKernel final : public KernelTask {
public:
    BoundKernel(int64_t blocks, void* stream, const Call& call) : KernelTask(blocks, stream), call_(call) {}
    void CallKernel() override { call_(); }

private:
    Call call_;
};

// A Launcher is what stands between <<< and >>>. The second item, which is reserved or a size of UB, has no effect.
class Launcher {
public:
    template <class Second = int>
    explicit Launcher(int64_t blocks, Second /*unused*/ = {}, void* stream = nullptr) : blocks_(blocks), stream_(stream) {}

    template <class Kernel, class... Ts> void Run(Kernel kernel, Ts... arguments) const {
        Submit(stream_, new BoundKernel(blocks_, stream_, [=]() mutable { kernel(arguments...); }));
    }

private:
    int64_t blocks_;
    void* stream_;
};

}  // namespace aicoresim
