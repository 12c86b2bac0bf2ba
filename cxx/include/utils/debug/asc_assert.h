// The kernel API is one header here.
#pragma once

#include "kernel_operator.h"
