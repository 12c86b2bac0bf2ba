package devkit

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// Proposals runs ProposalConcat or ProposalExtract on one element of each proposal.
func Proposals(op isa.Op, dst, src View, repeatTimes, element int) {
	in := Begin(op, dst, src, View{})
	in.Repeat, in.Pattern = repeatTimes, element
	dst.core.Exec()
}

// MrgSort4Info describes a merge. Lengths count records.
type MrgSort4Info struct {
	ElementLengths        [isa.MergeWays]int
	IfExhaustedSuspension bool
	ValidBit, RepeatTimes int
}

// Merge runs MrgSort or MrgSort4. A list that takes no part may be the zero View.
func Merge(op isa.Op, dst View, lists [isa.MergeWays]View, p MrgSort4Info) {
	k := dst.core
	in := Begin(op, dst, lists[0], View{})
	in.Repeat = p.RepeatTimes
	in.Merge = &isa.MergeLists{Lengths: p.ElementLengths, ValidBits: p.ValidBit, Suspends: p.IfExhaustedSuspension}
	for i := range in.Merge.Ways() {
		lists[i].put(&in.Merge.Lists[i])
		in.Merge.Taken[i] = p.ElementLengths[i]
	}
	if p.RepeatTimes == 0 {
		k.warnOfZero(op.String(), "MrgSort4Info.RepeatTimes", "does nothing", "Ascend C's default is 1")
	} else {
		k.registers.merged = in.Merge
	}
	k.Exec()
}

// MergeResult is GetMrgSortResult: it waits for pipe V, and gives the records that the last merge took of each list.
func (k *Core) MergeResult() [isa.MergeWays]int {
	const call = "GetMrgSortResult"
	k.needsFeature(isa.MergeRegister)
	if k.registers.merged == nil {
		k.Fail(diag.Parameter, "call it after a merge with ifExhaustedSuspension",
			"%s reads a register that no merge of its kernel has written", call)
	}
	k.Handshake(isa.V, isa.S, call)
	return k.registers.merged.Taken
}
