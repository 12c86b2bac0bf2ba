#include "register/op_def_registry.h"

namespace ops {

struct Shift : OpDef {
    explicit Shift(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_INT32, ge::DT_FLOAT});
        Input("by").DataType({ge::DT_INT32, ge::DT_INT32}).ValueDepend(REQUIRED);
        Output("y").DataType({ge::DT_INT32, ge::DT_FLOAT});
        Attr("times").AttrType(OPTIONAL).Int(10);
        AICore().AddConfig("ascend910b");
        AICore().AddConfig("ascend950");
    }
};

OP_ADD(Shift);

}  // namespace ops
