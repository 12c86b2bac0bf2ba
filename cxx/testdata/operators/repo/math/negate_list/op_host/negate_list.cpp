#include "register/op_def_registry.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
    context->SetBlockDim(context->GetIrInputInstanceInfo(0)->GetInstanceNum());
    return ge::GRAPH_SUCCESS;
}

struct NegateList : ops::OpDef {
    explicit NegateList(const char* name) : OpDef(name) {
        Input("x").ParamType(ops::DYNAMIC).DataType({ge::DT_FLOAT});
        Output("y").ParamType(ops::DYNAMIC).DataType({ge::DT_FLOAT});
        Output("unused").DataType({ge::DT_FLOAT}).InitValue(0);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};

OP_ADD(NegateList);
