package hostmem

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestCgroupLimits(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"version 2, set on a parent": {
			"proc/self/cgroup":                  "0::/job/step\n",
			"sys/fs/cgroup/job/step/memory.max": "max\n",
			"sys/fs/cgroup/job/memory.max":      "4096\n",
		},
		"version 1, in a container that sees only its own group": {
			"proc/self/cgroup":                           "5:cpu,cpuacct:/a\n4:memory:/docker/1f\n0::/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "4096\n",
		},
	} {
		root := fstest.MapFS{}
		for path, text := range files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		assert.Equal(t, []hostLimit{{name: "the cgroup's limit", bytes: 4096}}, cgroupLimits(root), name)
	}
	assert.Empty(t, cgroupLimits(fstest.MapFS{}))
}

func TestRefusalUnderAnAddressSpaceLimit(t *testing.T) {
	var old, now unix.Rlimit
	require.NoError(t, unix.Getrlimit(unix.RLIMIT_AS, &old))
	pages, ok := readNumber(os.DirFS("/"), "proc/self/statm")
	require.True(t, ok)
	limit := unix.Rlimit{Cur: min(old.Cur, uint64(pages*os.Getpagesize()+1<<30)), Max: old.Max}
	require.NoError(t, unix.Setrlimit(unix.RLIMIT_AS, &limit))
	defer func() { require.NoError(t, unix.Setrlimit(unix.RLIMIT_AS, &old)) }()
	require.NoError(t, unix.Getrlimit(unix.RLIMIT_AS, &now))
	if now != limit {
		t.Skip("the limit is ignored here, as it is under qemu-user")
	}

	_, err := AllocateIfRoom(1 << 30)
	assert.ErrorContains(t, err, "1.0 GiB needed, but ulimit -v")
	_, err = AllocateIfRoom(64 << 20)
	assert.NoError(t, err)
	room := Room()
	assert.NoError(t, Check(room/2, false))
	assert.Error(t, Check(room+1<<30, false))
}
