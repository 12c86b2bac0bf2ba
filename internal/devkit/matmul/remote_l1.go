package matmul

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// RemoteL1 hands out TSCM: buffers that a vector core has in its cube core's L1. They lie from the top down, with
// those of the two vector cores side by side.
type RemoteL1 struct{ takenBytes int }

// Reserve gives one buffer.
func (r *RemoteL1) Reserve(k *devkit.Core, name string, bytes int) *isa.Buffer {
	room := k.Chip().L1TilingBytes/isa.BlockBytes*isa.BlockBytes - r.takenBytes
	if bytes < 1 || bytes > room/k.TaskRation() {
		k.Fail(diag.Capacity, "", "%q cannot have %d B of L1 for each vector core; %d B are left", name, bytes, room)
	}
	bytes = devkit.AlignUp(bytes, isa.BlockBytes)
	r.takenBytes += bytes * k.TaskRation()
	return &isa.Buffer{Name: name, Space: isa.L1, Addr: room - (k.SubBlockIdx()+1)*bytes, Bytes: bytes, Site: k.Here()}
}

// CopyToL1 has the cube core make a copy into such a buffer, between its earlier products and its later ones. A source
// in UB goes through GM.
func (c *Connection) CopyToL1(dst devkit.View, src Input, copyIn func(dst, src devkit.View)) {
	from, r := src.Tensor, request{}
	if inUB(from) {
		from, r.reply = c.mirror(mirrorKey{role: "a copy to L1"}, from.DType(), src.Elements), true
		c.fillMirror(from, src)
	}
	r.work = func(at serving) {
		k := at.server.pipe.Core()
		at.server.l1Floor = min(at.server.l1Floor, dst.Buffer().Addr)
		at.server.checkL1()
		k.Handshake(isa.MTE1, isa.MTE2, call)
		copyIn(dst.On(k), from.On(k))
		k.Handshake(isa.MTE2, isa.MTE1, call)
		k.Handshake(isa.MTE2, isa.FIX, call) // for the reply, and for scales
	}
	if reply := c.send(r); r.reply {
		c.mirrorsFreeAt = reply
	}
}

func (s *server) checkL1() {
	k := s.pipe.Core()
	if top := k.Machine().Local(isa.L1).Top(); top > s.l1Floor {
		k.Fail(diag.Capacity, "tell the tiling what TSCM takes, with SetBufferSpace",
			"Matmul takes L1 up to %d B, and the vector cores' TSCM starts at %d B", top, s.l1Floor)
	}
}
