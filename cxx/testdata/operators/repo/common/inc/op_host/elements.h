#pragma once

#include "register/op_impl_registry.h"

int64_t ElementsOf(const gert::StorageShape* shape);
