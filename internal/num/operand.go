package num

const (
	blockBytes      = 32 // also the size of a YMM register
	blocksPerRepeat = 8
	repeatBytes     = blocksPerRepeat * blockBytes
	fractalRows     = 16
	fractalBytes    = fractalRows * blockBytes
)

// Operand is a strided run of 32-byte blocks. Mem starts at the first and holds the whole of the last.
// Strides are in bytes, from start to start, and may be 0.
type Operand struct {
	Mem                  []byte
	BlkStride, RepStride int
}

// Walk selects the first Lanes lanes of each of Repeats repeats.
type Walk struct{ Repeats, Lanes int }

func (w Walk) empty() bool { return w.Repeats <= 0 || w.Lanes <= 0 }

// blocks returns how many blocks of a repeat have a lane on.
func (w Walk) blocks(t Type) int { return ceilDiv(w.Lanes*t.Size(), blockBytes) }

func (o *Operand) block(repeat, block int) []byte {
	return o.Mem[repeat*o.RepStride+block*o.BlkStride:][:blockBytes]
}

// runsOn reports whether each repeat begins where the last one's next block would.
func (o *Operand) runsOn() bool { return o.RepStride == blocksPerRepeat*o.BlkStride }

// mustHold panics unless Mem holds that many repeats of that many blocks, at least one of each.
func (o *Operand) mustHold(repeats, blocks int) {
	if o.BlkStride < 0 || o.RepStride < 0 {
		panic("num: negative stride")
	}
	_ = o.Mem[o.extent(repeats, blocks)-1]
}

// extent returns the bytes from the start of the first block to the end of the last.
func (o *Operand) extent(repeats, blocks int) int {
	return (repeats-1)*o.RepStride + (blocks-1)*o.BlkStride + blockBytes
}

// prefix is b[:n], except that it panics past the length of b rather than past its capacity.
func prefix(b []byte, n int) []byte { return b[:len(b):len(b)][:n] }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
