package toolchain

import (
	"fmt"
	"path"
	"path/filepath"
)

// forwarders are generated headers that only include one of the repository's, by their paths in one folder.
type forwarders map[string]string

// anchor is on the include path, deep enough for a header's name to start with "../" a few times.
const anchor = "a/b/c/d"

// forward supplies the header that the compiler has missed from the project's repository, and reports whether it could.
func (b *builder) forward(messages string, f forwarders) bool {
	m := missingHeader.FindStringSubmatch(messages)
	if m == nil || b.Operator == nil {
		return false
	}
	header := m[3] + m[4]
	name, found := path.Join(anchor, header), b.Operator.FindHeader(header, m[1])
	if found == "" || f[name] != "" || !filepath.IsLocal(name) {
		return false
	}
	f[name], f[anchor+"/.anchor"] = fmt.Sprintf("#include \"%s\"\n", found), ""
	return true
}

func (b *builder) forwarderFlags(f forwarders) ([]string, error) {
	if len(f) == 0 {
		return nil, nil
	}
	dir, err := b.cache.files("forwarders", f)
	return []string{"-I", filepath.Join(dir, anchor)}, err
}
