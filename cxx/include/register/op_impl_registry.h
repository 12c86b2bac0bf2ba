// All that an operator's host code has from the framework. aliases.txt lists the other names of this header.
#pragma once

// A header of the user's may have left its packing on, and the driver must agree on these classes.
#pragma pack(push)
#pragma pack()
#include "aicoresim/op/definition.h"
#include "aicoresim/op/log.h"
#include "aicoresim/op/util.h"
#include "graph/tensor.h"
#pragma pack(pop)
