package symbols

import (
	"debug/dwarf"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/tensor"
)

// A Layout is a C++ type as its bytes lie: a number, a pointer, a struct, or an array of one of those.
type Layout struct {
	// Name is the type's own, without its scope. That of a pointer or an array is its element's.
	Name string
	// Bytes are those of one element.
	Bytes int
	// DType is that of a number, or of the numbers that a pointer points at. A bool is a uint8.
	DType   tensor.DType
	Pointer bool
	// Dims are those of an array.
	Dims   []int
	Fields []Field
}

// A Field is a member of a struct, or a parameter of a function.
type Field struct {
	Name        string
	OffsetBytes int
	Type        Layout
}

// Structs finds the user's structs that have some names, without their scopes.
func (t *Table) Structs(wanted func(name string) bool) map[string]Layout {
	found := map[string]Layout{}
	reader := t.debug.Reader()
	for entry, _ := reader.Next(); entry != nil; entry, _ = reader.Next() { // an error ends the list
		name := nameOf(entry)
		switch entry.Tag {
		case dwarf.TagCompileUnit:
			continue
		case dwarf.TagNamespace:
			if name != "std" && !strings.HasPrefix(name, "__") {
				continue
			}
		case dwarf.TagStructType, dwarf.TagClassType, dwarf.TagTypedef:
			if _, known := found[name]; !known && entry.Val(dwarf.AttrDeclaration) == nil && wanted(name) {
				found[name] = t.layoutOf(entry)
			}
		}
		reader.SkipChildren()
	}
	return found
}

// Parameters are those of the function at an address. Their offsets mean nothing.
func (t *Table) Parameters(address uint64) (parameters []Field) {
	f, reader := t.code.functionAt(address), t.debug.Reader()
	if _, err := reader.SeekPC(address); err != nil || f == nil {
		return nil
	}
	for entry, _ := reader.Next(); entry != nil; entry, _ = reader.Next() {
		if entry.Tag == dwarf.TagSubprogram && entry.Val(dwarf.AttrLowpc) == f.start {
			for _, child := range t.childrenOf(entry) {
				if child.Tag == dwarf.TagFormalParameter {
					parameters = append(parameters, Field{Name: nameOf(child), Type: t.typeOf(child)})
				}
			}
			break
		}
	}
	return parameters
}

func nameOf(entry *dwarf.Entry) string {
	name, _ := entry.Val(dwarf.AttrName).(string)
	return name
}

func numberOf(entry *dwarf.Entry, attr dwarf.Attr) int {
	number, _ := entry.Val(attr).(int64)
	return int(number)
}

func (t *Table) childrenOf(parent *dwarf.Entry) (children []*dwarf.Entry) {
	reader := t.debug.Reader()
	reader.Seek(parent.Offset)
	if _, err := reader.Next(); err != nil || !parent.Children {
		return nil
	}
	for entry, _ := reader.Next(); entry != nil && entry.Tag != 0; entry, _ = reader.Next() {
		children = append(children, entry)
		reader.SkipChildren()
	}
	return children
}

func (t *Table) typeEntry(of *dwarf.Entry) *dwarf.Entry {
	offset, typed := of.Val(dwarf.AttrType).(dwarf.Offset)
	if !typed {
		return nil
	}
	reader := t.debug.Reader()
	reader.Seek(offset)
	entry, _ := reader.Next()
	return entry
}

func (t *Table) typeOf(entry *dwarf.Entry) Layout { return t.layoutOf(t.typeEntry(entry)) }

