package ascendc

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A TPosition is a buffer's place in the flow of data. It decides the memory, and a queue's flags.
type TPosition uint8

// The positions.
const (
	VECIN   TPosition = iota // UB, loaded for the vector unit
	VECOUT                   // UB, to be stored
	VECCALC                  // UB, for the vector unit's own use
	A1                       // L1, left matrix
	B1                       // L1, right matrix
	C1                       // L1, bias
	A2                       // L0A
	B2                       // L0B
	C2                       // the bias table
	CO1                      // L0C
	CO2                      // UB, for a cube result on chips without Fixpipe
)

var positions = [...]struct {
	name    string
	space   isa.Space
	forward HardEvent
}{
	VECIN: {"VECIN", isa.UB, MTE2_V}, VECOUT: {"VECOUT", isa.UB, V_MTE3}, VECCALC: {"VECCALC", isa.UB, 0},
	A1: {"A1", isa.L1, MTE2_MTE1}, B1: {"B1", isa.L1, MTE2_MTE1}, C1: {"C1", isa.L1, MTE2_MTE1},
	A2: {"A2", isa.L0A, MTE1_M}, B2: {"B2", isa.L0B, MTE1_M}, C2: {"C2", isa.BT, MTE1_M},
	CO1: {"CO1", isa.L0C, M_FIX}, CO2: {"CO2", isa.UB, V_MTE3},
}

func (p TPosition) String() string {
	if int(p) >= len(positions) {
		return fmt.Sprintf("TPosition(%d)", p)
	}
	return positions[p].name
}

func (k *Core) spaceOf(position TPosition) isa.Space {
	if int(position) >= len(positions) {
		k.fail(diag.Parameter, "", "there is no %s", position)
	}
	space := positions[position].space
	if !k.core.ID.Kind.HasSpace(space) {
		k.fail(diag.Parameter, "choose the kernel type that has this memory, or guard the call with IsAIC or IsAIV",
			"%s is in %s, which an %s core lacks", position, space, k.core.ID.Kind)
	}
	return space
}

// reserve takes count adjacent buffers at an address.
func (k *Core) reserve(name string, position TPosition, addr, count, bytes int) []isa.Buffer {
	const furthest = 1 << 48
	space, at := k.spaceOf(position), k.core.Here()
	if count <= 0 || bytes <= 0 || addr < 0 || max(bytes, addr) > furthest {
		k.fail(diag.Parameter, "", "%q cannot be %d x %d B at address %d", name, count, bytes, addr)
	}
	f := k.core.Local(space).Reserve(diag.Buffer{Name: name, Position: position.String(), OffsetBytes: addr, Count: count, Bytes: bytes, Site: at})
	// What tiling holds back of L1 is for messages from the vector cores, which a cube kernel does not have.
	if f != nil && (f.Kind.Fatal() || space == isa.UB || k.core.Mixed) {
		if f.Site = at; f.Kind.Fatal() {
			k.core.Fail(*f)
		}
		k.core.Report(*f, nil)
	}
	buffers := make([]isa.Buffer, count)
	for i := range buffers {
		buffers[i] = isa.Buffer{Name: name, Space: space, Addr: addr + i*bytes, Bytes: bytes, Index: i, Site: at}
		if count > 1 {
			buffers[i].Name = fmt.Sprintf("%s#%d", name, i)
		}
	}
	return buffers
}

// A TPipe hands out a core's on-chip memory and event ids. One lives at a time, until the kernel returns.
type TPipe struct {
	k       *Core
	at      *diag.Site
	buffers int
	queues  []*queue
	// holders has, for each event and id that is taken, who took it.
	holders [1 << 6][]holder
}

type holder struct {
	name string
	at   *diag.Site
}

// NewTPipe starts a kernel that uses queues. It turns atomics off and resets the vector mask.
func NewTPipe(k *Core) *TPipe {
	if k.pipe != nil {
		k.core.Fail(diag.Finding{Kind: diag.Parameter, Site: k.core.Here(), Message: "a kernel has one TPipe at a time",
			Related: []diag.Related{{Message: "the first is made here", Site: k.pipe.at}}, Remedy: "call Reset or Destroy on the first"})
	}
	k.pipe = &TPipe{k: k, at: k.core.Here()}
	k.core.Scalar(isa.InitPipe, 0, "", nil, k.pipe.at)
	k.pipe.resetModes(k.pipe.at)
	return k.pipe
}

func (p *TPipe) resetModes(at *diag.Site) {
	p.k.core.SetAtomic(isa.AtomicNone, 0, at)
	p.k.restoreMask(at)
}

// initBuffer takes buffers from the memory's bump pointer.
func (p *TPipe) initBuffer(name string, position TPosition, count, bytes int) []isa.Buffer {
	const most = 64
	k := p.k
	if count > most-p.buffers {
		k.fail(diag.EventExhausted, "put several tensors in one buffer, at offsets",
			"%q makes %d buffers; a kernel has at most %d", name, uint(p.buffers)+uint(count), most)
	}
	p.buffers += count
	if bytes > 0 {
		bytes = AlignUp(bytes, isa.BlockBytes)
	}
	return k.reserve(name, position, k.core.Local(k.spaceOf(position)).Top(), count, bytes)
}

// Reset waits for the queues' pending flags, and gives back all memory and ids. It is no barrier.
func (p *TPipe) Reset() {
	at := p.k.core.Here()
	p.release(at)
	p.resetModes(at)
}

