// Another path to the same header.
#pragma once

#include "aicoresim/matmul.h"
