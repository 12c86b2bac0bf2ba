package opdef

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/tensor"
)

// OwnOutputs leaves out those that are inputs too, which an aclnn function takes only once.
func (op *Operator) OwnOutputs() []Parameter {
	return slices.DeleteFunc(slices.Clone(op.Outputs), func(out Parameter) bool {
		return slices.ContainsFunc(op.Inputs, func(in Parameter) bool { return in.Name == out.Name })
	})
}

// AclnnHeader declares the functions that the vendor's build would generate. They take inputs, attributes and outputs.
func (op *Operator) AclnnHeader() string {
	var types []string
	for _, in := range op.Inputs {
		types = append(types, in.aclnnType())
	}
	for _, attr := range op.Attrs {
		types = append(types, map[string]string{
			"Bool": "bool", "Int": "int64_t", "Float": "double", "String": "const char*", "ListString": "const char*",
			"ListBool": "const aclBoolArray*", "ListInt": "const aclIntArray*", "ListFloat": "const aclFloatArray*",
		}[attr.Kind])
	}
	for _, out := range op.OwnOutputs() {
		types = append(types, out.aclnnType())
	}
	return fmt.Sprintf(`#pragma once
#include <aicoresim/op/aclnn.h>
namespace aicoresim::aclnn { inline constexpr char kType%[1]s[] = "%[1]s"; }
inline constexpr auto& aclnn%[1]sGetWorkspaceSize = aicoresim::aclnn::Function<aicoresim::aclnn::kType%[1]s, %[2]s>::GetWorkspaceSize;
inline constexpr auto& aclnn%[1]s = aicoresim::aclnn::Run;
`, op.Type, strings.Join(types, ", "))
}

func (p Parameter) aclnnType() string {
	kind := p.PassedAs
	switch {
	case kind == "Array" && slices.Contains(p.Types, typeBool):
		kind = "BoolArray"
	case kind == "Array" && len(p.Types) > 0 && p.Types[0].DType().IsFloat():
		kind = "FloatArray"
	case kind == "Array":
		kind = "IntArray"
	case kind == "" && p.Option == List:
		kind = "TensorList"
	case kind == "":
		kind = "Tensor"
	}
	return "const acl" + kind + "*"
}

// An AclnnCall is what include/aicoresim/op/aclnn.h says of a first phase.
type AclnnCall struct {
	Type      string
	Arguments []AclnnArgument
}

// An AclnnArgument has one of its fields, or none for a null pointer.
type AclnnArgument struct {
	Tensors []*AclnnTensor
	Scalars []*struct {
		Type Type
		Data []byte
	}
	Text *string
}

// An AclnnTensor lies in device memory.
type AclnnTensor struct {
	Typed
	Shape   tensor.Shape
	Strides []int
	Address int64
}

// Placeholder fails for a tensor that a kernel cannot take as it lies.
func (t *AclnnTensor) Placeholder() (*tensor.Tensor, error) {
	if t.Type.DType() == 0 || !t.Format.isPlain() {
		return nil, fmt.Errorf("aicoresim's tensors lack its type (%d) or its format (%d)", t.Type, t.Format)
	}
	stride := 1
	for i := len(t.Strides) - 1; i >= 0; i-- {
		if t.Shape[i] > 1 && t.Strides[i] != stride && t.Shape.Elements() > 0 {
			return nil, fmt.Errorf("its strides are %v; the vendor's closed operators would first make it contiguous", t.Strides)
		}
		stride *= t.Shape[i]
	}
	return tensor.Placeholder(t.Type.DType(), t.Shape...)
}

// Values are the host's numbers that stand for a tensor, in a type. They are nil if the argument has none.
func (a AclnnArgument) Values(dtype tensor.DType) (*tensor.Tensor, error) {
	if a.Text != nil && *a.Text != "" {
		return tensor.ParseValues(dtype, *a.Text)
	}
	var texts []string
	for _, scalar := range a.Scalars {
		if scalar != nil && scalar.Type.DType() != 0 {
			texts = append(texts, strings.Trim(NumberText(scalar.Type.DType(), scalar.Data), `"`))
		}
	}
	if texts == nil {
		return nil, nil
	}
	return tensor.ParseValues(dtype, strings.Join(texts, ","))
}
