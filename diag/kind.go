package diag

import (
	"fmt"
	"slices"
	"strings"
)

// Kind names a class of fault. The names are stable: scripts may match on them.
type Kind string

// The kinds of fault. [Kind.Summary] says what each means.
const (
	Capacity         Kind = "capacity"
	PastTilingSize   Kind = "past-tiling-size"
	ScratchClobber   Kind = "scratch-clobber"
	TmpTooSmall      Kind = "tmp-too-small"
	TilingInfeasible Kind = "tiling-infeasible"
	LocalBounds      Kind = "local-bounds"
	GMBounds         Kind = "gm-bounds"
	Misaligned       Kind = "misaligned"
	CopyLength       Kind = "copy-length"
	Parameter        Kind = "parameter"
	FieldOverflow    Kind = "field-overflow"
	ZeroField        Kind = "zero-field"
	OffsetWidth      Kind = "offset-width"
	OperandOverlap   Kind = "operand-overlap"
	RacePipes        Kind = "race-pipes"
	RaceInPipe       Kind = "race-in-pipe"
	RaceCores        Kind = "race-cores"
	AtomicOrder      Kind = "atomic-order"
	CacheLineShared  Kind = "cache-line-shared"
	CacheStale       Kind = "cache-stale"
	Deadlock         Kind = "deadlock"
	BarrierMismatch  Kind = "barrier-mismatch"
	FlagUnpaired     Kind = "flag-unpaired"
	FlagDoubleSet    Kind = "flag-double-set"
	CrossFlagRange   Kind = "cross-flag-range"
	EventExhausted   Kind = "event-exhausted"
	QueueMisuse      Kind = "queue-misuse"
	NotOwned         Kind = "not-owned"
	DoubleFree       Kind = "double-free"
	Leak             Kind = "leak"
	StateLeak        Kind = "state-leak"
	AtomicLeftOn     Kind = "atomic-left-on"
	OutputUnwritten  Kind = "output-unwritten"
	UninitEscapes    Kind = "uninit-escapes"
	PaddingReduced   Kind = "padding-reduced"
	NotFinite        Kind = "not-finite"
	Uninit           Kind = "uninit"
	DeadStore        Kind = "dead-store"
	Unused           Kind = "unused"
	CheckLimit       Kind = "check-limit"
	Panic            Kind = "panic"
	Runaway          Kind = "runaway"
	HostAccess       Kind = "host-access"
	UseAfterFree     Kind = "use-after-free"
	HostCopy         Kind = "host-copy"
	HostCall         Kind = "host-call"
	RaceHost         Kind = "race-host"
	RaceStreams      Kind = "race-streams"
)

// Severity says whether a finding fails the run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A level is a kind's severity, and whether it can be switched.
type level uint8

const (
	fatal   level = iota + 1 // an error that ends the launch, so it cannot be turned off
	failing                  // an error
	warning
	optIn // a warning that correct kernels raise too
)

type kindRow struct {
	kind    Kind
	level   level
	summary string
}

