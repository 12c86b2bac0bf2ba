package reportjson

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANewerSchemaIsRefusedBeforeItsFieldsAreRead(t *testing.T) {
	_, err := Read(strings.NewReader(`{"schema": 2, "cycles": "many"}`))
	assert.ErrorContains(t, err, "from a newer aicoresim")
}
