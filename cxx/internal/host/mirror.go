package host

import (
	"bytes"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// Memory from GmAlloc is the host's and the kernel's at once. The program keeps its bytes, and has a twin allocation on the
// device, which it brings up to date before each launch and reads back after it.

func (r *Runtime) twin(address, count int64) (a *allocation, data []byte) {
	a = r.heap.find(address)
	if a == nil || a.freed() || address < a.address || count < 0 || count > a.end()-address {
		return nil, nil
	}
	return a, a.data[address-a.address:][:count]
}

// PutTwin brings some bytes of a twin up to date. If any differ, all of it counts as written: the host's stores are not
// followed, and one may well have stored the byte that was there.
func (c *Calls) PutTwin(address int64, current []byte) {
	if a, data := c.runtime().twin(address, int64(len(current))); a != nil && !bytes.Equal(data, current) {
		copy(data, current)
		c.runtime().overwrite(&place{device: a, Region: isa.Span(0, a.bytes)})
	}
}

// GetTwin returns some bytes of a twin.
func (c *Calls) GetTwin(address, count int64) []byte {
	_, data := c.runtime().twin(address, count)
	return data
}

// JudgeTwin is for GmFree. What kernels wrote and never read can only have been meant for the host, and so is an output.
func (c *Calls) JudgeTwin(address int64) {
	if a, _ := c.runtime().twin(address, 0); a != nil && a.written && !a.read {
		by := diag.Related{Message: "no kernel reads this memory, so it counts as an output when it is freed here", Site: c.options.Here()}
		a.resident.CopyBack(a.name, isa.Span(0, a.bytes), by, c.log)
	}
}
