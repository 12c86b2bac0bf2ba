package symbols

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"iter"
	"slices"
)

// code is an executable's instructions, and the functions that they make up.
type code struct {
	machine   elf.Machine
	start     uint64
	text      []byte
	functions []*function // by address
	named     map[string][]*function
}

type function struct {
	start, end uint64
	names      []string // a constructor has two
	reaches    []string // nil until asked for
}

func readCode(file *elf.File) (*code, error) {
	section := file.Section(".text")
	if section == nil {
		return nil, errors.New("it has no code")
	}
	text, err := section.Data()
	if err != nil {
		return nil, err
	}
	symbols, err := file.Symbols()
	if err != nil {
		return nil, err
	}
	c := &code{machine: file.Machine, start: section.Addr, text: text, named: map[string][]*function{}}
	slices.SortFunc(symbols, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	for _, s := range symbols {
		inText := s.Value >= c.start && s.Value+s.Size <= c.start+uint64(len(text))
		if elf.ST_TYPE(s.Info) != elf.STT_FUNC || s.Size == 0 || !inText {
			continue
		}
		if n := len(c.functions); n == 0 || c.functions[n-1].start != s.Value {
			c.functions = append(c.functions, &function{start: s.Value, end: s.Value + s.Size})
		}
		f := c.functions[len(c.functions)-1]
		f.names, c.named[s.Name] = append(f.names, s.Name), append(c.named[s.Name], f)
	}
	return c, nil
}

// Reaches lists the mangled names of all that the function at an address calls, directly or not, in sorted order.
// Calls through pointers and into shared libraries are not seen. The caller must not change the list.
func (t *Table) Reaches(address uint64) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	root := t.code.functionAt(address)
	if root == nil {
		return nil
	}
	if root.reaches != nil {
		return root.reaches
	}
	root.reaches = []string{}
	seen := map[*function]bool{}
	for queue := []*function{root}; len(queue) > 0; queue = queue[1:] {
		for target := range t.code.targets(queue[0]) {
			if f := t.code.functionAt(target); f != nil && f.start == target && !seen[f] {
				seen[f] = true
				queue = append(queue, f)
				root.reaches = append(root.reaches, f.names...)
			}
		}
	}
	slices.Sort(root.reaches)
	return root.reaches
}

// CubeSuffix ends the symbols of a program's second build, which is for its cube cores.
const CubeSuffix = ".cube"

// InCubeBuild returns the start of the second build's version of the function at an address, or 0 if there is none.
func (t *Table) InCubeBuild(address uint64) uint64 {
	own := t.code.functionAt(address)
	if own == nil {
		return 0
	}
	// Static functions may share a name. Both builds have them in the same order.
	name := own.names[0]
	versions := t.code.named[name+CubeSuffix]
	if i := slices.Index(t.code.named[name], own); i < len(versions) {
		return versions[i].start
	}
	return 0
}

func (c *code) functionAt(address uint64) *function {
	i, found := slices.BinarySearchFunc(c.functions, address, func(f *function, address uint64) int {
		return compareRange(f.start, f.end, address)
	})
	if !found {
		return nil
	}
	return c.functions[i]
}

// targets yields the target of whatever looks like a call in f. Instructions of amd64 are not told from their operands,
// but an operand that passes for a call to the very start of a function is most unlikely.
func (c *code) targets(f *function) iter.Seq[uint64] {
	const amd64Call, arm64BL = 0xe8, 0b100101
	text := c.text[f.start-c.start : f.end-c.start]
	return func(yield func(uint64) bool) {
		for i := range text {
			var distance int32
			switch rest := text[i:]; {
			case c.machine == elf.EM_X86_64 && len(rest) >= 5 && rest[0] == amd64Call:
				distance = 5 + int32(binary.LittleEndian.Uint32(rest[1:]))
			case c.machine == elf.EM_AARCH64 && len(rest) >= 4 && i%4 == 0 && rest[3]>>2 == arm64BL:
				distance = int32(binary.LittleEndian.Uint32(rest)) << 6 >> 4 // 26 signed bits count words
			default:
				continue
			}
			if !yield(f.start + uint64(i) + uint64(distance)) {
				return
			}
		}
	}
}
