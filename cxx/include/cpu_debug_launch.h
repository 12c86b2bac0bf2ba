// In the vendor's CPU debugging this header makes <<<...>>> work. Here that needs none.
#pragma once

#include "tikicpulib.h"
