package frame

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Tmp is the scratch that a kernel offers a call. The zero Tmp is the UB that its buffers leave free.
type Tmp struct {
	Buffer devkit.View
	// Bytes, if above 0, ends the scratch before its buffer ends.
	Bytes int
}

// Sizes are what the host learns of a call's scratch.
type Sizes struct {
	// With MinBytes the call works, and beyond MaxBytes it gets no faster.
	MaxBytes, MinBytes int
	// MaxBytes is about LiveNodes times the source's bytes, and ExtraBytes.
	LiveNodes, ExtraBytes int
}

// MaxMin is the answer of a Get...MaxMinTmpSize.
func (s Sizes) MaxMin() (maxBytes, minBytes int) { return s.MaxBytes, s.MinBytes }

// Factor is the answer of a Get...TmpBufferFactorSize.
func (s Sizes) Factor() (liveNodes, extraBytes int) { return s.LiveNodes, s.ExtraBytes }

// SizesOf is for a call whose scratch is a multiple of its source, and at least that multiple of one repeat.
func SizesOf(liveNodes, srcBytes int) Sizes {
	return Sizes{
		MaxBytes:  liveNodes * max(srcBytes, isa.RepeatBytes),
		MinBytes:  liveNodes * isa.RepeatBytes,
		LiveNodes: liveNodes,
	}
}

// A Scratch is carved into temporaries. A copy of it carves the same bytes again.
type Scratch struct {
	call        *Call
	start       devkit.View
	bytes, used int
	isShared    bool
}

// Scratch takes up what the kernel offers.
func (c *Call) Scratch(tmp Tmp) Scratch {
	s := Scratch{call: c, start: tmp.Buffer.As(tensor.Uint8), isShared: tmp.Buffer.IsSet()}
	if s.isShared {
		c.checkPlace("sharedTmpBuffer", s.start)
	} else {
		s.start = c.PopStackBuffer(tensor.Uint8)
	}
	s.bytes = s.start.Size()
	if tmp.Bytes > 0 {
		s.bytes = min(s.bytes, tmp.Bytes)
	}
	return s
}

// Bytes is what is left.
func (s *Scratch) Bytes() int { return max(0, s.bytes-s.used) }

// Rest offers what is left to a library that this one calls.
func (s *Scratch) Rest() Tmp {
	s.Need(1)
	return Tmp{Buffer: s.start.At(s.used), Bytes: s.Bytes()}
}

// Take carves a temporary that starts on a block. It must fit, and be apart from the call's operands.
func (s *Scratch) Take(dtype tensor.DType, elements int) devkit.View {
	return s.take(dtype, elements, elements)
}

// take leaves room for more elements than are used.
func (s *Scratch) take(dtype tensor.DType, elements, room int) devkit.View {
	s.Need(room * dtype.Size())
	temp := Out("scratch", s.start.At(s.used).As(dtype), elements)
	s.call.checkApart(&temp)
	s.used += devkit.AlignUp(room*dtype.Size(), isa.BlockBytes)
	return temp.view
}

// Need ends the launch unless that many bytes are left.
func (s *Scratch) Need(bytes int) {
	if bytes <= s.Bytes() {
		return
	}
	c := s.call
	f := diag.Finding{Kind: diag.TmpTooSmall, Site: c.Here(),
		Memory: isa.UB.String(), NeedBytes: s.used + bytes, LimitBytes: s.bytes}
	f.Message = fmt.Sprintf("%s needs at least %d B of scratch, and ", c.Name, f.NeedBytes)
	if buffers := c.Machine().Local(isa.UB).Buffers(); len(buffers) > 0 && !s.isShared {
		largest := slices.MaxFunc(buffers, func(a, b diag.Buffer) int { return a.Count*a.Bytes - b.Count*b.Bytes })
		holds := fmt.Sprintf("%q holds %d B", largest.Name, largest.Count*largest.Bytes)
		f.Message += fmt.Sprintf("%d B of UB are free; %s", s.bytes, holds)
		f.Related, f.Buffers = []diag.Related{{Message: holds, Site: largest.Site}}, buffers
		f.Remedy = "leave more of UB free, or pass a SharedTmpBuffer"
	} else {
		f.Message += fmt.Sprintf("%q has %d B", s.start.Buffer().Name, s.bytes)
		f.Remedy = "size the SharedTmpBuffer by the host's scratch-size call"
	}
	c.Machine().Fail(f)
}

// Chunks goes through count elements, as many at a time as the scratch has room for at bytesPerElement each. The body
// gets the steps over one chunk, which starts at element first, and takes its temporaries from [Vector.Temp].
func (c *Call) Chunks(count int, tmp Tmp, bytesPerElement int, body func(v Vector, first int)) {
	if count == 0 {
		return
	}
	if bytesPerElement == 0 {
		body(c.Over(count), 0)
		return
	}
	// With whole 32s, every chunk of every type starts on a block.
	const granule = isa.BlockBytes
	whole := c.Scratch(tmp)
	whole.Need(granule * bytesPerElement)
	room := whole.Bytes() / bytesPerElement / granule * granule
	for first := 0; first < count; first += room {
		if first > 0 {
			c.Settle()
		}
		scratch := whole
		body(Vector{call: c, count: min(room, count-first), scratch: &scratch, room: room}, first)
	}
}
