package isa

import "github.com/aicoresim/aicoresim/diag"

// reduceForm makes one result of each group of lanes: a repeat, a block or a pair.
type reduceForm struct{}

// The instructions of [FormReduce].
const (
	WholeReduceSum = Op(FormReduce)*opsPerForm + iota
	WholeReduceMax
	WholeReduceMin
	BlockReduceSum
	BlockReduceMax
	BlockReduceMin
	PairReduceSum
	ReduceSum
)

func (reduceForm) rows() []row {
	whole, block := vectorCost{StartupWholeReduce, 7, 7}, vectorCost{StartupBlockReduce, 7, 1}
	return []row{
		{op: WholeReduceSum, name: "WholeReduceSum", effect: "writes each repeat's sum, as a tree", sources: 1, cost: whole},
		{op: WholeReduceMax, name: "WholeReduceMax", effect: "writes each repeat's maximum and its lane", sources: 1, cost: whole},
		{op: WholeReduceMin, name: "WholeReduceMin", effect: "writes each repeat's minimum and its lane", sources: 1, cost: whole},
		{op: BlockReduceSum, name: "BlockReduceSum", effect: "writes each block's sum, as a tree", sources: 1, cost: block},
		{op: BlockReduceMax, name: "BlockReduceMax", effect: "writes each block's maximum", sources: 1, cost: block},
		{op: BlockReduceMin, name: "BlockReduceMin", effect: "writes each block's minimum", sources: 1, cost: block},
		{op: PairReduceSum, name: "PairReduceSum", effect: "writes the sums of neighbours", sources: 1, cost: fullRate},
		{op: ReduceSum, name: "ReduceSum", effect: "adds the repeats' sums in turn into the accumulator register", sources: 1, cost: whole},
	}
}

// ReduceOrder is what WholeReduceMax and WholeReduceMin write for each repeat.
type ReduceOrder uint8

// The orders.
const (
	OrderValueIndex ReduceOrder = iota
	OrderIndexValue
	OrderOnlyValue
	OrderOnlyIndex
)

func (o ReduceOrder) String() string {
	return name(o, "ORDER_VALUE_INDEX", "ORDER_INDEX_VALUE", "ORDER_ONLY_VALUE", "ORDER_ONLY_INDEX")
}

// Reduction gives the shape of a reduction's output: the lanes behind one result, that result's size, and the bytes
// that one step of Dst.RepStride stands for.
func (in *Instr) Reduction() (groupLanes, resultBytes, unitBytes int) {
	size := in.Src0.Type.Size()
	switch in.Op {
	case BlockReduceSum, BlockReduceMax, BlockReduceMin:
		return BlockBytes / size, size, blocksPerRepeat * size
	case PairReduceSum:
		return 2, size, RepeatBytes / 2
	case WholeReduceMax, WholeReduceMin:
		resultBytes = [...]int{2 * size, 2 * size, size, 4}[in.Order]
		return RepeatBytes / size, resultBytes, resultBytes
	}
	return RepeatBytes / size, size, size
}

func (reduceForm) validate(v validator) *diag.Finding {
	in := v.in
	if !v.vectorOperands(8) {
		return v.finding
	}
	v.within("the order", int(in.Order), 0, int(OrderOnlyIndex))
	if v.finding != nil {
		return v.finding
	}
	if in.Order != OrderValueIndex {
		v.needs([...]Feature{OrderIndexValue: ReduceIndexValue, OrderOnlyValue: ReduceOnlyValue, OrderOnlyIndex: ReduceOnlyIndex}[in.Order])
	}
	if in.Dst.RepStride == 0 && in.Op != ReduceSum {
		v.needs(ReduceInPlaceRepeats)
	}
	_, _, unitBytes := in.Reduction()
	v.strides(16, 16)
	v.inUB(min(unitBytes, BlockBytes))
	return v.finding
}

func (reduceForm) footprint(f footprint) []Access {
	passes := f.in.Passes()
	f.maskedSources(&passes)
	f.reduced(&passes)
	return f.list
}

func (f *footprint) reduced(passes *[2]Pass) {
	in := f.in
	if in.Dst.Buffer == nil {
		return
	}
	groupLanes, resultBytes, unitBytes := in.Reduction()
	stride := in.Dst.RepStride * unitBytes
	for _, p := range passes {
		if in.Mask.Form != MaskBitwise {
			f.add(&in.Dst, Write, p.First*stride, ceilDiv(p.Lanes, groupLanes)*resultBytes, p.Repeats, stride)
			continue
		}
		for lane := 0; lane < p.Lanes; lane++ {
			if group := lane / groupLanes; in.Mask.On(lane) {
				f.add(&in.Dst, Write, group*resultBytes, resultBytes, p.Repeats, stride)
				lane = (group+1)*groupLanes - 1
			}
		}
	}
}

func (reduceForm) repeats(in *Instr) int { return in.maskedRepeats() }

func (reduceForm) sizes(in *Instr) string { return in.maskedSizes() }
