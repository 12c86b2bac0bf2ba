package isa

import (
	"strings"

	"github.com/aicoresim/aicoresim/chip"
)

// The types of atomic stores, and of the library's ND2NZ copies by their destination.
var (
	atomicTypes        = typesEntry("SetAtomicAdd")
	nd2nzSequenceTypes = [NumSpaces]*chip.Entry{UB: typesEntry("ND2NZIntoUB"), L1: typesEntry("ND2NZIntoL1")}
)

// A route is a copy between two memories, and the pipe that makes it.
type route struct {
	op       Op
	from, to Space
	pipe     Pipe
	entry    *chip.Entry
}

var routes = func() (routes []route) {
	ops := Ops()
	spaces := []Space{GM, UB, L1, L0A, L0B, L0C, BT, FB}
	pipes := []Pipe{V, MTE1, MTE2, MTE3, FIX}
	for _, entry := range chip.Entries("path") {
		parts := strings.Split(entry.Name, ".")
		routes = append(routes, route{
			op: named(ops, parts[0]), from: named(spaces, parts[1]), to: named(spaces, parts[2]),
			pipe: named(pipes, entry.Pipe), entry: &entry,
		})
	}
	return routes
}()

// findRoute gives nil for a copy that no chip has.
func findRoute(op Op, from, to Space) *route {
	for i := range routes {
		r := &routes[i]
		if r.op == op && r.from == from && r.to == to {
			return r
		}
	}
	return nil
}

func (r *route) openOn(c *chip.Chip) bool { return r != nil && c.Offers(r.entry) != 0 }

// events lists the pipes that can wait for each pipe, if a core has both.
var events = [...][]Pipe{
	S:    {V, MTE2, MTE3},
	V:    {S, M, MTE1, MTE2, MTE3},
	M:    {S, V, MTE1, MTE2, FIX},
	MTE1: {V, M, MTE2, MTE3, FIX},
	MTE2: {S, V, M, MTE1, MTE3, FIX},
	MTE3: {S, V, MTE1, MTE2},
	FIX:  {S, M, MTE1, MTE2, MTE3},
}
