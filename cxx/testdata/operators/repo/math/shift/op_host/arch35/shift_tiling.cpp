// The tiling of the 950 must fail to compile, and is left out.
#include "atvoss/elewise.h"
