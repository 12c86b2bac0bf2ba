#pragma once

extern "C" int aclrtMalloc();
