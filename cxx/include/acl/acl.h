// The runtime calls of a host program.
#pragma once

#include "acl/acl_base.h"
#include "acl/acl_mdl.h"
#include "acl/acl_op.h"
#include "acl/acl_rt.h"

extern "C" {

// The configuration file is not read: it sets up dumps and profiling, for which the command has flags.
aclError aclInit(const char* configPath);
aclError aclFinalize();
// The reason for the last error, once; or a null pointer.
const char* aclGetRecentErrMsg();
}
