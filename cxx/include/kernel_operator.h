// The kernel side of Ascend C, as aicoresim has it. Each call is a record for the simulator: see cxx/internal/wire.
#pragma once

#include "aicoresim/copy.h"
#include "aicoresim/cube.h"
#include "aicoresim/debug.h"
#include "aicoresim/elementwise.h"
#include "aicoresim/layout.h"
#include "aicoresim/operators.h"
#include "aicoresim/pipe.h"
#include "aicoresim/rearrange.h"
#include "aicoresim/reduce.h"
#include "aicoresim/scalar.h"
#include "aicoresim/select.h"
#include "aicoresim/softmax.h"
#include "aicoresim/std.h"
#include "aicoresim/sync.h"
#include "aicoresim/system.h"
#include "aicoresim/tiling_data.h"
