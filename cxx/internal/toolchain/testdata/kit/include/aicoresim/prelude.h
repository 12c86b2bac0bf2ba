// The least that rewritten source needs. Launches run on the spot and print what they were told.
#pragma once

#include "aicoresim/launch.h"

namespace AscendC {
struct LocalTensor {};
void Exp(LocalTensor);
}  // namespace AscendC
