// Package isa describes the instructions of an AI Core: what each is called, where it runs, which operands it takes
// on which chip, and which bytes it touches. It computes neither values nor times.
//
// An [Op] is one row of a table, in the file of its [Form]. An [Instr] is one use of it, with operands and a source line. Everything below the
// kernel API sees a kernel only as a sequence of those, and so do listeners such as traces. Kernel authors need this
// package only to ask what a chip has, with [Supports] and [SupportsCast].
package isa

import "fmt"

// The sizes that every chip shares.
const (
	BlockBytes   = 32  // the unit of UB addresses and strides
	RepeatBytes  = 256 // what the vector unit takes at a time
	FractalBytes = 512 // 16 rows of one block: what the cube unit takes at a time
	FractalRows  = 16
	MaxRepeat    = 255

	blocksPerRepeat = RepeatBytes / BlockBytes
)

// A Pipe is one of a core's instruction queues. Pipes run side by side, ordered only by flags.
type Pipe uint8

// The pipes.
const (
	S    Pipe = iota // the scalar unit, which runs the program and feeds the others
	V                // the vector unit
	M                // the cube unit
	MTE1             // copies out of L1
	MTE2             // copies out of GM
	MTE3             // copies out of UB
	FIX              // copies out of L0C
	// All stands for every pipe in a barrier.
	All
	// NumPipes is the number of real pipes.
	NumPipes = int(All)
)

func (p Pipe) String() string { return name(p, "S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL") }

// A Space is a memory.
type Space uint8

// The memories. All but GM belong to one core.
const (
	GM Space = iota
	UB
	L1
	L0A
	L0B
	L0C
	BT // the cube's bias table
	FB // the Fixpipe buffer, which has a scale for each column
	// NumSpaces is the number of memories.
	NumSpaces = int(iota)
)

func (s Space) String() string { return name(s, "GM", "UB", "L1", "L0A", "L0B", "L0C", "BT", "FB") }

// AlignBytes is the alignment of an operand's start.
func (s Space) AlignBytes() int {
	return [...]int{GM: 1, UB: BlockBytes, L1: BlockBytes, L0A: FractalBytes, L0B: FractalBytes, L0C: 64, BT: 64,
		FB: 128}[s]
}

// CopyUnitBytes is what the length of a DataCopy into the memory counts.
func (s Space) CopyUnitBytes() int {
	if s == BT || s == FB {
		return s.AlignBytes()
	}
	return BlockBytes
}

// A CoreKind says which units a core has.
type CoreKind uint8

// The kinds of core.
const (
	Coupled CoreKind = iota // cube and vector unit behind one scalar unit
	AIC                     // a cube core
	AIV                     // a vector core
)

func (k CoreKind) String() string { return name(k, "core", "aic", "aiv") }

func (k CoreKind) described() string { return name(k, "a coupled core", "an aic core", "an aiv core") }

// HasPipe reports whether cores of this kind have the pipe.
func (k CoreKind) HasPipe(p Pipe) bool {
	switch p {
	case V:
		return k != AIC
	case M, MTE1, FIX:
		return k != AIV
	}
	return p <= All
}

// HasSpace reports whether cores of this kind reach the memory.
func (k CoreKind) HasSpace(s Space) bool { return k == Coupled || s == GM || (s == UB) == (k == AIV) }

// A Core is one of the cores of a launch.
type Core struct {
	Kind CoreKind
	// Index counts the cores of one kind.
	Index int
	// Group is shared by a cube core and its vector cores.
	Group int
}

// String gives a name such as "aiv3".
func (c Core) String() string { return fmt.Sprint(c.Kind.String(), c.Index) }

func name[T ~uint8](value T, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprintf("unknown(%d)", uint8(value))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
