package host

import (
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
)

// PlaceVariable gives a __gm__ variable its place in GM, as the program starts. Its bytes follow in PutBytes.
func (c *Calls) PlaceVariable(name string, bytes int, isVolatile bool) int64 {
	r := c.runtime()
	a := &allocation{
		bytes: bytes, variable: name, name: name, data: make([]byte, bytes), resident: check.NewResident(bytes), isVolatile: isVolatile,
	}
	if !r.heap.place(a) {
		return 0
	}
	if given := r.options.Given; given != nil && given.Variable != nil {
		a.tensor = given.Variable(name, a.data)
	}
	a.resident.Overwrite(0, bytes)
	r.transfer = transfer{place: place{device: a, Region: isa.Region{Bytes: bytes, Count: 1, Stride: bytes}}}
	return a.address
}

// IsVolatile reports whether an address lies in a volatile variable.
func (r *Runtime) IsVolatile(address int64) bool {
	a := r.heap.find(address)
	return a != nil && a.isVolatile
}
