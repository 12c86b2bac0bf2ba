package memory

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Role says what a kernel may do with a GM tensor.
type Role uint8

// The roles.
const (
	Input     Role = iota // only read
	Output                // every byte must be written
	InOut                 // updated in place
	Workspace             // scratch of any type
	Resident              // a program's allocation, of any type, which outlives the launch
)

// A Tensor is one allocation in GM.
type Tensor struct {
	isa.Buffer
	Type tensor.DType
	Role Role
	// Data is nil when the values are not known.
	Data []byte
}

// A Global is the GM of one launch. The zero value is empty.
type Global struct {
	Tensors []*Tensor
	top     int
}

// Allocate places a tensor on the next L2 line, as the runtime does with kernel arguments.
func (g *Global) Allocate(name string, t tensor.DType, role Role, bytes int, data []byte) {
	buffer := isa.Buffer{Name: name, Space: isa.GM, Addr: g.top, Bytes: bytes, Index: len(g.Tensors)}
	g.Tensors = append(g.Tensors, &Tensor{Buffer: buffer, Type: t, Role: role, Data: data})
	g.top += (bytes/LineBytes + 1) * LineBytes
}
