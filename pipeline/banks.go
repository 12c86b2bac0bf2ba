package pipeline

import (
	"slices"

	"github.com/aicoresim/aicoresim/isa"
)

// Strides are whole blocks, so the pattern of groups comes round again within this many repeats.
const bankPeriod = 16

// A bankWalk is how one operand moves through UB, in blocks.
type bankWalk struct{ first, blkStride, repStride, blocks int32 }

type bankPattern struct {
	dst, src0, src1 bankWalk
	repeats         int32
}

// bankMemo remembers recent answers: a kernel uses the same few addresses tile after tile, and on every core.
type bankMemo [1 << 11]struct {
	pattern bankPattern
	time    bankTimes
}

// bankTimes are the mean time of a repeat, and what its writes alone would need.
type bankTimes struct{ all, writes Time }

// bankTime is the mean time that UB's banks need for one repeat of the given lanes.
func (m *model) bankTime(in *isa.Instr, repeats, lanes int) bankTimes {
	walk := func(o *isa.Operand) bankWalk {
		if o.Buffer == nil {
			return bankWalk{}
		}
		blocks := (o.Type.Bytes(lanes) + isa.BlockBytes - 1) / isa.BlockBytes
		return bankWalk{int32(o.Addr / isa.BlockBytes), int32(o.BlkStride), int32(o.RepStride), int32(blocks)}
	}
	p := bankPattern{src0: walk(&in.Src0), src1: walk(&in.Src1), repeats: int32(min(repeats, bankPeriod))}
	if form := in.Op.Form(); form == isa.FormElementwise || form == isa.FormSelect {
		p.dst = walk(&in.Dst)
	}
	hash := uint32(((p.dst.first*31+p.src0.first)*31+p.src1.first)*31+p.src0.blocks+p.src0.repStride<<4+p.repeats<<12) * 0x9e3779b1
	memo := &m.banks[hash>>21]
	if memo.pattern != p {
		memo.pattern, memo.time = p, m.walkBanks(&p)
	}
	return memo.time
}

// walkBanks applies the two rules. In a cycle a group of banks serves one block read and one written; and the writes
// of a repeat, which go beside the reads of the next, are slowed by a bank that is in both.
func (m *model) walkBanks(p *bankPattern) bankTimes {
	groups := int32(m.chip.UBBankGroups)
	layerBlocks := groups * int32(m.chip.UBBankBytes/isa.BlockBytes)
	bank := func(block int32) int32 { return block%groups + block/layerBlocks*groups }
	busiest := func(blocks []int32) (most int) {
		var load [32]int
		for _, block := range blocks {
			load[block%groups]++
			most = max(most, load[block%groups])
		}
		return most
	}

	var total bankTimes
	var buffers [3][16]int32
	for r := range p.repeats {
		reads := p.src1.collect(p.src0.collect(buffers[0][:0], r), r)
		writes := p.dst.collect(buffers[1][:0], r)
		writing := Time(busiest(writes)) * Cycle
		t := max(Time(busiest(reads))*Cycle, writing)
		if p.repeats > 1 {
			for _, read := range p.src1.collect(p.src0.collect(buffers[2][:0], r+1), r+1) {
				if slices.ContainsFunc(writes, func(write int32) bool { return bank(write) == bank(read) }) {
					t = max(t, cycles(m.BankReadWriteCycles))
				}
			}
		}
		total = bankTimes{total.all + t, total.writes + writing}
	}
	return bankTimes{total.all / Time(p.repeats), total.writes / Time(p.repeats)}
}

// collect adds the blocks of one repeat to a set.
func (w bankWalk) collect(blocks []int32, repeat int32) []int32 {
	for i := range w.blocks {
		if block := w.first + repeat*w.repStride + i*w.blkStride; !slices.Contains(blocks, block) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}
