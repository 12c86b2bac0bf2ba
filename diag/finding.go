// Package diag holds what the simulator finds wrong with a kernel, as values.
//
// A [Finding] has a stable [Kind], the author's source line, the other lines involved, the figures and a remedy.
// There is one per line and kind, however many cores and iterations raised it.
package diag

import (
	"fmt"
	"path"
)

// A Frame is one call on a kernel's stack.
type Frame struct {
	Function string
	File     string
	Line     int
}

// A Site is a place in a kernel's source.
type Site struct {
	// Frame is the author's line: the innermost call that is not inside the kernel API.
	Frame
	// Stack is the whole path from that API down to the kernel's entry, innermost first.
	Stack []Frame
}

// String gives the author's file name and line, such as "swiglu.go:41". A nil or empty Site gives "".
func (s *Site) String() string {
	if s == nil || s.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", path.Base(s.File), s.Line)
}

// A Finding is one fault at one source line.
type Finding struct {
	Kind     Kind     `json:"kind"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// At is the Site as text. It is empty for a fault that belongs to no line.
	At string `json:"at"`
	// Site is not stored in reports, which hold no path of the host.
	Site   *Site  `json:"-"`
	Remedy string `json:"remedy,omitempty"`
	// Related are the other lines involved, such as the second party of a race.
	Related []Related `json:"related,omitempty"`
	// Buffers are those reserved so far, or needed, when the fault is one of space.
	Buffers []Buffer `json:"buffers,omitempty"`
	// NeedBytes and LimitBytes are what a fault of space asks of Memory, and what there is.
	Memory     string `json:"memory,omitempty"`
	NeedBytes  int    `json:"need_bytes,omitempty"`
	LimitBytes int    `json:"limit_bytes,omitempty"`

	// Chip, Core, Pipe and Instruction say where it first happened, as far as they apply.
	Chip        string `json:"chip,omitempty"`
	Core        string `json:"core,omitempty"`
	Pipe        string `json:"pipe,omitempty"`
	Instruction string `json:"instruction,omitempty"`
	// Count is how often it happened, on Cores cores in all.
	Count int `json:"count"`
	Cores int `json:"cores"`

	// Parties are the instructions of that first time: one as a rule, both of a race, or all the waits of a deadlock.
	// They are not stored in reports.
	Parties []Party `json:"-"`
}

// A Party tells a timeline which of a line's many instructions took part in a fault.
type Party struct {
	Core, Pipe, Instruction string
	Site                    *Site
	// Event is the index that the core's next event had when the fault was found. It is 0 if nothing listens, and for
	// a race between cores, which is found later.
	Event int64
	// Addr and Bytes are the bytes that a race is about, from the start of Memory.
	Memory      string
	Addr, Bytes int
}

// Related is another line that takes part in a fault.
type Related struct {
	Message string `json:"message"`
	At      string `json:"at"`
	Site    *Site  `json:"-"`
}

// A Buffer is a named reservation in an on-chip memory: Count adjacent pieces of Bytes each.
type Buffer struct {
	Name string `json:"name"`
	// Position is the queue or buffer position, such as VECIN.
	Position    string `json:"position,omitempty"`
	OffsetBytes int    `json:"offset_bytes"`
	Count       int    `json:"count"`
	Bytes       int    `json:"bytes"`
	// Pool names the TBufPool whose bytes these are, if any. That has an entry of its own.
	Pool string `json:"pool,omitempty"`
	At   string `json:"at,omitempty"`
	Site *Site  `json:"-"`
}

// PoolPosition is the Position of a [Buffer] that is a TBufPool.
const PoolPosition = "TBufPool"

// Error gives the finding in one line.
func (f *Finding) Error() string {
	text := fmt.Sprintf("%s[%s]: %s", f.Severity, f.Kind, f.Message)
	if f.At == "" {
		return text
	}
	return f.At + ": " + text
}
