package isa

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
)

// An Op is an instruction's name, as in Ascend C. Its number may change from one release to the next.
type Op uint16

// A Form is a family of instructions that address their operands alike. Each has a file of its own.
type Form uint8

// The forms, and the fields of [Instr] that each uses.
const (
	FormElementwise Form = iota // Mask, Repeat; Scalar, Round
	FormCompare                 // Mask, Repeat, Cmp; Scalar
	FormSelect                  // Mask, Repeat, Sel, FromRegister; Scalar
	FormReduce                  // Mask, Repeat, Order
	FormBrcb                    // Repeat
	FormDequant                 // Mask, Repeat, HighHalf; Scalar
	FormGather                  // Mask, Repeat, BaseBytes
	FormGatherMask              // Mask, Repeat, Pattern
	FormTranspose               // Trans and Repeat, for TransDataTo5HD
	FormSort                    // Repeat; Pattern
	FormMerge                   // Merge, Repeat
	FormRegister                // writes or reads a register of the vector unit
	FormCopy                    // Copy, Atomic; Scalar
	FormND2NZ                   // Nd2Nz
	FormLoad                    // Load
	FormImage                   // Image, Scalar
	FormFill                    // Copy, Scalar
	FormMmad                    // Mmad; Round, for how float32 becomes HF32
	FormFixpipe                 // Fixpipe, Atomic; Src1 has a scale for each column
	FormValue                   // Scalar
	FormScalar                  // Ops, Call
	FormSync                    // Flag, Call
	numForms
)

var forms = [numForms]form{
	FormElementwise: elementwiseForm{},
	FormCompare:     compareForm{},
	FormSelect:      selectForm{},
	FormReduce:      reduceForm{},
	FormBrcb:        brcbForm{},
	FormDequant:     dequantForm{},
	FormGather:      gatherForm{},
	FormGatherMask:  gatherMaskForm{},
	FormTranspose:   transposeForm{},
	FormSort:        sortForm{},
	FormMerge:       mergeForm{},
	FormRegister:    registerForm{},
	FormCopy:        copyForm{},
	FormND2NZ:       nd2nzForm{},
	FormLoad:        loadForm{},
	FormImage:       imageForm{},
	FormFill:        fillForm{},
	FormMmad:        mmadForm{},
	FormFixpipe:     fixpipeForm{},
	FormValue:       valueForm{},
	FormScalar:      scalarForm{},
	FormSync:        syncForm{},
}

// A form gets its helpers by value, so that they need not live on the heap.
type form interface {
	rows() []row
	// validate sets the instruction's pipe, and returns its first fault.
	validate(validator) *diag.Finding
	// footprint adds the accesses of a valid instruction, reads first.
	footprint(footprint) []Access
	// sizes describes an instruction's extent for a trace.
	sizes(*Instr) string
}

// A vectorForm is one that the vector unit computes. Its time follows from its repeats, and from the rate in its row.
type vectorForm interface {
	form
	repeats(*Instr) int
}

const opsPerForm = 64

// NumOps is above every Op, and so the length of a table by instruction.
const NumOps = int(numForms) * opsPerForm

// A row describes one instruction. Which chips have it, and for which types, is part of each chip's data.
type row struct {
	op   Op
	name string
	// effect goes on from the name, as a comment on the call does.
	effect string
	// sources is the number of tensors that a vector instruction reads.
	sources int
	// scalar marks one that takes a scalar, and accumulates one that reads its destination.
	scalar, accumulates bool
	// ownCall marks an element-wise instruction whose call in package ascendc is written by hand, not generated.
	ownCall bool
	cost    vectorCost
}

// A vectorCost is the time of an instruction when no UB banks conflict.
type vectorCost struct {
	startup Startup
	// narrow and wide are the cycles per repeat, for elements of up to 16 bits and for wider ones.
	narrow, wide int
}

// fullRate is the cost of most.
var fullRate = vectorCost{StartupPlain, 1, 1}

// Startup is the class of a vector instruction's start-up cost. The chip gives each class its cycles.
type Startup uint8

// The classes of start-up.
const (
	StartupPlain Startup = iota
	StartupSlow
	StartupBlockReduce
	StartupWholeReduce
)

// table has each form's rows, in the order of their numbers.
var table = func() (rows [numForms][]row) {
	for f, form := range forms {
		rows[f] = form.rows()
		slices.SortFunc(rows[f], func(a, b row) int { return cmp.Compare(a.op, b.op) })
	}
	return rows
}()

// Ops lists every instruction.
func Ops() (ops []Op) {
	for _, rows := range table {
		for _, r := range rows {
			ops = append(ops, r.op)
		}
	}
	return ops
}

func (op Op) row() *row { return &table[op/opsPerForm][op%opsPerForm] }

func (op Op) String() string { return op.row().name }

// Form is the way the instruction addresses its operands.
func (op Op) Form() Form { return Form(op / opsPerForm) }

// Accumulates reports whether a vector instruction reads its destination.
func (op Op) Accumulates() bool { return op.row().accumulates }

// Cost gives a vector instruction's start-up class, and its cycles per repeat when no UB banks conflict.
func (op Op) Cost(elementBytes int) (startup Startup, cyclesPerRepeat int) {
	cost := op.row().cost
	if elementBytes <= 2 {
		return cost.startup, cost.narrow
	}
	return cost.startup, cost.wide
}

// Repeats counts the repeats of an instruction that the vector unit computes. For any other, ok is false.
func (in *Instr) Repeats() (repeats int, ok bool) {
	f, ok := forms[in.Op.Form()].(vectorForm)
	if !ok {
		return 0, false
	}
	return f.repeats(in), true
}
