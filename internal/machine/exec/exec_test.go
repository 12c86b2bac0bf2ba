package exec

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/isa"
)

func TestEveryInstructionWithOperandsHasAnEffect(t *testing.T) {
	for _, op := range isa.Ops() {
		form := op.Form()
		hasOperands := op != isa.SetVectorMask && form != isa.FormScalar && form != isa.FormSync
		assert.Equal(t, hasOperands, effects[op].compute != nil, op)
	}
}
