// What the vendor's compiler knows without any header. Every source starts with this.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "aicoresim/launch.h"

// One compiler builds the host's code and the cores', and a pointer's value tells its memory. __global__ and the kinds
// of kernel are no macros: cxx/internal/rewrite reads them.
#define __aicore__
#define __host__
#define __host_aicore__
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __local_mem__
#define __tiling_data_ptr__
#define __sync_alias__
#define __sync_noalias__
#define __schedmode__(mode)
#define __forceinline__ inline

// Each block has its own copy of such a variable.
#define __BLOCK_LOCAL__ __attribute__((section("aicoresim_block_local")))

// The running block's, as get_block_idx and get_block_num give them.
extern int64_t block_idx;
extern int64_t block_num;

#define GM_ADDR __gm__ uint8_t*
