package matmul

import (
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/tensor"
)

// call names the library's own signals in traces and findings.
const call = "Matmul"

// requestWork is the scalar operations that it takes to write a request, or to read one: one for each of its 16 words.
// It is an estimate.
const requestWork = 16

// A Connection is a vector core's link to the cube core of its group, which runs [Serve].
type Connection struct {
	core *devkit.Core
	// The cube core replies in order, so counts tell the replies apart.
	asked, answered int
	closed          bool

	// spare is what the mirrors have left of this core's share of the system workspace.
	spare   mirror
	mirrors map[mirrorKey]mirror
	// mirrorsFreeAt is the reply after which the cube core reads none, and readingMirror says that MTE2 may be reading one.
	mirrorsFreeAt int
	readingMirror bool
}

// Connect is REGIST_MATMUL_OBJ on a vector core. It waits until the cube core is ready. The vector cores share so many
// bytes of workspace, which only tensors in UB need.
func Connect(k *devkit.Core, workspace devkit.View, bytes int) *Connection {
	c := &Connection{core: k, asked: 1, mirrors: map[mirrorKey]mirror{}}
	if workspace.IsSet() {
		workspace = workspace.As(tensor.Uint8)
		share := min(bytes, workspace.Size()) / (k.BlockNum() * k.TaskRation()) / memory.LineBytes * memory.LineBytes
		c.spare = mirror{workspace.At(k.BlockIdx() * share), share}
	}
	c.await(c.asked)
	return c
}

// Register is REGIST_MATMUL_OBJ on any core of a mixed kernel, whose scope is main. It takes all of a workspace.
func Register(pipe *devkit.Pipe, workspace devkit.View, main func(*Connection)) {
	switch k := pipe.Core(); {
	case !k.Machine().Mixed:
		k.Fail(diag.Parameter, "make it a mixed kernel", "Matmul: a cube core serves vector cores only in a mixed kernel")
	case k.IsAIC():
		Serve(pipe)
	default:
		c := Connect(k, workspace, math.MaxInt)
		main(c)
		c.Close()
	}
}

// Close lets the cube core go, once it has done all that was asked.
func (c *Connection) Close() {
	c.send(request{quits: true})
	c.closed = true
	c.await(c.asked)
}

// send returns the number of the request's last reply.
func (c *Connection) send(r request) int {
	if c.closed {
		c.core.Fail(diag.Parameter, "call REGIST_MATMUL_OBJ in the kernel's own function",
			"Matmul: the cube core stopped serving when the scope of REGIST_MATMUL_OBJ ended")
	}
	if r.reply {
		c.asked++
	}
	if c.readingMirror { // which the cube core may write next
		c.core.Handshake(isa.MTE2, isa.MTE3, call)
		c.readingMirror = false
	}
	c.core.ChargeScalar(requestWork)
	c.core.Machine().Request(r, call, c.core.Here())
	return c.asked
}

func (c *Connection) await(replies int) {
	for ; c.answered < replies; c.answered++ {
		c.core.Machine().AwaitReply(call, c.core.Here())
	}
}

// A client is the worker on a vector core. It has the cube core's do the work.
type client struct {
	connection *Connection
	object     object
	// due has the replies that flush waits for, and tileDue that of the last tile taken.
	due         []int
	tileDue     int
	readsMirror bool
}

// New is Init on a vector core. index tells the object from the kernel's others.
func (c *Connection) New(index int, t Tiling, config Config) *Matmul {
	mm := newMatmul(c.core, t, config)
	mm.client = &client{connection: c, object: object{index, t, config}}
	mm.worker = mm.client
	return mm
}

func (c *client) send(r request) int {
	r.object = &c.object
	reply := c.connection.send(r)
	if r.reply && c.readsMirror {
		c.connection.mirrorsFreeAt = reply
	}
	return reply
}

// pairs says that the two vector cores' calls of IterateAll go together.
func (c *client) pairs() bool { return c.object.config.SharesL1 || c.object.config.sharesBoth() }

func (c *client) iterate(p product, first bool, s sum) {
	c.send(request{work: func(at serving) { at.iterate(p, first, s) }})
}

func (c *client) take(to destination) {
	c.tileDue = c.send(request{reply: true, work: func(at serving) {
		at.take(to)
		if p := at.iterated; p != nil && p.done == p.tiles() {
			at.breakOff() // which frees the cube core for the other vector core
		}
	}})
}

// breakOff leaves that to the next request.
func (*client) breakOff() {}

func (c *client) run(products []product, wait wait) {
	reply := c.send(request{products: products, paired: c.pairs(), reply: wait != waitNever || c.readsMirror})
	switch wait {
	case waitNow:
		c.connection.await(reply)
	case waitLater:
		c.due = append(c.due, reply)
	}
}

func (c *client) runForReply(products []product) int {
	return c.send(request{products: products, reply: true})
}

// runTileByTile has a reply for each result, and returns the first.
func (c *client) runTileByTile(p product) int {
	first := c.connection.asked + 1
	c.send(request{work: func(at serving) {
		p.to.stored = at.reply
		at.run([]product{p}, waitNow)
	}})
	c.connection.asked += p.results()
	if c.readsMirror {
		c.connection.mirrorsFreeAt = c.connection.asked
	}
	return first
}

func (c *client) flush() {
	if len(c.due) == 0 {
		c.connection.core.Fail(diag.Deadlock,
			"pass waitIterateAll = true to IterateAll<false>, and wait once for each such call",
			"Matmul: this waits for ever, since the cube core has not been asked for a reply")
	}
	c.connection.await(c.due[0])
	c.due = c.due[1:]
}

func (c *client) setHF32(on, tiesAway bool) {
	c.tell(func(at serving) { at.setHF32(on, tiesAway) })
}

func (c *client) end() { c.tell(func(at serving) { at.end() }) }

// tell is for a call that a cube core which runs the kernel itself makes without being asked.
func (c *client) tell(work func(serving)) {
	if !c.object.config.DualMaster {
		c.send(request{work: work})
	}
}
