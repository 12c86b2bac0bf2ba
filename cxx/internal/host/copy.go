package host

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// linkGBps is assumed for copies between host and device, for which no chip has a figure: what PCIe 4.0 x16 sustains.
// Only events see it.
const linkGBps = 25

// A Direction is an aclrtMemcpyKind.
type Direction int32

// The directions. Any other leaves it to the pointers.
const (
	hostToHost Direction = iota
	hostToDevice
	deviceToHost
	deviceToDevice
)

func (d Direction) name() string {
	return "ACL_MEMCPY_" + [...]string{"HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST", "DEVICE_TO_DEVICE"}[d]
}

func directionOf(dst, src int64) (d Direction) {
	if isDeviceAddress(dst) {
		d |= hostToDevice
	}
	if isDeviceAddress(src) {
		d |= deviceToHost
	}
	return d
}

// A CopySide is one side of a copy or a memset, which has one row unless it is 2D.
type CopySide struct {
	Address int64
	// PitchBytes is from one row to the next. For a single destination row it is destMax.
	PitchBytes uint64
}

// A CopyOrder is the size of a copy or a memset, and when it is to run.
type CopyOrder struct {
	WidthBytes, Height uint64
	// Queued says that it goes on Stream. Otherwise the host waits for it, and for nothing else.
	Queued bool
	Stream int64
}

// A place is where one side of a copy lies: on the device, in pinned memory, or elsewhere on the host.
type place struct {
	device *allocation
	pinned *pinned
	// Region counts from the allocation's start. Its rows are never joined.
	isa.Region
}

func (p *place) row(i int) []byte { return p.device.data[p.Addr+i*p.Stride:][:p.Bytes] }

func (p *place) region() isa.Region { return isa.Strided(p.Addr, p.Bytes, p.Count, p.Stride) }

// A transfer is the device's side of a copy whose bytes are on the wire.
type transfer struct {
	place
	doneBytes int
}

// next returns up to n more bytes of the row in progress.
func (t *transfer) next(n int) []byte {
	if t.device == nil || t.device.freed() || t.doneBytes >= t.Bytes*t.Count {
		return nil
	}
	rest := t.row(t.doneBytes / t.Bytes)[t.doneBytes%t.Bytes:]
	rest = rest[:max(0, min(n, len(rest)))]
	t.doneBytes += len(rest)
	return rest
}

// BeginCopy checks a copy, which goes the way of its pointers whatever it said. One within the device is then over. The bytes of one to the
// device follow in PutBytes, and those of one to the host in GetBytes. call is the name that the program used.
func (c *Calls) BeginCopy(call string, dst, src CopySide, o CopyOrder, said Direction) Status {
	r := c.runtime()
	direction := directionOf(dst.Address, src.Address)
	r.transfer = transfer{}
	to, status := r.locate(call, "destination", dst, o)
	if status != success {
		return status
	}
	from, status := r.locate(call, "source", src, o)
	if status != success {
		return status
	}
	if said >= hostToHost && said <= deviceToDevice && said != direction {
		r.Report(diag.Finding{Kind: diag.HostCopy, Site: r.options.Here(),
			Message: fmt.Sprintf("%s is told %s, but its pointers make it %s", call, said.name(), direction.name()),
			Remedy:  "the destination comes first and the source third; swap them, or correct the kind"})
	}
	if status := r.schedule(call, o, &to, &from); status != success {
		return status
	}

	switch direction {
	case hostToDevice:
		r.overwrite(&to)
		r.transfer.place = to
	case deviceToHost:
		by := diag.Related{Message: call + " copies them to the host here", Site: r.options.Here()}
		if r.trapped == "" { // or else that is why bytes are missing
			from.device.resident.CopyBack(from.device.name, from.region(), by, r.log)
		}
		r.transfer.place = from
	case deviceToDevice:
		for i := range to.Count {
			copy(to.row(i), from.row(i))
			to.device.resident.CopyFrom(to.Addr+i*to.Stride, from.device.resident, from.Addr+i*from.Stride, to.Bytes)
			r.l2.Drop(to.device.index, to.Addr+i*to.Stride, to.Bytes)
		}
	}
	return success
}

// PutBytes brings the next bytes of a copy to the device. They lie within one row.
func (c *Calls) PutBytes(bytes []byte) { copy(c.transfer.next(len(bytes)), bytes) }

// GetBytes returns the next bytes of a copy to the host. They lie within one row.
func (c *Calls) GetBytes(count int64) []byte { return c.transfer.next(int(count)) }

// FillMemory fills device memory. Host memory is only checked, and left to the caller.
func (c *Calls) FillMemory(call string, dst CopySide, o CopyOrder, value uint8) Status {
	r := c.runtime()
	to, status := r.locate(call, "destination", dst, o)
	if status == success {
		status = r.schedule(call, o, &to, nil)
	}
	if status != success || to.device == nil {
		return status
	}
	r.overwrite(&to)
	for i := range to.Count {
		row := to.row(i)
		for done := copy(row, []byte{value}); done < len(row); {
			done += copy(row[done:], row[:done])
		}
	}
	return success
}

