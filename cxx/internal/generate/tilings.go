package main

import (
	"reflect"

	"github.com/aicoresim/aicoresim/internal/devkit/norm"
	"github.com/aicoresim/aicoresim/internal/devkit/shape"
	"github.com/aicoresim/aicoresim/internal/devkit/softmax"
)

// tilings are the structs that a host fills in for a library, by their names in Ascend C.
var tilings = []struct {
	name string
	of   reflect.Type
}{
	{"BatchNormTiling", reflect.TypeFor[norm.BatchNormTiling]()},
	{"DeepNormTiling", reflect.TypeFor[norm.LayerNormTiling]()},
	{"GroupNormTiling", reflect.TypeFor[norm.GroupNormTiling]()},
	{"LayerNormGradBetaTiling", reflect.TypeFor[norm.LayerNormGradBetaTiling]()},
	{"LayerNormGradTiling", reflect.TypeFor[norm.LayerNormGradTiling]()},
	{"LayerNormSeparateTiling", reflect.TypeFor[norm.LayerNormSeparateTiling]()},
	{"LayerNormTiling", reflect.TypeFor[norm.LayerNormTiling]()},
	{"LogSoftMaxTiling", reflect.TypeFor[softmax.Tiling]()},
	{"PadTiling", reflect.TypeFor[shape.PadTiling]()},
	{"RmsNormTiling", reflect.TypeFor[norm.RmsNormTiling]()},
	{"SoftMaxTiling", reflect.TypeFor[softmax.Tiling]()},
	{"UnPadTiling", reflect.TypeFor[shape.UnPadTiling]()},
}

// cppTilings lists each tiling with its struct on the wire, and each field with its type and its member there.
func cppTilings() []byte {
	var t text
	t.line("%s// The includer defines AICORESIM_TILING and AICORESIM_FIELD.", warning)
	for _, tiling := range tilings {
		t.line("\nAICORESIM_TILING(%s, %s,", tiling.name, structName(tiling.of))
		for field := range tiling.of.Fields() {
			name := memberName(field)
			switch field.Type.Kind() {
			case reflect.Bool:
				t.line("    AICORESIM_FIELD(bool, %s, %[1]s)", name)
			case reflect.Float32:
				t.line("    AICORESIM_FIELD(float, %s, %[1]s)", name)
			default:
				t.line("    AICORESIM_FIELD(uint32_t, %s, %[1]s)", name)
			}
		}
		t.line(")")
	}
	t.line("\n#undef AICORESIM_FIELD\n#undef AICORESIM_TILING")
	return []byte(t.String())
}
