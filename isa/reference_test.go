package isa

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/tensor"
)

var update = flag.Bool("update", false, "rewrite docs/isa.md from the tables")

const referenceHead = `# Instructions

Made from the tables of package ` + "`isa` by `go test ./isa -update`" + `. [The kernel API](kernel-api.md) says how to call these.
A call, type or mode that a chip lacks is a ` + "`parameter`" + ` finding there. "same" repeats the column to its left.

The lists are documented by the vendor, in github.com/cannmirror/asc-devkit and the platform files of github.com/hicann/runtime.
Cycles are per repeat for 16-bit / 32-bit elements, before start-up and bank conflicts; [Accuracy](accuracy.md) gives their basis.
`

type markdown struct{ strings.Builder }

func (m *markdown) row(cells ...string) { fmt.Fprintf(m, "| %s |\n", strings.Join(cells, " | ")) }

func (m *markdown) table(title string, columns ...string) {
	fmt.Fprintf(m, "\n## %s\n\n", title)
	columns = append(columns, "A2, A3", "310B", "310P", "910")
	m.row(columns...)
	m.row(slices.Repeat([]string{"---"}, len(columns))...)
}

func (m *markdown) byArch(cell func(column int) string, first ...string) {
	short := strings.NewReplacer("bfloat", "bf", "float", "f", "uint", "u", "int", "s", ",", "")
	for i := range archs {
		switch text := cell(i); {
		case text == "":
			first = append(first, "-")
		case i > 0 && text == cell(i-1) && len(text) > len("same"):
			first = append(first, "same")
		default:
			first = append(first, short.Replace(text))
		}
	}
	m.row(first...)
}

func typeList(s typeSet) string {
	switch s {
	case anyType:
		return "any"
	case anyType &^ bf16:
		return "any but bf16"
	}
	return s.String()
}

func yes(ok bool) string { return map[bool]string{true: "yes"}[ok] }

func reference() string {
	var m markdown
	m.WriteString(referenceHead)
	m.table("Vector unit", "Instruction", "Result", "Cycles")
	for _, op := range Ops() {
		r := op.row()
		types := func(i int) string { return typeList(opTypes[op][i]) }
		if op == SetVectorMask {
			m.table("Registers, copies, cube and scalar unit", "Instruction", "Effect")
		}
		if op >= SetVectorMask {
			m.byArch(types, r.name, r.effect)
			continue
		}
		_, narrow := op.Cost(2)
		_, wide := op.Cost(4)
		m.byArch(types, r.name, r.effect, fmt.Sprintf("%d / %d", narrow, wide))
	}
	m.byArch(func(i int) string { return typeList(atomicTypes[i]) }, "SetAtomicAdd", "stores add to GM")

	m.table("Paths", "Instruction", "From", "To", "Pipe")
	for _, r := range routes {
		m.byArch(func(i int) string { return yes(r.on[i]&opTypes[r.op][i] != none) }, r.op.String(), r.from.String(), r.to.String(), r.pipe.String())
	}

	m.table("Rounding modes of Cast", "From", "To")
	for _, c := range casts {
		m.byArch(func(i int) string {
			var modes []string
			for mode := range CastOdd + 1 {
				if c.modes[i]>>mode&1 == 1 {
					modes = append(modes, strings.TrimPrefix(mode.String(), "CAST_"))
				}
			}
			return strings.Join(modes, " ")
		}, c.from.String(), c.to.String())
	}

	m.table("Features", "Feature")
	for _, f := range features {
		m.byArch(func(i int) string { return yes(slices.Contains(f.archs, archs[i])) }, f.name)
	}
	return m.String()
}

func TestReferenceIsUpToDate(t *testing.T) {
	const path = "../docs/isa.md"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(reference()), 0o644))
	}
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, reference(), string(stored), "run go test ./isa -update")
}

func TestEveryRowIsComplete(t *testing.T) {
	names := map[string]bool{}
	for _, op := range Ops() {
		r := op.row()
		assert.Equal(t, op, r.op, "an instruction before %s has no row", r.name)
		_, computes := (&Instr{Op: op, Dst: Operand{Type: tensor.Float32}}).Repeats()
		assert.Equal(t, computes, r.cost.narrow > 0 && r.cost.wide > 0, "the cost of %s", r.name)
		assert.NotEmpty(t, r.effect, "row %d", op)
		assert.NotEqual(t, support{}, opTypes[op], "no chip has %s", r.name)
		assert.False(t, names[r.name], "two rows are named %q", r.name)
		names[r.name] = true
	}
}

func TestTablesAgreeWithTheChips(t *testing.T) {
	for _, c := range chip.All() {
		assert.Equal(t, c.DataCopyPad, opTypes[DataCopyPad].on(c.Arch) != none, c.Name)
		assert.Equal(t, c.Fixpipe, opTypes[Fixpipe].on(c.Arch) != none, c.Name)
		assert.Equal(t, c.CrossCoreFlags, opTypes[CrossCoreSetFlag].on(c.Arch) != none, c.Name)
		assert.Equal(t, c.BF16, opTypes[DataCopy].on(c.Arch)&bf16 != none, c.Name)
	}
}
