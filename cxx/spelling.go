package cxx

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
)

// spellings turn the words of the Go API, in which the checks speak, into those of Ascend C.
var spellings = []struct {
	inGo      *regexp.Regexp
	inAscendC string
}{
	{regexp.MustCompile(`\bPipeBarrier\((\w+)\)`), "PipeBarrier<$1>()"},
	{regexp.MustCompile(`\bSetWaitFlag\((\w+)\) does`), "SetFlag<HardEvent::$1>(id) and WaitFlag<HardEvent::$1>(id) do"},
	{regexp.MustCompile(`\b(SetFlag|WaitFlag)\((\w+), `), "$1<HardEvent::$2>("},
	{regexp.MustCompile(`\bCrossCoreSetFlag\((\w+), pipe, `), "CrossCoreSetFlag<$1, pipe>("},
	{regexp.MustCompile(`\bDataSyncBarrier\(DSB_(\w+)\)`), "DataSyncBarrier<MemDsbT::$1>()"},
	{regexp.MustCompile(`\bSyncAllMixed\b`), "SyncAll<false>()"},
	{regexp.MustCompile(`\bcall SoftSyncAll\b`), "call SyncAll(gmWorkspace, ubWorkspace)"},
	{regexp.MustCompile(`\bSoftSyncAll\b`), "SyncAll"},
	{regexp.MustCompile(`\bDataCopy(ND2NZ|Matrix)\b`), "DataCopy"},
	{regexp.MustCompile(`\bSoftMaxDstOnly\b`), "SoftMax without sum and max"},
	{regexp.MustCompile(`\bin ShapeInfo\b`), "in SoftMaxShapeInfo"},
	{regexp.MustCompile(`\bGetMatmulTiling fills in the fields that are 0\b`), "take the tiling from MatmulApiTiling::GetTiling"},
	{regexp.MustCompile(`\bIs(AIC|AIV)\b`), "ASCEND_IS_$1"},
	{regexp.MustCompile(`\bmake a new one with NewTPipe\b`), "call its Init, or declare a new one"},
	{regexp.MustCompile(`\ba TBuf or Global\b`), "a TBuf or SetGlobalBuffer"},
	{regexp.MustCompile(`\bset NZ\b`), "pass CFG_NZ"},
	{regexp.MustCompile(`\bnothing wraps in Go; a port to Ascend C needs\b`), "make sure to compute with"},
	// What C++ does with a scalar is out of sight, so the read is the fault.
	{regexp.MustCompile(`^a branch or an address depends\b`), "a scalar, which may decide a branch or an address, depends"},
}

// fields matches those of the calls' parameters, which Go starts with a capital.
var fields = regexp.MustCompile(`\b(Block(Count|Len)|CmatrixInitVal|Is(Pad|BasicBlock)|NdNum|RepeatTimes|StartIndex|` +
	`SharedTmpBuffer|UnitFlag|[MN]Size|[ND]Value|(Src|Dst)\w*(Stride|Gap|Value)|(Ori)?Src[MK]|` +
	`(SingleCore|Base)[MNK]|StepK[ab]|Depth[AB]1|DbL0(AB|C))\b`)

// usersOwn matches the names of buffers, and the lines of files.
var usersOwn = regexp.MustCompile(`"(\\.|[^"\\])*"|\S+:\d+`)

// respell rewrites a launch's findings for a reader of C++.
func respell(findings []diag.Finding) {
	for i := range findings {
		f := &findings[i]
		if f.Kind == diag.Panic { // it may quote the kernel's assertion
			continue
		}
		f.Message, f.Remedy = inAscendC(f.Message), inAscendC(f.Remedy)
		f.Related = slices.Clone(f.Related) // the launch's log shares them
		for j := range f.Related {
			f.Related[j].Message = inAscendC(f.Related[j].Message)
		}
	}
}

func inAscendC(text string) string {
	var b strings.Builder
	from := 0
	for _, own := range usersOwn.FindAllStringIndex(text, -1) {
		b.WriteString(respellWords(text[from:own[0]]) + text[own[0]:own[1]])
		from = own[1]
	}
	return b.String() + respellWords(text[from:])
}

func respellWords(text string) string {
	for _, s := range spellings {
		text = s.inGo.ReplaceAllString(text, s.inAscendC)
	}
	return fields.ReplaceAllStringFunc(text, func(field string) string { return strings.ToLower(field[:1]) + field[1:] })
}