// Destroy ends the pipe before the kernel returns, which otherwise does so. It ends with a barrier on all pipes.
func (p *TPipe) Destroy() { p.destroy(p.k.core.Here()) }

func (p *TPipe) destroy(at *diag.Site) {
	p.release(at)
	p.k.core.PipeBarrier(isa.All, "~TPipe", at)
	p.k.pipe = nil
}

func (p *TPipe) release(at *diag.Site) {
	for _, q := range p.queues {
		q.close(at)
	}
	p.queues, p.buffers = nil, 0
	clear(p.holders[:])
	for space := isa.UB; int(space) < isa.NumSpaces; space++ {
		p.k.core.Local(space).Reset()
	}
}

// FetchEventID returns the lowest free id of an event without taking it, for a set that is waited for at once.
func (p *TPipe) FetchEventID(event HardEvent) int { return p.freeID(event, "FetchEventID") }

// AllocEventID takes the lowest free id of an event.
func (p *TPipe) AllocEventID(event HardEvent) int {
	return p.takeID(event, "AllocEventID", p.k.core.Here())
}

// ReleaseEventID gives back an id from AllocEventID.
func (p *TPipe) ReleaseEventID(event HardEvent, id int) {
	if holders := p.holdersOf(event); id < 0 || id >= len(holders) || holders[id].at == nil {
		p.k.fail(diag.Parameter, "", "%s id %d is not taken", event, id)
	}
	p.releaseID(event, id)
}

func (p *TPipe) holdersOf(event HardEvent) []holder {
	holders := &p.holders[int(event)%len(p.holders)]
	if *holders == nil {
		*holders = make([]holder, p.k.Chip().EventIDs)
		const keptForMatmul = 3
		for id := 0; event == M_MTE1 && p.k.Chip().Fixpipe && id < min(keptForMatmul, len(*holders)); id++ {
			(*holders)[id] = holder{"TPipe itself", p.at}
		}
	}
	return *holders
}

func (p *TPipe) freeID(event HardEvent, user string) int {
	holders := p.holdersOf(event)
	for id := range holders {
		if holders[id].at == nil {
			return id
		}
	}
	f := diag.Finding{Kind: diag.EventExhausted, Site: p.k.core.Here(),
		Message: fmt.Sprintf("%q is one more live user of %s than there are ids: the limit is %d", user, event, len(holders)),
		Remedy:  "use fewer buffers at this position: put several tensors in one, at offsets"}
	for id, h := range holders {
		f.Related = append(f.Related, diag.Related{Message: fmt.Sprintf("id %d is held by %s", id, h.name), Site: h.at})
	}
	p.k.core.Fail(f)
	return 0
}

func (p *TPipe) takeID(event HardEvent, name string, at *diag.Site) int {
	id := p.freeID(event, name)
	p.holders[int(event)%len(p.holders)][id] = holder{name, at}
	return id
}

func (p *TPipe) releaseID(event HardEvent, id int) { p.holdersOf(event)[id].at = nil }

// A TBuf is one buffer for temporaries. It emits no flags, and is never freed.
type TBuf[T Element] struct{ t LocalTensor[T] }

// NewTBuf declares a TBuf and calls InitBuffer for it. The length is rounded up to 32 B.
func NewTBuf[T Element](pipe *TPipe, name string, position TPosition, bytes int) TBuf[T] {
	b := &pipe.initBuffer(name, position, 1, bytes)[0]
	return TBuf[T]{LocalTensor[T]{pipe.k.view(b, b.Addr, tensor.DTypeOf[T]())}}
}

// Get returns the buffer as a tensor. Its contents are arbitrary at first.
func (b TBuf[T]) Get() LocalTensor[T] { return b.t }

// PopStackBuffer returns all of UB above the kernel's buffers, which is what a high-level call takes when it is
// given no scratch. It may be empty, and the next such call takes the same bytes.
func PopStackBuffer[T Element](k *Core) LocalTensor[T] {
	k.spaceOf(VECCALC)
	c, from := k.Chip(), AlignUp(k.core.Local(isa.UB).Top(), isa.BlockBytes)
	// Half of what tiling holds back is for messages to the cube core.
	end := (c.UBBytes + c.UBTilingBytes) / 2 / isa.BlockBytes * isa.BlockBytes
	if k.stack == nil || k.stack.Addr != from {
		k.stack = &isa.Buffer{Name: "free UB", Space: isa.UB, Addr: from, Bytes: max(0, end-from), Site: k.core.Here()}
	}
	return LocalTensor[T]{k.view(k.stack, from, tensor.DTypeOf[T]())}
}

// largestBuffer is the kernel's largest reservation in UB, if it has any.
func (k *Core) largestBuffer() (diag.Buffer, bool) {
	buffers := k.core.Local(isa.UB).Buffers()
	if len(buffers) == 0 {
		return diag.Buffer{}, false
	}
	return slices.MaxFunc(buffers, func(a, b diag.Buffer) int { return a.Count*a.Bytes - b.Count*b.Bytes }), true
}

// libraryScratch returns the 8 KB of UB that some calls write to without asking, and checks that no buffer lies there.
func (k *Core) libraryScratch(call string, t tensor.DType) view {
	at := k.core.Here()
	k.core.UseScratch(call, at)
	if k.scratch == nil {
		k.scratch = &isa.Buffer{Name: "library scratch", Space: isa.UB, Addr: k.Chip().UBScratchOffset, Bytes: LibraryScratchBytes, Site: at}
	}
	return k.view(k.scratch, k.scratch.Addr, t)
}
