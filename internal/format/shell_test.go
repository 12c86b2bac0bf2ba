package format

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestShellReadsBackWhatWasQuoted(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	words := []string{"x=4x4", "", "it's", "a b", "$HOME", "`id`", `a\"b`, "*", "~", "a;b", "#", "输入.npy", "a\nb"}
	out, err := exec.Command("sh", "-c", "printf '%s|' "+ShellJoin(words)).Output()
	require.NoError(t, err)
	assert.Equal(t, strings.Join(words, "|")+"|", string(out))
}
