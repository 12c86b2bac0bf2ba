#include <functional>
#include <iostream>

#include "api.h"

namespace {

template <typename T> class KernelAdd {
public:
    __attribute__((always_inline)) void CopyIn()
    {
        AscendC::Add<T>("kernel"); // copy
    }
    void Process();
};

template <typename T> void KernelAdd<T>::Process()
{
    CopyIn(); // process
}

void Callback()
{
    AscendC::Add<int>("callback"); // callback
}

} // namespace

extern "C" void add_custom()
{
    KernelAdd<float>().Process(); // entry
}

int main()
{
    aicoresim::outermostFrame = static_cast<void **>(__builtin_frame_address(0));
    aicoresim::Launch([] { add_custom(); });
    aicoresim::Launch([] { add_custom(); });
    std::invoke(Callback); // invoke
    std::cout << "entry " << reinterpret_cast<void *>(add_custom) << "\n";
}
