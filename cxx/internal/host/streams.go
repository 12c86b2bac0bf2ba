package host

import (
	"fmt"
	"maps"

	"github.com/aicoresim/aicoresim/diag"
)

// queues are a program's streams and events, by their handles. Handle 0 is the default stream.
type queues struct {
	streams    map[int64]*stream
	events     map[int64]*event
	lastHandle int64
	// replaying, while a captured graph runs, stands in for the streams that it was captured from.
	replaying *stream
	// hostUs is the host's time, which only passes while it waits.
	hostUs float64
}

func newQueues() queues {
	return queues{streams: map[int64]*stream{0: newStream()}, events: map[int64]*event{}}
}

func (q *queues) newHandle() int64 {
	q.lastHandle += 16
	return q.lastHandle
}

// A moment is a point in a stream.
type moment struct {
	// after has, for each stream, how much of its work is certain to be over by then.
	after map[*stream]int64
	endUs float64
}

// A stream's moment is the end of all its work so far.
type stream struct {
	moment
	// awaited is how much of its work the host has waited for.
	awaited int64
}

func newStream() *stream { return &stream{moment: moment{after: map[*stream]int64{}}} }

// An event's moment has no map until it is recorded.
type event struct{ moment }

// A work is one launch, copy or memset on a stream.
type work struct {
	stream *stream
	// ordinal counts the stream's work, from 1.
	ordinal int64
	name    string
	at      *diag.Site
}

func (w *work) awaited() bool { return w.ordinal <= w.stream.awaited }

// streamOf returns nil for a handle that is no stream's.
func (q *queues) streamOf(handle int64) *stream {
	if q.replaying != nil {
		return q.replaying
	}
	return q.streams[handle]
}

func (q *queues) enqueue(s *stream, durationUs float64, name string, at *diag.Site) *work {
	s.endUs = max(s.endUs, q.hostUs) + durationUs
	s.after[s]++
	return &work{s, s.after[s], name, at}
}

// await has the host wait for a moment.
func (q *queues) await(m moment) {
	for s, ordinal := range m.after {
		s.awaited = max(s.awaited, ordinal)
	}
	q.hostUs = max(q.hostUs, m.endUs)
}

func noSuchStream(call string) diag.Finding {
	return badCall("make it with aclrtCreateStream, and destroy it after its last use",
		"%s is given a stream that was never created, or has been destroyed", call)
}

func noSuchEvent(call string) diag.Finding {
	return badCall("make it with aclrtCreateEvent, and destroy it after its last use",
		"%s is given an event that was never created, or has been destroyed", call)
}

// CreateStream returns the handle of a new stream.
func (c *Calls) CreateStream() int64 {
	handle := c.newHandle()
	c.streams[handle] = newStream()
	return handle
}

// DestroyStream waits for the stream first.
func (c *Calls) DestroyStream(handle int64) Status {
	s := c.streams[handle]
	if s == nil || handle == 0 {
		return c.runtime().refuse(unknownStream, noSuchStream("aclrtDestroyStream"))
	}
	c.await(s.moment)
	delete(c.streams, handle)
	return success
}

// SynchronizeStream has the host wait for a stream. call is the name that the program used.
func (c *Calls) SynchronizeStream(call string, handle int64) Status {
	s := c.streams[handle]
	if s == nil {
		return c.runtime().refuse(unknownStream, noSuchStream(call))
	}
	c.await(s.moment)
	return c.runtime().statusOfWait()
}

// SynchronizeDevice has the host wait for all streams.
func (c *Calls) SynchronizeDevice() Status {
	for _, s := range c.streams {
		c.await(s.moment)
	}
	return c.runtime().statusOfWait()
}

// CreateEvent returns the handle of a new event.
func (c *Calls) CreateEvent() int64 {
	handle := c.newHandle()
	c.events[handle] = &event{}
	return handle
}

