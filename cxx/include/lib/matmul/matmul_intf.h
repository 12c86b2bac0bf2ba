// Another path to the same header.
#pragma once

#include "lib/matmul_intf.h"
