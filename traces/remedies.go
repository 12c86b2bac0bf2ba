package traces

import (
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/critical"
)

// A remedy is the advice for one cause, and how to try it.
type remedy struct {
	cause  critical.Cause
	relief pipeline.Relief
	text   string
	// least is the share of the duration that it must gain, if that is not the usual.
	least float64
}

var remedies = []remedy{
	{cause: critical.BankConflicts, relief: pipeline.NoBankConflicts, text: "Operands meet in the same UB banks. " +
		"Pad the buffers so that the two sources do not lie a multiple of 512 B apart. If that changes nothing, " +
		"look at block strides, and at a destination in the bank of a source."},
	{cause: critical.VectorStartup, relief: pipeline.NoVectorStartup, text: "Every vector call pays a start-up. " +
		"Give each call more elements: larger tiles, or several rows at once with repeats and strides."},
	{cause: critical.CubeStartup, relief: pipeline.NoCubeStartup, text: "Every Mmad pays a start-up and a latency. " +
		"Use larger base blocks, and two halves of L0A and L0B so that Mmads follow each other."},
	{cause: critical.CopyLatency, relief: pipeline.NoCopyLatency, text: "Each tile waits out the latency of its copies. " +
		"Make the tiles larger, or start the next tile's copies before waiting for this one's."},
	{cause: critical.SmallCopies, relief: pipeline.NoSmallCopies, text: "The copies are too short to reach the full rate. " +
		"Move more with each, in bursts of 512 B or more: many rows in one call, or whole rows."},
	{cause: critical.Misalignment, relief: pipeline.NoMisalignment, text: "Bursts are misaligned: they start inside 512 B lines, " +
		"and pay for every line they touch. Pad the rows in GM to a multiple of 512 B, or cut the tiles at such addresses. " +
		"Stores that are not whole blocks of 32 B also queue behind those of all cores: pack their rows in UB first."},
	{cause: critical.ChannelConflicts, relief: pipeline.NoChannelConflicts, text: "Copies take turns on the same memory channels. " +
		"Pad rows that lie a large power of two apart, and let cores that read the same data start at different places."},
	{cause: critical.DramBandwidth, relief: pipeline.NoDRAMLimit, least: worthFusing, text: "The cores wait for DRAM. " +
		"Move fewer bytes: fuse with a neighbour, use a narrower type, or use data again while L2 still has it."},
	{cause: critical.L2Bandwidth, relief: pipeline.NoL2Limit, text: "The cores together ask for more than L2 delivers. " +
		"Keep what is used again in L1 or UB, with larger tiles."},
	{cause: critical.ScalarUnit, relief: pipeline.NoScalarWork, text: "The pipes wait for the scalar unit. " +
		"Replace work on single elements by vector instructions, and make fewer, larger calls."},
	{cause: critical.Flags, relief: pipeline.NoFlagDelay, text: "Flags and barriers lie between short pieces of work. " +
		"Do more between two of them."},
	{cause: critical.CrossCoreFlags, relief: pipeline.NoCrossCoreDelay, text: "Cores signal each other often. " +
		"Hand over larger pieces, or let the producer run a piece ahead."},
	{cause: critical.UnevenCores, relief: pipeline.EvenWork, text: "The last core runs longer than the mean. " +
		"Share the work out more evenly, in smaller pieces."},
	{cause: critical.Launch, relief: pipeline.NoLaunch, least: worthFusing, text: "The kernel is short beside its launch. " +
		"Fuse it with a neighbour, give it more work at a time, or try fewer cores, which start sooner."},
}

// The advice whose reliefs depend on one another.
const (
	againstBarrier = "This barrier drains every pipe in each round. Use a queue, or a flag between just the two pipes that share the data."
	againstStall   = "The scalar unit waits here in each round, and issues nothing meanwhile. Keep the value on the vector unit, " +
		"as with WholeReduceSum and Brcb; or read many values after one wait; or issue the next tile's copies before it."
	againstSingleBuffer = "This buffer is used again by the very next tile, so copies and arithmetic take turns. " +
		"There is room for a second, which would overlap them."
)

// The advice for tensors that are read once.
const (
	pastL2    = "Read %s past L2, with SetL2CacheHint(CACHE_MODE_DISABLE). What is read only once gains nothing there, and pushes other data out."
	throughL2 = "Read %s through L2, without SetL2CacheHint. L2 has those bytes already, or makes up for short bursts."
)
