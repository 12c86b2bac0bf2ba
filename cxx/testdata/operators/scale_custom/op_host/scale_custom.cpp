// A project as msopgen lays one out: y = factor * x + the sum of the offsets, plus bias if there is one.
#include "scale_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

int ClosedLibrary(int elements);

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const int64_t elements = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    const std::string mode = context->GetAttrs()->GetStr(2);
    if (mode == "closed" || context->GetInputDesc(0)->GetOriginFormat() == ge::FORMAT_NHWC) {
        return ClosedLibrary(1);
    }
    if (mode == "crash") {
        return context->GetInputShape(7)->GetStorageShape().GetDimNum();  // crashes here
    }
    OP_CHECK_IF(elements % 256 != 0, OP_LOGE(context, "%ld is no multiple of 256", elements), return ge::GRAPH_FAILED);
    uint32_t blocks = platform.GetCoreNumAiv();
    while (elements % (256L * blocks) != 0) {
        blocks--;
    }

    ScaleTiling tiling;
    const auto* offsets = context->GetAttrs()->GetListInt(1);
    tiling.set_tile(256);
    tiling.share.set_buffers(2);
    tiling.share.set_elements(elements / blocks);
    tiling.set_factor(*context->GetAttrs()->GetFloat(0));
    std::copy_n(offsets->GetData(), offsets->GetSize(), tiling.get_offsets());
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    context->SetBlockDim(blocks);
    context->SetTilingKey(context->GetOptionalInputShape(1) == nullptr ? 1 : 2);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ge {

static graphStatus InferShape(gert::InferShapeContext* context) {
    *context->GetOutputShape(0) = {context->GetInputShape(0)->GetShapeSize()};
    return GRAPH_SUCCESS;
}

}  // namespace ge

namespace ops {

class ScaleCustom : public OpDef {
public:
    explicit ScaleCustom(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Input("bias").ParamType(OPTIONAL).Follow("x");
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Attr("factor").AttrType(REQUIRED).Float();
        Attr("offsets").AttrType(OPTIONAL).ListInt({1, 2});
        Attr("mode").AttrType(OPTIONAL).String("plain");
        SetInferShape(ge::InferShape);
        AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b").AddConfig("ascend310p");
    }
};

OP_ADD(ScaleCustom);

}  // namespace ops