func (t *Table) layoutOf(entry *dwarf.Entry) Layout {
	if entry == nil {
		return Layout{Name: "void"}
	}
	l := Layout{Name: nameOf(entry), Bytes: numberOf(entry, dwarf.AttrByteSize)}
	switch entry.Tag {
	case dwarf.TagBaseType:
		l.DType = numberType(numberOf(entry, dwarf.AttrEncoding), l.Bytes)
	case dwarf.TagTypedef:
		name := l.Name
		if l = t.typeOf(entry); !l.Pointer && l.Dims == nil {
			l.Name = name
		}
	case dwarf.TagConstType, dwarf.TagVolatileType, dwarf.TagRestrictType, dwarf.TagEnumerationType:
		l = t.typeOf(entry)
	case dwarf.TagPointerType:
		l = t.pointerTo(t.typeEntry(entry))
	case dwarf.TagArrayType:
		l = t.typeOf(entry)
		var dims []int
		for _, axis := range t.childrenOf(entry) {
			dims = append(dims, max(numberOf(axis, dwarf.AttrCount), numberOf(axis, dwarf.AttrUpperBound)+1))
		}
		l.Dims = append(dims, l.Dims...)
	case dwarf.TagStructType, dwarf.TagClassType:
		if l.DType = narrowFloats()[l.Name]; l.DType == 0 {
			l.Fields = t.fieldsOf(entry)
		}
	}
	return l
}

// pointerTo does not look into a struct, which may point at its own kind.
func (t *Table) pointerTo(target *dwarf.Entry) Layout {
	l := Layout{Bytes: 8, Pointer: true}
	for ; target != nil && l.DType == 0 && target.Tag != dwarf.TagPointerType; target = t.typeEntry(target) {
		if l.Name == "" {
			l.Name = nameOf(target)
		}
		if l.DType = narrowFloats()[nameOf(target)]; target.Tag == dwarf.TagBaseType {
			l.DType = t.layoutOf(target).DType
		}
	}
	if l.Name == "" {
		l.Name = "void"
	}
	return l
}

// narrowFloats are the classes of include/aicoresim/half.h.
func narrowFloats() map[string]tensor.DType {
	return map[string]tensor.DType{"Float16<10>": tensor.Float16, "Float16<7>": tensor.BFloat16}
}

func (t *Table) fieldsOf(entry *dwarf.Entry) (fields []Field) {
	suffix := ""
	for _, child := range t.childrenOf(entry) {
		offset, placed := child.Val(dwarf.AttrDataMemberLoc).(int64)
		switch {
		case !placed || child.Val(dwarf.AttrBitSize) != nil:
		case child.Tag == dwarf.TagInheritance:
			base := t.typeOf(child)
			if strings.HasPrefix(strings.TrimPrefix(base.Name, "Movable"), "TilingDef<") {
				suffix = "_" // TILING_DATA_FIELD_DEF adds it
			}
			for _, field := range base.Fields {
				field.OffsetBytes += int(offset)
				fields = append(fields, field)
			}
		case child.Tag == dwarf.TagMember:
			field := Field{nameOf(child), int(offset), t.typeOf(child)}
			if field.Type.DType != 0 {
				field.Name = strings.TrimSuffix(field.Name, suffix)
			}
			fields = append(fields, field)
		}
	}
	return fields
}

func numberType(encoding, bytes int) tensor.DType {
	const float, signed, signedChar = 4, 5, 6 // DW_ATE_
	switch encoding {
	case float:
		return map[int]tensor.DType{4: tensor.Float32, 8: tensor.Float64}[bytes]
	case signed, signedChar:
		return map[int]tensor.DType{1: tensor.Int8, 2: tensor.Int16, 4: tensor.Int32, 8: tensor.Int64}[bytes]
	}
	return map[int]tensor.DType{1: tensor.Uint8, 2: tensor.Uint16, 4: tensor.Uint32, 8: tensor.Uint64}[bytes]
}

// Count is the number of elements: 1, unless it is an array.
func (l Layout) Count() int { return tensor.Shape(l.Dims).Elements() }

// Numbers lists a struct's numbers and arrays of numbers. One within another struct is named as in "outer.inner".
func (l Layout) Numbers() (numbers []Field) {
	for _, field := range l.Fields {
		if field.Type.DType != 0 && !field.Type.Pointer {
			numbers = append(numbers, field)
			continue
		}
		for i := range field.Type.Count() {
			prefix := field.Name + "."
			if field.Type.Dims != nil {
				prefix += strconv.Itoa(i) + "."
			}
			for _, inner := range field.Type.Numbers() {
				inner.Name, inner.OffsetBytes = prefix+inner.Name, field.OffsetBytes+i*field.Type.Bytes+inner.OffsetBytes
				numbers = append(numbers, inner)
			}
		}
	}
	return numbers
}
