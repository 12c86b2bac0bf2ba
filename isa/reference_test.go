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
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/tensor"
)

var update = flag.Bool("update", false, "rewrite what is generated from the tables")

const referenceHead = `# Instructions

Made from the tables of package ` + "`isa` and from `chip/data/support.toml` by `go test ./isa -update`" + `.
[The kernel API](kernel-api.md) says how to call these, and [Chips](chips.md#what-it-supports) how to change what a chip has.
A call, type or mode that a chip lacks is a ` + "`parameter`" + ` finding there. "same" repeats the column to its left.

The lists are documented by the vendor, in github.com/cannmirror/asc-devkit and the platform files of github.com/hicann/runtime.
Cycles are per repeat for 16-bit / 32-bit elements, before start-up and bank conflicts; [Accuracy](accuracy.md) gives their basis.
`

type markdown struct{ strings.Builder }

func (m *markdown) row(cells ...string) { fmt.Fprintf(m, "| %s |\n", strings.Join(cells, " | ")) }

func (m *markdown) table(title string, heads ...string) {
	fmt.Fprintf(m, "\n## %s\n\n", title)
	heads = append(heads, "A2, A3", "310B", "310P", "910")
	m.row(heads...)
	m.row(slices.Repeat([]string{"---"}, len(heads))...)
}

func (m *markdown) byArch(cell func(*chip.Chip) string, first ...string) {
	short := strings.NewReplacer("bfloat", "bf", "float", "f", "uint", "u", "int", "s", ",", "")
	previous := ""
	for _, c := range columns() {
		text := cell(c)
		switch {
		case text == "":
			first = append(first, "-")
		case text == previous && len(text) > len("same"):
			first = append(first, "same")
		default:
			first = append(first, short.Replace(text))
		}
		previous = text
	}
	m.row(first...)
}

// columns has a chip of each architecture.
func columns() (chips []*chip.Chip) {
	all := chip.All()
	for _, arch := range []chip.Arch{chip.Arch2201, chip.Arch3002, chip.Arch2002, chip.Arch1001} {
		chips = append(chips, all[slices.IndexFunc(all, func(c *chip.Chip) bool { return c.Arch == arch })])
	}
	return chips
}

func typeList(s typeSet) string {
	const anyType typeSet = 1<<num.NumTypes - 1
	switch s {
	case anyType:
		return "any"
	case anyType &^ (1 << tensor.BFloat16):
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
		types := func(c *chip.Chip) string { return typeList(typesOn(c, opTypes[op])) }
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
	m.byArch(func(c *chip.Chip) string { return typeList(typesOn(c, atomicTypes)) }, "SetAtomicAdd", "stores add to GM")

	m.table("Paths", "Instruction", "From", "To", "Pipe")
	for _, r := range routes {
		open := func(c *chip.Chip) string { return yes(r.openOn(c) && typesOn(c, opTypes[r.op]) != 0) }
		m.byArch(open, r.op.String(), r.from.String(), r.to.String(), r.pipe.String())
	}

	m.table("Rounding modes of Cast", "From", "To")
	for _, cast := range chip.Entries("cast") {
		from, to := castTypes(&cast)
		m.byArch(func(c *chip.Chip) string {
			var modes []string
			for mode := range CastOdd + 1 {
				if SupportsCast(c, to, from, mode) {
					modes = append(modes, strings.TrimPrefix(mode.String(), "CAST_"))
				}
			}
			return strings.Join(modes, " ")
		}, from.String(), to.String())
	}

	m.table("Features", "Feature", "Name")
	for f, entry := range features {
		m.byArch(func(c *chip.Chip) string { return yes(Has(c, Feature(f))) }, entry.Meaning, "`"+entry.Name+"`")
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
		offered := func(c *chip.Chip) bool { return typesOn(c, opTypes[op]) != 0 }
		assert.True(t, slices.ContainsFunc(columns(), offered), "no chip has %s: give it an entry in chip/data/support.toml", r.name)
		assert.False(t, names[r.name], "two rows are named %q", r.name)
		names[r.name] = true
	}
}
