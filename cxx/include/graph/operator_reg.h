// A prototype declares an operator to graphs. It says nothing that the definition does not, so it is only parsed.
#pragma once

#include "register/op_impl_registry.h"

namespace aicoresim {

struct Prototype {
    constexpr Prototype Part() const { return *this; }
};

}  // namespace aicoresim

#define REG_OP(Type) [[maybe_unused]] constexpr auto AICORESIM_UNIQUE(prototype) = ::aicoresim::Prototype {}
#define INPUT(...) Part()
#define OPTIONAL_INPUT(...) Part()
#define DYNAMIC_INPUT(...) Part()
#define OUTPUT(...) Part()
#define DYNAMIC_OUTPUT(...) Part()
#define ATTR(...) Part()
#define REQUIRED_ATTR(...) Part()
#define DATATYPE(...) Part()
#define OP_END_FACTORY_REG(Type) Part();
