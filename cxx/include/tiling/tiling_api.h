// The host's half of the libraries.
#pragma once

// Programs count on this header for the standard streams.
#include <iostream>

#include "aicoresim/formula_tiling.h"
#include "aicoresim/matmul_tiling.h"
#include "aicoresim/norm_tiling.h"
#include "aicoresim/quant_tiling.h"
#include "aicoresim/securec.h"
#include "aicoresim/shapes_tiling.h"
#include "aicoresim/softmax_tiling.h"
#include "aicoresim/sort_tiling.h"
#include "aicoresim/transpose_tiling.h"
