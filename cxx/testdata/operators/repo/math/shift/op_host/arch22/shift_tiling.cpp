#include "../../op_kernel/shift_tiling.h"

#include "op_host/elements.h"

namespace shifting {
unsigned Blocks();
}

struct ShiftCompileInfo {
    uint32_t systemBytes;
};

static ge::graphStatus Prepare(gert::TilingParseContext* context) {
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    context->GetCompiledInfo<ShiftCompileInfo>()->systemBytes = platform.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tile(gert::TilingContext* context) {
    ShiftTiling* tiling = context->GetTilingData<ShiftTiling>();
    *tiling = {ElementsOf(context->GetInputShape(0)), *context->GetInputTensor(1)->GetData<int32_t>()};
    context->GetWorkspaceSizes(1)[0] = context->GetCompileInfo<ShiftCompileInfo>()->systemBytes + 4 * tiling->elements;
    context->SetBlockDim(shifting::Blocks());
    ASCENDC_TPL_SEL_PARAM(context, static_cast<uint64_t>(context->GetInputDesc(0)->GetDataType()),
                          static_cast<uint64_t>(*context->GetAttrs()->GetInt(0)));
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Shift).Tiling(Tile).TilingParse<ShiftCompileInfo>(Prepare);
