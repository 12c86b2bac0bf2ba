package ascendc

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
)

// The compiler compares the structs that Go converts. These two pairs it cannot.
func TestStructsMatchTheirUntypedTwins(t *testing.T) {
	twins := map[reflect.Type]reflect.Type{
		reflect.TypeFor[Repeat]():      reflect.TypeFor[devkit.Repeat](),
		reflect.TypeFor[TCubeTiling](): reflect.TypeFor[matmul.Tiling](),
	}
	for typed, untyped := range twins {
		require.Equal(t, typed.NumField(), untyped.NumField(), typed)
		for i := range typed.NumField() {
			ours, theirs := typed.Field(i), untyped.Field(i)
			assert.Equal(t, ours.Name, theirs.Name)
			assert.Equal(t, ours.Type.Kind(), theirs.Type.Kind(), ours.Name)
			assert.True(t, ours.Type.ConvertibleTo(theirs.Type), ours.Name)
		}
	}
}
