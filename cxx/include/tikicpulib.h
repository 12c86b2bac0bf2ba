// The vendor's header for CPU debugging.
#pragma once

#include "aicoresim/twins.h"
#include "kernel_operator.h"