var kinds = []kindRow{
	{Capacity, fatal, "a reservation or an access passes the end of UB, L1 or L0"},
	{PastTilingSize, warning, "the kernel's buffers end past the size that host tiling is given"},
	{ScratchClobber, failing, "a call writes to the library's 8 KB of UB while the kernel uses it"},
	{TmpTooSmall, fatal, "a high-level call has less scratch than one row needs"},
	{TilingInfeasible, fatal, "no tile of the shape fits the chip"},
	{LocalBounds, failing, "an operand leaves its buffer but stays on the chip"},
	{GMBounds, fatal, "an access leaves its GM tensor"},
	{Misaligned, fatal, "an operand's address breaks its memory's alignment"},
	{CopyLength, failing, "a count that the chip silently rounds down"},
	{Parameter, fatal, "an argument is out of range, or the chip lacks the call or type"},
	{FieldOverflow, fatal, "a count or stride does not fit its field"},
	{ZeroField, warning, "a field that was left out is 0, where Ascend C's default is not"},
	{OffsetWidth, warning, "a GM element offset reaches 2^31"},
	{OperandOverlap, failing, "a vector instruction's source and destination overlap in part, or a copy writes bytes twice"},
	{RacePipes, failing, "two pipes of a core touch the same bytes in no fixed order"},
	{RaceInPipe, failing, "two instructions of one pipe need a barrier between them"},
	{RaceCores, failing, "two cores touch the same GM bytes in no fixed order"},
	{AtomicOrder, optIn, "atomic additions of floats land in no fixed order"},
	{CacheLineShared, failing, "a scalar store shares a 64 B line with another store, which its write-back undoes"},
	{CacheStale, failing, "a scalar store to GM is read before it is flushed"},
	{Deadlock, fatal, "a wait that nothing can satisfy"},
	{BarrierMismatch, fatal, "not every core can reach a SyncAll"},
	{FlagUnpaired, failing, "a flag is still set when the kernel ends"},
	{FlagDoubleSet, failing, "a flag is set twice with no wait between"},
	{CrossFlagRange, failing, "a cross-core flag's id or counter is out of range"},
	{EventExhausted, fatal, "a queue finds no free event id, or a kernel has over 64 buffers"},
	{QueueMisuse, fatal, "a queue call that the queue's state does not allow"},
	{NotOwned, failing, "an access to a queue buffer that is not allocated"},
	{DoubleFree, fatal, "a queue buffer or device memory is freed while it is free"},
	{Leak, warning, "a queue buffer is still allocated when the kernel ends"},
	{StateLeak, warning, "the vector mask passes from one kernel to the next"},
	{AtomicLeftOn, failing, "atomic mode is still on when the kernel ends"},
	{OutputUnwritten, failing, "no core wrote some bytes of an output"},
	{UninitEscapes, failing, "never-written bytes reach an output, an address or a branch"},
	{PaddingReduced, warning, "padding enters a reduction that its value changes"},
	{NotFinite, warning, "Inf or NaN made from finite inputs reaches an output"},
	{Uninit, optIn, "a read of never-written bytes"},
	{DeadStore, optIn, "bytes are overwritten before anything reads them"},
	{Unused, optIn, "a GM tensor is never touched"},
	{CheckLimit, failing, "the run was too irregular for the race check to compare all of it"},
	{Panic, fatal, "the kernel's own code panicked, crashed or failed an assertion"},
	{Runaway, fatal, "the kernel used up its budget of instructions"},
	{HostAccess, fatal, "host code reads or writes device memory through its pointer"},
	{UseAfterFree, fatal, "device memory is used after its aclrtFree"},
	{HostCopy, failing, "a host program's copy or memset leaves its allocation, or has its direction wrong"},
	{HostCall, failing, "a runtime call or a launch has an argument that the runtime refuses"},
	{RaceHost, failing, "the host copies or frees memory before it has waited for the stream that uses it"},
	{RaceStreams, failing, "two streams touch the same GM bytes in no fixed order"},
}

// Kinds lists every kind.
func Kinds() []Kind {
	all := make([]Kind, len(kinds))
	for i, row := range kinds {
		all[i] = row.kind
	}
	return all
}

func (k Kind) row() kindRow {
	if i := slices.IndexFunc(kinds, func(row kindRow) bool { return row.kind == k }); i >= 0 {
		return kinds[i]
	}
	return kindRow{}
}

// Summary says in one line what the kind means.
func (k Kind) Summary() string { return k.row().summary }

// Severity is the kind's usual severity.
func (k Kind) Severity() Severity {
	if k.row().level >= warning {
		return Warning
	}
	return Error
}

// Fatal reports whether the fault ends the launch. Such a kind cannot be turned off.
func (k Kind) Fatal() bool { return k.row().level == fatal }

// Checks chooses the faults to look for. The zero value looks for all but those that correct kernels raise too.
type Checks struct {
	// Off turns off every kind that is neither fatal nor in Enable.
	Off             bool
	Enable, Disable []Kind
	// WarningsFail makes a warning fail the run, as an error does.
	WarningsFail bool
}

// Enabled reports whether the kind is looked for.
func (c Checks) Enabled(k Kind) bool {
	switch {
	case k.Fatal(), slices.Contains(c.Enable, k):
		return true
	case c.Off, slices.Contains(c.Disable, k):
		return false
	}
	return k.row().level != optIn
}

// Validate refuses unknown kinds and choices that cannot be honoured.
func (c Checks) Validate() error {
	for _, k := range slices.Concat(c.Enable, c.Disable) {
		if k.Summary() == "" {
			return fmt.Errorf("unknown check %q; the checks are %s", k, strings.Trim(fmt.Sprint(Kinds()), "[]"))
		}
	}
	for _, k := range c.Disable {
		if k.Fatal() {
			return fmt.Errorf("check %q cannot be turned off: a launch cannot go on after that fault", k)
		}
		if slices.Contains(c.Enable, k) {
			return fmt.Errorf("check %q is turned both on and off", k)
		}
	}
	return nil
}
