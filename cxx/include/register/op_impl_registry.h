// All that an operator's host code has from the framework. aliases.txt lists the other names of this header.
#pragma once

#include "aicoresim/op/definition.h"
#include "aicoresim/op/log.h"
#include "aicoresim/op/util.h"
#include "graph/tensor.h"
