#include "op_host/elements.h"

int64_t ElementsOf(const gert::StorageShape* shape) { return shape->GetStorageShape().GetShapeSize(); }