// DestroyEvent is aclrtDestroyEvent.
func (c *Calls) DestroyEvent(handle int64) Status {
	if c.events[handle] == nil {
		return c.runtime().refuse(invalidParam, noSuchEvent("aclrtDestroyEvent"))
	}
	delete(c.events, handle)
	return success
}

func (c *Calls) eventAndStream(call string, eventHandle, streamHandle int64) (*event, *stream, Status) {
	e, s := c.events[eventHandle], c.streamOf(streamHandle)
	switch {
	case e == nil:
		return nil, nil, c.runtime().refuse(invalidParam, noSuchEvent(call))
	case s == nil:
		return nil, nil, c.runtime().refuse(unknownStream, noSuchStream(call))
	}
	return e, s, success
}

// RecordEvent is aclrtRecordEvent.
func (c *Calls) RecordEvent(eventHandle, streamHandle int64) Status {
	e, s, status := c.eventAndStream("aclrtRecordEvent", eventHandle, streamHandle)
	if status == success {
		e.moment = moment{maps.Clone(s.after), max(s.endUs, c.hostUs)}
	}
	return status
}

// ResetEvent makes an event one that has not been recorded.
func (c *Calls) ResetEvent(eventHandle, streamHandle int64) Status {
	e, _, status := c.eventAndStream("aclrtResetEvent", eventHandle, streamHandle)
	if status == success {
		e.moment = moment{}
	}
	return status
}

// StreamWaitEvent puts a stream's later work after an event's latest record, if it has one.
func (c *Calls) StreamWaitEvent(streamHandle, eventHandle int64) Status {
	e, s, status := c.eventAndStream("aclrtStreamWaitEvent", eventHandle, streamHandle)
	if status != success {
		return status
	}
	for other, ordinal := range e.after {
		s.after[other] = max(s.after[other], ordinal)
	}
	// What the host has waited for comes before all later work anyway.
	maps.DeleteFunc(s.after, func(other *stream, ordinal int64) bool { return other != s && ordinal <= other.awaited })
	s.endUs = max(s.endUs, e.endUs)
	return success
}

// SynchronizeEvent has the host wait for an event. call is the name that the program used.
func (c *Calls) SynchronizeEvent(call string, handle int64) Status {
	e := c.events[handle]
	if e == nil {
		return c.runtime().refuse(invalidParam, noSuchEvent(call))
	}
	c.await(e.moment)
	return c.runtime().statusOfWait()
}

// Elapsed is what EventElapsedTime gives.
type Elapsed struct {
	Milliseconds float64
	Status       Status
}

// EventElapsedTime is the simulated time between two records.
func (c *Calls) EventElapsedTime(startHandle, endHandle int64) Elapsed {
	const call = "aclrtEventElapsedTime"
	start, end := c.events[startHandle], c.events[endHandle]
	switch {
	case start == nil || end == nil:
		return Elapsed{Status: c.runtime().refuse(invalidParam, noSuchEvent(call))}
	case start.after == nil || end.after == nil:
		return Elapsed{Status: c.runtime().refuse(eventNotRecorded,
			badCall("call aclrtRecordEvent for both", "%s is given an event that has not been recorded", call))}
	}
	for s, ordinal := range end.after {
		if ordinal > s.awaited {
			c.runtime().Report(diag.Finding{Kind: diag.RaceHost, Site: c.options.Here(),
				Message: fmt.Sprintf("%s reads the time of an event that its stream may not have reached", call),
				Remedy:  "call aclrtSynchronizeStream or aclrtSynchronizeEvent first"})
			break
		}
	}
	return Elapsed{Milliseconds: (end.endUs - start.endUs) / 1000}
}

// BeginReplay puts all work until EndReplay on one stream, in the order in which it was captured.
func (c *Calls) BeginReplay(handle int64) Status {
	if c.replaying = c.streams[handle]; c.replaying == nil {
		return c.runtime().refuse(unknownStream, noSuchStream("aclmdlRIExecuteAsync"))
	}
	return success
}

// EndReplay ends what BeginReplay began.
func (c *Calls) EndReplay() { c.replaying = nil }