// overwrite says that the host writes some device memory. It is assumed to go past L2, so that a kernel finds it cold.
func (r *Runtime) overwrite(p *place) {
	region := p.region()
	for i := range region.Count {
		p.device.resident.Overwrite(region.Addr+i*region.Stride, region.Bytes)
		r.l2.Drop(p.device.index, region.Addr+i*region.Stride, region.Bytes)
	}
}

// locate finds one side of a copy, and checks that it stays within its allocation.
func (r *Runtime) locate(call, side string, rows CopySide, o CopyOrder) (p place, status Status) {
	refuse := func(related []diag.Related, remedy, format string, args ...any) (place, Status) {
		return p, r.refuse(invalidParam, diag.Finding{Kind: diag.HostCopy, Related: related, Remedy: remedy,
			Message: call + " " + fmt.Sprintf(format, args...)})
	}
	const sizeRemedy = "check the offset and the size, which is in bytes"
	const most = uint64(endAddress - firstAddress)
	pitch := rows.PitchBytes
	if o.Height == 1 {
		pitch = o.WidthBytes
	}
	switch {
	case rows.Address == 0:
		return refuse(nil, "check the status of the call that was to allocate it", "is given a null pointer as its %s", side)
	case o.WidthBytes > rows.PitchBytes && o.Height == 1:
		return refuse(nil, "the second argument is the room at the destination, in bytes",
			"is to write %d B, but is told that there is room for %d B", o.WidthBytes, rows.PitchBytes)
	case o.WidthBytes > rows.PitchBytes:
		return refuse(nil, "a pitch is the bytes from the start of one row to the start of the next",
			"has rows of %d B, but the pitch of its %s is %d B", o.WidthBytes, side, rows.PitchBytes)
	case o.Height == 1 && pitch > most:
		return refuse(nil, sizeRemedy, "is given a size of %d B, which no allocation has", int64(pitch))
	case o.WidthBytes == 0 || o.Height == 0 || pitch > most/o.Height:
		return refuse(nil, sizeRemedy, "is given %d rows that lie %d B apart, which no allocation has", o.Height, pitch)
	}

	p.Region = isa.Region{Bytes: int(o.WidthBytes), Count: int(o.Height), Stride: int(pitch)}
	if p.device, p.pinned = r.heap.find(rows.Address), r.pinnedAt(rows.Address); p.pinned != nil {
		if p.Addr = int(rows.Address - p.pinned.address); p.End() > int(p.pinned.bytes) {
			return refuse([]diag.Related{{Message: "allocated here", Site: p.pinned.madeAt}}, sizeRemedy,
				"has bytes [%d,%d) of %d B of host memory as its %s", p.Addr, p.End(), p.pinned.bytes, side)
		}
	}
	switch a := p.device; {
	case a == nil && isDeviceAddress(rows.Address):
		return refuse(nil, sizeRemedy, "has a %s that lies in no allocation", side)
	case a == nil:
	case a.freed():
		return p, r.refuse(invalidPointer, a.usedAfterFree(call))
	default:
		if p.Addr = int(rows.Address - a.address); p.Addr < 0 || p.End() > a.bytes {
			return refuse(a.history(), sizeRemedy, "has %q[%d,%d) as its %s, but the allocation has %d B", a.name, p.Addr, p.End(), side, a.bytes)
		}
	}
	return p, success
}

// schedule books the time and the order of a copy, or with no source of a memset.
func (r *Runtime) schedule(call string, o CopyOrder, to, from *place) Status {
	w := &work{name: call, at: r.options.Here()}
	durationUs := r.copyUs(to, from)
	if !o.Queued {
		r.hostUs += durationUs
	} else if s := r.streamOf(o.Stream); s != nil {
		w = r.enqueue(s, durationUs, call, w.at)
	} else {
		return r.refuse(unknownStream, noSuchStream(call))
	}

	pageable := false
	touch := func(p *place, mode isa.AccessMode) {
		switch u := (use{work: w, mode: mode, regions: []isa.Region{p.region()}}); {
		case p.device != nil:
			r.use(p.device, u)
		case p.pinned == nil:
			pageable = true
		case o.Queued:
			p.pinned.pending = withUse(p.pinned.pending, u)
		}
	}
	if from != nil {
		touch(from, isa.Read)
	}
	touch(to, isa.Write)
	// A call with host memory that is not pinned returns only when its copy is over.
	if o.Queued && pageable {
		r.await(w.stream.moment)
	}
	return success
}

func (r *Runtime) copyUs(to, from *place) float64 {
	kilobytes, dramGBps := float64(to.Bytes*to.Count)/1000, r.device.Chip().Timing.DRAMBudgetGBps
	switch fromDevice := from != nil && from.device != nil; {
	case to.device == nil && !fromDevice:
		return 0
	case from == nil:
		return kilobytes / dramGBps
	case to.device != nil && fromDevice:
		return 2 * kilobytes / dramGBps
	}
	return kilobytes / linkGBps
}
