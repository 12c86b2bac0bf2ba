package host

import "github.com/aicoresim/aicoresim/internal/devkit/layout"

// TransDataTmpBytes is 0 if the call is refused. A shape has 8 bytes for each dimension.
func (c *Calls) TransDataTmpBytes(how int, srcShape, dstShape []byte) int {
	volumes, err := layout.VolumesOf(layout.Conversion(how), shapeOf(srcShape), shapeOf(dstShape))
	if err != nil {
		c.RefuseCall(invalidParam, "TransData has no scratch size: "+err.Error(), "")
		return 0
	}
	return volumes.TmpSize(layout.Conversion(how))
}

// A TransposePlan answers both of Transpose's tiling calls.
type TransposePlan struct {
	Params             [18]int
	MaxBytes, MinBytes int
}

// PlanTranspose checks a shape and tiles it.
func (c *Calls) PlanTranspose(how int, shape []byte, scratchBytes, typeSize int) (plan TransposePlan) {
	var err error
	if plan.Params, err = layout.TransposeTiling(layout.TransposeType(how), shapeOf(shape), scratchBytes, typeSize); err == nil {
		plan.MaxBytes, plan.MinBytes, err = layout.TransposeTmpSize(layout.TransposeType(how), shapeOf(shape), typeSize)
	}
	if err != nil {
		c.RefuseCall(invalidParam, "Transpose cannot be tiled: "+err.Error(), "")
	}
	return plan
}
