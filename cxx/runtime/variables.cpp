// Variables that are declared __gm__. cxx/internal/rewrite makes each a reference to its copy in GM.
#include "acl.h"

namespace aicoresim {
namespace {

// Each source that sees a variable asks for it, and all must get the same copy.
struct Variable {
    const volatile void* initial;
    void* inGM;
    Variable* next;
};

Variable* variables;

}  // namespace

void* PlaceInGM(const volatile void* initial, uint64_t bytes, const char* name, bool isVolatile) {
    const HostCall lock;
    for (const Variable* known = variables; known != nullptr; known = known->next) {
        if (known->initial == initial) {
            return known->inGM;
        }
    }
    const auto* data = static_cast<const char*>(const_cast<const void*>(initial));
    const auto size = static_cast<Word>(bytes);
    variables = new Variable{initial, reinterpret_cast<void*>(calls::PlaceVariable(name, size, isVolatile)), variables};
    acl::EachPiece(size, [&](Word offset, Word count) { calls::PutBytes({data + offset, count}); });
    return variables->inGM;
}

}  // namespace aicoresim
