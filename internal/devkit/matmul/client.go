package matmul

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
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
}

// Connect is REGIST_MATMUL_OBJ on a vector core. It waits until the cube core is ready.
func Connect(k *devkit.Core) *Connection {
	c := &Connection{core: k, asked: 1}
	c.await(c.asked)
	return c
}

// Close lets the cube core go, once it has done all that was asked.
func (c *Connection) Close() {
	c.send(request{step: quit})
	c.closed = true
	c.await(c.asked)
}

func (c *Connection) send(r request) {
	if c.closed {
		c.core.Fail(diag.Parameter, "call REGIST_MATMUL_OBJ in the kernel's own function",
			"Matmul: the cube core stopped serving when the scope of REGIST_MATMUL_OBJ ended")
	}
	if r.reply {
		c.asked++
	}
	c.core.ChargeScalar(requestWork)
	c.core.Machine().Request(r, call, c.core.Here())
}

func (c *Connection) await(replies int) {
	for ; c.answered < replies; c.answered++ {
		c.core.Machine().AwaitReply(call, c.core.Here())
	}
}

// A Client is a [Matmul] on a vector core, whose work the cube core does.
type Client struct {
	settings
	connection *Connection
	object     object
	// begun counts the tiles of the iteration in progress, of which the last may still be in L0C.
	begun int
	inL0C bool
	// due is the reply that Wait waits for, or 0.
	due int
}

// NewClient is Init on a vector core. index tells it from the kernel's other objects.
func (c *Connection) NewClient(index int, t Tiling, in, out tensor.DType) *Client {
	t.check(c.core)
	mm := &Client{connection: c, object: object{index, t, in, out}}
	mm.settings = newSettings(c.core, &mm.object.tiling, mm.endIteration)
	return mm
}

func (mm *Client) endIteration() {
	if mm.inL0C {
		failUntaken(mm.core)
	}
	mm.begun = 0
}

func (mm *Client) send(r request) {
	r.object, r.setup = mm.object, mm.setup
	mm.connection.send(r)
	if r.reply {
		mm.due = mm.connection.asked
	}
}

// Iterate is [Matmul.Iterate]. It does not wait for the tile.
func (mm *Client) Iterate() bool {
	if mm.inL0C || mm.begun == mm.setup.tiles() {
		mm.endIteration()
		return false
	}
	mm.checkOperands()
	if mm.begun == 0 {
		mm.send(request{step: firstTile})
	} else {
		mm.send(request{step: nextTile})
	}
	mm.begun++
	mm.inL0C = true
	return true
}

// GetTensorC is [Matmul.GetTensorC]. The tile is in c after Wait.
func (mm *Client) GetTensorC(c devkit.View, enAtomic bool) {
	if !mm.inL0C {
		failNoTile(mm.core)
	}
	mm.inL0C = false
	mm.send(request{step: takeTile, c: c, atomic: enAtomic, reply: true})
}

// IterateAll is [Matmul.IterateAll]. With willWait, the product is in c after Wait. Without, nothing says when it is.
func (mm *Client) IterateAll(c devkit.View, enAtomic, willWait bool) {
	mm.endIteration()
	mm.checkOperands()
	mm.send(request{step: allTiles, c: c, atomic: enAtomic, reply: willWait})
}

// Wait is WaitIterateAll and WaitGetTensorC.
func (mm *Client) Wait() {
	if mm.due == 0 {
		mm.core.Fail(diag.Deadlock, "pass waitIterateAll = true to IterateAll<false>, and wait once for each such call",
			"Matmul: this waits for ever, since the cube core has not been asked for a reply")
	}
	mm.connection.await(mm.due)
	mm.due = 0
}

// End frees the cube core for the other vector core, if an iteration was broken off.
func (mm *Client) End() {
	mm.endIteration()
	mm.send(request{step: end})
}
