// Another path to the same header.
#pragma once

#include "aicoresim/formula.h"
