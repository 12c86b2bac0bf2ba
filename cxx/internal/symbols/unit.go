package symbols

import (
	"cmp"
	"debug/dwarf"
	"path"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
)

// lambda stands for the name that a closure lacks.
const lambda = "lambda"

// A unit is what DWARF says of one translation unit. Whatever cannot be decoded is missing from it.
type unit struct {
	directory string
	lines     []lineRange // by address
	bodies    []body      // an inlined one follows the body that it is part of
	scopes    map[dwarf.Offset]scope
}

// A lineRange is a run of instructions from one source line.
type lineRange struct {
	start, end uint64
	file       *dwarf.LineFile
	line       int
}

// A body is the code of a function, on its own or inlined.
type body struct {
	scope    dwarf.Offset
	ranges   [][2]uint64
	inlined  bool
	callFile *dwarf.LineFile
	callLine int
}

// A scope is a namespace, a class or a function.
type scope struct {
	name   string
	parent dwarf.Offset
	// declaration has the name and the parent of a definition that stands apart from it.
	declaration dwarf.Offset
}

// readUnit reads the unit of root, whose children come next in entries.
func readUnit(debug *dwarf.Data, root *dwarf.Entry, entries *dwarf.Reader) *unit {
	u := &unit{scopes: map[dwarf.Offset]scope{}}
	u.directory, _ = root.Val(dwarf.AttrCompDir).(string)
	if lines, err := debug.LineReader(root); err == nil && lines != nil {
		files := u.readLines(lines)
		u.readScopes(debug, entries, files)
	}
	return u
}

func (u *unit) readLines(lines *dwarf.LineReader) []*dwarf.LineFile {
	var row dwarf.LineEntry
	for last := (dwarf.LineEntry{EndSequence: true}); lines.Next(&row) == nil; last = row {
		if !last.EndSequence && last.Address < row.Address {
			u.lines = append(u.lines, lineRange{last.Address, row.Address, last.File, last.Line})
		}
		if row.Line == 0 && !last.EndSequence { // code that the compiler added belongs with what precedes it
			row.File, row.Line = last.File, last.Line
		}
	}
	slices.SortFunc(u.lines, func(a, b lineRange) int { return cmp.Compare(a.start, b.start) })
	return lines.Files()
}

func (u *unit) readScopes(debug *dwarf.Data, entries *dwarf.Reader, files []*dwarf.LineFile) {
	for parents := []dwarf.Offset{0}; len(parents) > 0; {
		e, err := entries.Next()
		if e == nil || err != nil {
			return
		}
		parent := parents[len(parents)-1]
		name, _ := e.Val(dwarf.AttrName).(string)
		switch e.Tag {
		case 0:
			parents = parents[:len(parents)-1]
			continue
		case dwarf.TagLexDwarfBlock:
			if e.Children {
				parents = append(parents, parent)
			}
			continue
		case dwarf.TagSubprogram, dwarf.TagInlinedSubroutine:
			u.addBody(debug, e, files)
		case dwarf.TagNamespace, dwarf.TagClassType, dwarf.TagStructType, dwarf.TagUnionType:
			if name == "std" || name == "__gnu_cxx" { // most of a unit, and no part of any site
				entries.SkipChildren()
				continue
			}
		default:
			entries.SkipChildren()
			continue
		}
		declaration, _ := cmp.Or(e.Val(dwarf.AttrSpecification), e.Val(dwarf.AttrAbstractOrigin)).(dwarf.Offset)
		u.scopes[e.Offset] = scope{name, parent, declaration}
		if e.Children {
			parents = append(parents, e.Offset)
		}
	}
}

func (u *unit) addBody(debug *dwarf.Data, e *dwarf.Entry, files []*dwarf.LineFile) {
	if e.Val(dwarf.AttrLowpc) == nil && e.Val(dwarf.AttrRanges) == nil {
		return
	}
	ranges, err := debug.Ranges(e)
	if err != nil {
		return
	}
	b := body{scope: e.Offset, ranges: ranges, inlined: e.Tag == dwarf.TagInlinedSubroutine}
	if file, ok := e.Val(dwarf.AttrCallFile).(int64); ok && uint64(file) < uint64(len(files)) {
		line, _ := e.Val(dwarf.AttrCallLine).(int64)
		b.callFile, b.callLine = files[file], int(line)
	}
	u.bodies = append(u.bodies, b)
}

// framesAt gives the frames of an instruction, innermost first.
func (u *unit) framesAt(address uint64) []diag.Frame {
	i, found := slices.BinarySearchFunc(u.lines, address, func(r lineRange, address uint64) int {
		return compareRange(r.start, r.end, address)
	})
	if !found {
		return nil
	}
	var frames []diag.Frame
	file, line := u.lines[i].file, u.lines[i].line
	for _, b := range slices.Backward(u.bodies) {
		if !slices.ContainsFunc(b.ranges, func(r [2]uint64) bool { return compareRange(r[0], r[1], address) == 0 }) {
			continue
		}
		frames = append(frames, diag.Frame{Function: u.nameOf(b.scope), File: u.pathOf(file), Line: line})
		if !b.inlined {
			break
		}
		file, line = b.callFile, b.callLine
	}
	return frames
}

// compareRange says whether the range from start up to end lies before an address, holds it, or lies after it.
func compareRange(start, end, address uint64) int {
	switch {
	case end <= address:
		return -1
	case start > address:
		return 1
	}
	return 0
}

func (u *unit) pathOf(file *dwarf.LineFile) string {
	switch {
	case file == nil:
		return ""
	case path.IsAbs(file.Name):
		return path.Clean(file.Name)
	}
	return path.Join(u.directory, file.Name)
}

// nameOf qualifies a scope's name, without template arguments. It is empty for one of the standard library.
func (u *unit) nameOf(offset dwarf.Offset) string {
	s, ok := u.scopes[offset]
	if !ok {
		return ""
	}
	if s.declaration != 0 {
		return u.nameOf(s.declaration)
	}
	name := s.name
	if !strings.HasPrefix(name, "operator<") {
		name, _, _ = strings.Cut(name, "<")
	}
	if name == "operator()" && u.isAnonymous(s.parent) {
		name = lambda
	}
	outer := u.nameOf(s.parent)
	if outer == "" || name == "" {
		return outer + name
	}
	return outer + "::" + name
}

func (u *unit) isAnonymous(offset dwarf.Offset) bool {
	name := u.scopes[offset].name
	return name == "" || strings.HasPrefix(name, "<")
}
