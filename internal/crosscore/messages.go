package crosscore

import (
	"slices"

	"github.com/aicoresim/aicoresim/isa"
)

// The ids from IDs on are no flags of the chip's. They stand for a library's messages within a group, each from one
// core to one other, and have no limit. Adding a vector core's place in its group, 0 or 1, gives its own id.
const (
	// Request is from a vector core to the cube core.
	Request = IDs
	// Reply is from the cube core to a vector core.
	Reply = Request + VectorsInGroup
	// AnyRequest is for a wait that takes the first request to arrive, from either core.
	AnyRequest = Reply + VectorsInGroup
)

// VectorsInGroup is the number of vector cores that share a cube core.
const VectorsInGroup = 2

// IsMessage tells the id of a message from that of a flag.
func IsMessage(id int) bool { return id >= IDs }

// deliver is Set for a message.
func (b *Board[T]) deliver(from, id int, value T) (raised []int) {
	to := slices.IndexFunc(b.cores, func(c isa.Core) bool {
		if id < Reply {
			return c.Group == b.cores[from].Group && c.Kind == isa.AIC
		}
		return c.Group == b.cores[from].Group && c.Kind == isa.AIV && c.Index%VectorsInGroup == id-Reply
	})
	b.counts[counter{to, id}] = append(b.counts[counter{to, id}], value)
	return []int{to}
}
