package symbols

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
)

// machinery is the namespace of the code that starts a kernel.
const machinery = "aicoresim::"

// Site resolves a chain of return addresses, innermost first. The site's line is the innermost of the user's. Its stack
// has the function of the API that this line called, then the user's frames down to the kernel's entry or to main.
// Frames of the standard library, and those without lines, are left out.
//
// Equal stacks give the same pointer, which is never nil.
func (t *Table) Site(returnAddresses []uint64) *diag.Site {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.chain = t.chain[:0]
	for _, address := range returnAddresses {
		t.chain = binary.LittleEndian.AppendUint64(t.chain, address)
	}
	if site, ok := t.chains[string(t.chain)]; ok {
		return site
	}
	var frames []diag.Frame
	for _, address := range returnAddresses {
		frames = append(frames, t.framesAt(address)...)
	}
	site := t.siteOf(frames)
	key := fmt.Sprint(site.Stack)
	if t.stacks[key] == nil {
		t.stacks[key] = site
	}
	t.chains[string(t.chain)] = t.stacks[key]
	return t.stacks[key]
}

func (t *Table) siteOf(frames []diag.Frame) *diag.Site {
	user := slices.IndexFunc(frames, func(f diag.Frame) bool { return !strings.HasPrefix(f.File, t.includeDir) })
	if user < 0 {
		return &diag.Site{}
	}
	end := user + 1
	for end < len(frames) && !strings.HasPrefix(frames[end].Function, machinery) {
		end++
	}
	// A launch is rewritten to a lambda that calls the kernel.
	if end < len(frames) && end-1 > user && strings.HasSuffix(frames[end-1].Function, lambda) {
		end--
	}
	return &diag.Site{Frame: frames[user], Stack: frames[max(0, user-1):end]}
}

// framesAt gives the frames of one return address, innermost first: several where functions were inlined.
func (t *Table) framesAt(returnAddress uint64) []diag.Frame {
	frames, ok := t.frames[returnAddress]
	if !ok {
		call := returnAddress - 1
		if u := t.unitAt(call); u != nil {
			frames = slices.DeleteFunc(u.framesAt(call), isForeign)
		}
		t.frames[returnAddress] = frames
	}
	return frames
}

// isForeign picks the frames that are neither the user's nor the API's.
func isForeign(f diag.Frame) bool {
	return f.Function == "" || f.File == "" || strings.HasPrefix(f.File, "/usr/include/") ||
		strings.Contains(f.File, "/include/c++/")
}

// unitAt is the translation unit whose code holds an address, or nil.
func (t *Table) unitAt(address uint64) *unit {
	entries := t.debug.Reader()
	root, err := entries.SeekPC(address)
	if err != nil {
		return nil
	}
	if t.units[root.Offset] == nil {
		t.units[root.Offset] = readUnit(t.debug, root, entries)
	}
	return t.units[root.Offset]
}
