package exec

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/internal/num"
)

func TestFillEndsWithAWholeElement(t *testing.T) {
	for _, size := range []int{1, 2, 4, 8} {
		element := []byte{1, 2, 3, 4, 5, 6, 7, 8}[:size]
		whole := bytes.Repeat(element, 40/size)
		for n := range whole {
			got := make([]byte, n)
			fill(got, num.Repeated(element))
			assert.Equal(t, whole[len(whole)-n:], got)
		}
	}
}
