// Another path to the same header.
#pragma once

#include "aicoresim/softmax.h"
