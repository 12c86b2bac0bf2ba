// The main of an operator's host code. It answers one question, as cxx/internal/opdef asks it: the question is on
// standard input, and the answer is JSON on standard output. All that the user's code prints goes to standard error.
#include <unistd.h>

#include <cstdarg>
#include <iostream>
#include <memory>

#include "aicoresim/op/json.h"
#include "ascendc/host_api/tiling/template_argument.h"
#include "register/op_impl_registry.h"

namespace aicoresim {
namespace {

using namespace json;

// Static constructors fill these, in any order.
template <class T> T& TheOne() {
    static T one;
    return one;
}
using Makers = std::vector<ops::OpDef (*)()>;
using Templates = std::multimap<std::string, TemplateParameters>;

int answerFile;
bool isAsked;

[[gnu::constructor(102)]] void KeepStandardOutput() {
    answerFile = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

// Describing

Json DescribeParameter(const ops::OpParamDef& p) {
    return Object({{"Name", Text(p.name)}, {"Option", Integer(p.option)}, {"Types", List(p.types, Integer<int>)},
                   {"Formats", List(p.formats, Integer<int>)}, {"AnyType", Truth(p.anyType)}, {"TypeFrom", Text(p.typeFrom)},
                   {"ShapeFrom", Text(p.shapeFrom)}, {"ValueDepends", Truth(p.valueDepends)},
                   {"InitValue", Text(p.initValue)}, {"PassedAs", Text(p.passedAs)}});
}

Json DescribeAttr(const ops::OpAttrDef& a) {
    return Object({{"Name", Text(a.name)}, {"Option", Integer(a.option)}, {"Kind", Text(a.kind)}, {"Preset", Text(a.preset)},
                   {"HasPreset", Truth(a.hasPreset)}});
}

Json DescribeConfig(const std::pair<const std::string, ops::OpAICoreConfig>& entry) {
    ops::OpAICoreConfig config = entry.second;
    return Object({{"Soc", Text(entry.first)}, {"Inputs", List(config.inputs, DescribeParameter)},
                   {"Outputs", List(config.outputs, DescribeParameter)}, {"File", Text(config.extensions["opFile.value"])},
                   {"Entry", Text(config.extensions["opInterface.value"])}});
}

Json DescribeOperator(ops::OpDef (*make)()) {
    ops::OpDef def = make();
    const Functions& functions = FunctionsOf(def.core.type);
    for (const size_t parameter : functions.valueDepends) {
        if (parameter < def.inputs.size()) {
            def.inputs[parameter].valueDepends = true;
        }
    }
    return Object({{"Type", Text(def.core.type)}, {"Inputs", List(def.inputs, DescribeParameter)},
                   {"Outputs", List(def.outputs, DescribeParameter)}, {"Attrs", List(def.attrs, DescribeAttr)},
                   {"Configs", List(def.core.configs, DescribeConfig)}, {"HasTiling", Truth(functions.tiling != nullptr)},
                   {"HasInference", Truth(functions.inferShape != nullptr)}});
}

Json DescribeTemplate(const Templates::value_type& entry) {
    const auto describe = [](const TemplateParameter& p) {
        return Object({{"Name", Text(p.name)}, {"IsType", Truth(p.kind == TemplateParameter::kType)},
                       {"Bits", Integer(p.bits)}, {"Listed", List(p.values, Integer<uint64_t>)}});
    };
    return Object({{"Type", Text(entry.first)}, {"Parameters", List(entry.second, describe)}});
}

Json Describe() {
    std::vector<Json> classes;
    for (const TilingClass* c = TilingClass::last; c != nullptr; c = c->earlier) {
        classes.push_back(Object({{"For", Text(c->operatorName)}, {"Mangled", Text(c->mangledName)}}));
    }
#define AICORESIM_MEMBER(name, number, ...) {#name, Integer(number)},
    return Object({{"Operators", List(TheOne<Makers>(), DescribeOperator)},
                   {"Templates", List(TheOne<Templates>(), DescribeTemplate)},
                   {"Classes", List(classes)},
                   {"Numbers", Object({AICORESIM_DATA_TYPES(AICORESIM_MEMBER) AICORESIM_FORMATS(AICORESIM_MEMBER)})}});
#undef AICORESIM_MEMBER
}

// Reading a call. A number takes 8 bytes, and a list or some bytes come after their count.

int64_t ReadNumber() {
    int64_t number = 0;
    std::cin.read(reinterpret_cast<char*>(&number), sizeof number);
    return number;
}

std::vector<char> ReadBytes() {
    std::vector<char> bytes(ReadNumber());
    std::cin.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return bytes;
}

gert::Tensor ReadTensor() {
    const auto type = static_cast<ge::DataType>(ReadNumber());
    const auto format = static_cast<ge::Format>(ReadNumber());
    gert::Shape shape;
    for (int64_t rank = ReadNumber(); rank > 0; rank--) {
        shape.AppendDim(ReadNumber());
    }
    return {type, format, shape, ReadBytes()};
}

Side ReadSide() {
    Side side;
    for (int64_t parameters = ReadNumber(); parameters > 0; parameters--) {
        side.parameters.push_back({side.tensors.size(), static_cast<size_t>(ReadNumber())});
        for (size_t i = 0; i < side.parameters.back().count; i++) {
            side.tensors.push_back(ReadTensor());
        }
    }
    return side;
}

gert::ComputeNodeInfo ReadCall() {
    const std::vector<char> type = ReadBytes();
    gert::ComputeNodeInfo call{{type.begin(), type.end()}, ReadSide(), ReadSide(), {}};
    for (int64_t attrs = ReadNumber(); attrs > 0; attrs--) {
        call.attrs.values.push_back({ReadNumber() != 0, {static_cast<size_t>(ReadNumber()), ReadBytes()}});
    }
    for (const auto& attr : FunctionsOf(call.type).privateAttrs) {
        call.attrs.values.push_back(attr);
    }
    return call;
}

// Answering

Json Infer(gert::ComputeNodeInfo& call) {
    const Functions& functions = FunctionsOf(call.type);
    gert::InferShapeContext shapes(&call);
    gert::InferDataTypeContext types(&call);
    const bool done = (functions.inferShape == nullptr || functions.inferShape(&shapes) == ge::GRAPH_SUCCESS) &&
                      (functions.inferDataType == nullptr || functions.inferDataType(&types) == ge::GRAPH_SUCCESS);
    const auto describe = [](const gert::Tensor& output) {
        const gert::Shape& shape = output.GetOriginShape();
        const std::vector<int64_t> dims(&shape[0], &shape[0] + shape.GetDimNum());
        return Object({{"Type", Integer<int>(output.GetDataType())}, {"Shape", List(dims, Integer<int64_t>)}});
    };
    return Object({{"Done", Truth(done)}, {"Outputs", List(call.outputs.tensors, describe)}});
}

Json Tile(gert::ComputeNodeInfo& call) {
    const Functions& functions = FunctionsOf(call.type);
    void* compileInfo = functions.newCompileInfo == nullptr ? nullptr : functions.newCompileInfo();
    gert::TilingParseContext parsing(&call, compileInfo);
    const auto context = std::make_unique<gert::TilingContext>(&call, compileInfo);
    const bool done = (functions.tilingParse == nullptr || functions.tilingParse(&parsing) == ge::GRAPH_SUCCESS) &&
                      functions.tiling(context.get()) == ge::GRAPH_SUCCESS;

    MovedTiling::FlushAll();
    const gert::TilingData& data = *context->GetRawTilingData();
    const auto* bytes = static_cast<const uint8_t*>(data.GetData());
    const std::vector<uint8_t> saved(bytes, bytes + std::min(data.GetDataSize(), data.GetCapacity()));
    const size_t workspaceBytes = context->GetWorkspaceNum() > 0 ? *context->GetWorkspaceSizes(1) : 0;
    return Object({{"Done", Truth(done)}, {"Key", Integer(context->GetTilingKey())}, {"Blocks", Integer(context->GetBlockDim())},
                   {"WorkspaceBytes", Integer(workspaceBytes)}, {"NeedsAtomic", Truth(context->NeedAtomic())},
                   {"Data", List(saved, Integer<int>)}, {"Mangled", Text(lastSaved.at == bytes ? lastSaved.mangledName : "")}});
}

Json Answer(const std::string& question) {
    if (question == "describe") {
        return Describe();
    }
    for (const auto make : TheOne<Makers>()) {
        make();  // a definition may register the functions
    }
    gert::ComputeNodeInfo call = ReadCall();
    return question == "infer" ? Infer(call) : Tile(call);
}

}  // namespace

Functions& FunctionsOf(const std::string& type) { return TheOne<std::map<std::string, Functions>>()[type]; }

bool Define(ops::OpDef (*make)()) {
    TheOne<Makers>().push_back(make);
    return true;
}

const TemplateParameters& DeclareTemplate(const char* type, TemplateParameters parameters) {
    return TheOne<Templates>().emplace(type, std::move(parameters))->second;
}

// Missing takes the place of each function that no source defines. Before main, a call can only register something with
// the library that is absent, where nothing would look for it.
long Missing(const char* function) {
    if (isAsked) {
        std::fprintf(stderr, "the call needs %s, which no source here defines: it may be in a closed library of the vendor's\n", function);
        _exit(1);
    }
    return 0;
}

void Log(const char* file, int line, const char* format, ...) {
    const char* slash = std::strrchr(file, '/');
    std::fprintf(stderr, "%s:%d: ", slash == nullptr ? file : slash + 1, line);
    va_list arguments;
    va_start(arguments, format);
    std::vfprintf(stderr, format, arguments);
    va_end(arguments);
    std::fputc('\n', stderr);
}

}  // namespace aicoresim

int main(int /*argc*/, char** argv) {
    aicoresim::isAsked = true;
    dprintf(aicoresim::answerFile, "%s", aicoresim::Answer(argv[1]).c_str());
    return 0;
}
