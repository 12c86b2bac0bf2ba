package pipeline

// A bus is bandwidth that all cores share. It serves the turns of transfers in the order in which they come.
type bus struct {
	perByte float64 // Time
	free    Time
	// idle is how much of the last loadWindow before free the bus had nothing to do, as a moving average.
	idle float64
}

// loadWindow is how far back a bus's load is averaged: several latencies, and less than any kernel that can load it.
const loadWindow = float64(4096 * Cycle)

func newBus(bpc float64) bus { return bus{perByte: float64(Cycle) / bpc, idle: 1} }

func (b *bus) timeFor(bytes float64) Time { return Time(bytes * b.perByte) }

func (b *bus) serve(now, busy Time) (end Time) {
	if busy == 0 {
		return now
	}
	gap := max(0, now-b.free)
	b.idle = (float64(b.idle*loadWindow) + float64(gap)) / (loadWindow + float64(gap+busy))
	b.free += gap + busy
	return b.free
}

// queueing is the latency that the bus's load adds to a request, from what it adds at half load. A real bus is many
// channels, on which requests collide at random long before all are busy. At full load, the wait for the bus itself
// takes over.
func (b *bus) queueing(now, atHalfLoad Time) float64 {
	load := 1 - b.idle
	if gap := now - b.free; gap > 0 {
		load = load * loadWindow / (loadWindow + float64(gap))
	}
	return 4 * load * load * float64(atHalfLoad)
}
