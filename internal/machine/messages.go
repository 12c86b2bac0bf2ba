package machine

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/isa"
)

// In a mixed kernel, a library may have the vector cores ask their cube core for work. On the chip a request is a
// store to the system workspace, which the cube core polls, and a reply is a cross-core flag. Here both are signals
// with the order and the time of those, and the request's content is a Go value that travels beside its signal.

// AnyVector stands for whichever vector core's request arrives first.
const AnyVector = -1

// A request is what a vector core has asked for, and the line at which it did.
type request struct {
	content any
	at      *diag.Site
}

// A mailbox is named by its group, and the vector core's place in that.
type mailbox struct{ group, vector int }

// Request sends content from a vector core to its cube core, once this core's earlier stores to GM are done.
func (c *Core) Request(content any, call string, at *diag.Site) {
	box := mailbox{c.ID.Group, c.ID.Index % crosscore.VectorsInGroup}
	c.requests[box] = append(c.requests[box], request{content, at})
	c.signal(isa.MTE3, crosscore.Request+box.vector, call, at)
}

// AwaitReply parks a vector core until the next reply has come.
func (c *Core) AwaitReply(call string, at *diag.Site) {
	c.awaitMessage(crosscore.Reply+c.ID.Index%crosscore.VectorsInGroup, call, at)
}

// Serve parks a cube core until a request has come from one of its vector cores, or from [AnyVector], and calls
// handle. Meanwhile [Core.Here] is the line that made the request.
func (c *Core) Serve(vector int, call string, at *diag.Site, handle func(vector int, content any)) {
	id := crosscore.AnyRequest
	if vector != AnyVector {
		id = crosscore.Request + vector
	}
	box := mailbox{c.ID.Group, c.awaitMessage(id, call, at) - crosscore.Request}
	r := c.requests[box][0]
	c.requests[box] = c.requests[box][1:]
	c.servedAt = r.at
	handle(box.vector, r.content)
	c.servedAt = nil
}

// Reply signals one of a cube core's vector cores, once a pipe has finished its work so far.
func (c *Core) Reply(vector int, pipe isa.Pipe, call string, at *diag.Site) {
	c.signal(pipe, crosscore.Reply+vector, call, at)
}

func (c *Core) signal(pipe isa.Pipe, id int, call string, at *diag.Site) {
	f := isa.Flag{Src: pipe, Mode: isa.CrossGroup, ID: id}
	c.checks.Hazards().CrossSet(f, call, at)
	c.stream.Add(c.sync(isa.CrossCoreSetFlag, pipe, f, call, at))
	c.count(at)
}

// awaitMessage returns the id of the message that ended the wait.
func (c *Core) awaitMessage(id int, call string, at *diag.Site) int {
	c.parkAtWait(id, call, at)
	id = c.stream.Signalled()
	c.checks.Hazards().CrossWait(id)
	c.count(at)
	return id
}
