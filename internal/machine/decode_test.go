package machine

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/isa"
)

// changeEach changes each number and bool under v in turn, and calls visit with its path while it is changed.
func changeEach(v reflect.Value, path string, visit func(path string)) {
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			changeEach(v.Field(i), path+"."+v.Type().Field(i).Name, visit)
		}
		return
	case v.Kind() == reflect.Array:
		changeEach(v.Index(v.Len()-1), path, visit)
		return
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	default:
		return
	}
	visit(path)
	v.SetZero()
}

// A field that is added to an instruction fails this test until alike compares it, or it is listed here.
func TestEveryFieldTellsDecodedInstructionsApart(t *testing.T) {
	notNeeded := []string{
		".Pipe",                                               // follows from the rest
		".Dst.Addr", ".Src0.Addr", ".Src1.Addr", ".Src2.Addr", // compared as places
		".Src1.BypassL2", ".Src2.BypassL2", ".Src2.BlkStride", ".Src2.RepStride", ".Src2.Type", // never read
		".Pattern", ".HighHalf", ".BaseBytes", ".Ops", ".Step", ".Flag.Src", ".Flag.Dst", ".Flag.Mode", ".Flag.Unit", ".Flag.Among", ".Flag.ID", // of forms that are not kept
	}
	var in isa.Instr
	changeEach(reflect.ValueOf(&in).Elem(), "", func(path string) {
		compared := false
		for form := range isa.FormSync {
			compared = compared || keptForms>>form&1 == 1 && !alike(&in, new(isa.Instr), form)
		}
		assert.Equal(t, !slices.Contains(notNeeded, path), compared, path)
	})
}
