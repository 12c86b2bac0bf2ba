package kernel

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
	"github.com/aicoresim/aicoresim/isa"
)

// matmuls are a block's Matmul objects, which the child knows by their numbers, from 1.
type matmuls struct {
	objects []matmulObject
	// connection is a vector core's, from REGIST_MATMUL_OBJ on.
	connection *matmul.Connection
	remoteL1   matmul.RemoteL1
	// callback is the one that the library is waiting for.
	callback *pendingCallback
}

type matmulObject struct {
	*matmul.Matmul
	workspace   devkit.View
	hasIterated bool
}

func (b *Block) matmul(number int) *matmulObject {
	if number < 1 || number > len(b.matmuls.objects) {
		b.core.Fail(diag.Parameter, "give it a tiling first, in REGIST_MATMUL_OBJ or with Init",
			"this Matmul has not been initialised")
	}
	return &b.matmuls.objects[number-1]
}

func (b *Block) matmulPipe() *devkit.Pipe {
	if b.core.Pipe() == nil {
		b.core.Fail(diag.Parameter, "declare a TPipe first", "Matmul takes its buffers from a TPipe, and there is none")
	}
	return b.core.Pipe()
}

// BeginMatmulService is REGIST_MATMUL_OBJ in a mixed kernel. On the cube core it returns when all work is done.
func (b *Block) BeginMatmulService(workspace devkit.View, bytes int) {
	switch {
	case !b.core.Machine().Mixed:
		b.core.Fail(diag.Parameter,
			"define ASCENDC_CUBE_ONLY before including lib/matmul_intf.h, or declare the kernel as __mix__(1, 2)",
			"this Matmul is called on vector cores and served by a cube core, but the kernel runs on only one kind")
	case b.core.IsAIC():
		b.launcher.servers[b.core] = b
		matmul.Serve(b.matmulPipe())
		delete(b.launcher.servers, b.core)
	default:
		b.matmuls.connection = matmul.Connect(b.core, workspace, bytes)
	}
}

// EndMatmulService is the end of that macro's scope.
func (b *Block) EndMatmulService() {
	if b.core.IsAIV() {
		b.matmuls.connection.Close()
	}
}

func (b *Block) connection(of string) *matmul.Connection {
	if b.matmuls.connection == nil {
		b.core.Fail(diag.Parameter, "call REGIST_MATMUL_OBJ first, or do this on the cube core",
			"no cube core serves this %s", of)
	}
	return b.matmuls.connection
}

// InitMatmul returns the object's number. One that has a number already keeps it.
func (b *Block) InitMatmul(number int, tiling matmul.Tiling, kb int, config matmul.Config, isClient, isBatched bool) int {
	if number < 1 || number > len(b.matmuls.objects) {
		b.matmuls.objects = append(b.matmuls.objects, matmulObject{})
		number = len(b.matmuls.objects)
	}
	mm := b.matmul(number)
	b.suit(&tiling, &config, isBatched)
	switch {
	case !isClient:
		mm.Matmul = matmul.NewShared(b.matmulPipe(), tiling, config)
	case config.DualMaster:
		mm.Matmul = matmul.NewDualMaster(b.matmulPipe(), tiling, config)
	default:
		mm.Matmul = b.connection("Matmul").New(number, tiling, config)
	}
	mm.SetOrgShape(tiling.M, tiling.N, tiling.K, kb, 0)
	return number
}

// suit adapts a tiling that is right for the vendor's library. That reads no step along K in its Norm template, and no
// step or depth for a batch or for a matrix that is in L1.
func (b *Block) suit(t *matmul.Tiling, config *matmul.Config, isBatched bool) {
	soc, layout := b.core.Chip(), matmul.Layout{DType: config.A.DType, HasBias: config.HasBias}
	if isBatched && t.BaseK > 0 {
		if t.L1Bytes(layout) > soc.L1Bytes {
			open := *t
			open.StepKa, open.StepKb, open.DepthA1, open.DepthB1 = 0, 0, 0, 0
			open = matmul.CompleteTiling(soc, open, layout)
			t.StepKa, t.StepKb, t.DepthA1, t.DepthB1 = open.StepKa, open.StepKb, open.DepthA1, open.DepthB1
		}
		steps := devkit.CeilDiv(t.SingleCoreK, t.BaseK) // so that what is left of L1 holds later products
		t.StepKa, t.StepKb = min(t.StepKa, steps), min(t.StepKb, steps)
	}
	if config.A.InPlace {
		t.DepthA1 = 1
	}
	if config.B.InPlace {
		t.DepthB1 = 1
	}
	t.UnitFlag = t.UnitFlag && isa.Has(soc, isa.UnitFlag)
	t.StepKa, t.StepKb = max(min(t.StepKa, t.DepthA1), 1), max(min(t.StepKb, t.DepthB1), 1)
	t.DepthA1, t.DepthB1 = t.DepthA1-t.DepthA1%t.StepKa, t.DepthB1-t.DepthB1%t.StepKb
}

// FailMatmulSwitch is a call that a field of the configuration or the tiling has switched off.
func (b *Block) FailMatmulSwitch(field string) {
	b.core.Fail(diag.Parameter, "switch it on, or leave the call out",
		"Matmul: %s switches this call off, so on a chip it does nothing", field)
}

// SetTensorA also takes the ISTRANS of A's MatmulType.
func (b *Block) SetTensorA(number int, a matmul.Input, isTransposed, mayTranspose bool) {
	b.checkTranspose("A", isTransposed, mayTranspose)
	b.matmul(number).SetTensorA(a, isTransposed)
}

// SetTensorB also takes the ISTRANS of B's MatmulType.
func (b *Block) SetTensorB(number int, matrix matmul.Input, isTransposed, mayTranspose bool) {
	b.checkTranspose("B", isTransposed, mayTranspose)
	b.matmul(number).SetTensorB(matrix, isTransposed)
}

func (b *Block) checkTranspose(matrix string, isTransposed, mayTranspose bool) {
	if isTransposed && !mayTranspose {
		b.core.Fail(diag.Parameter, "make the fourth argument of its MatmulType true",
			"Matmul: %s is transposed, though its MatmulType says that it never is; a chip then gives wrong values", matrix)
	}
}

// The calls that only hand their arguments on. The devkit describes each.

func (b *Block) SetBias(number int, bias matmul.Input) { b.matmul(number).SetBias(bias) }

func (b *Block) DisableBias(number int) { b.matmul(number).DisableBias() }

func (b *Block) SetQuantScalar(number int, scale isa.Scale) { b.matmul(number).SetQuantScalar(scale) }

func (b *Block) SetQuantVector(number int, scales devkit.View) {
	b.matmul(number).SetQuantVector(scales)
}

func (b *Block) SetSingleShape(number, m, n, k int) { b.matmul(number).SetSingleShape(m, n, k) }

func (b *Block) SetTail(number, m, n, k int) { b.matmul(number).SetTail(m, n, k) }

func (b *Block) SetOrgShape(number, m, n, ka, kb, rowC int) {
	b.matmul(number).SetOrgShape(m, n, ka, kb, rowC)
}

func (b *Block) GetTensorC(number int, out matmul.Output) { b.matmul(number).GetTensorC(out) }

func (b *Block) CopyMatmulResult(number int, out matmul.Output, gm devkit.View) {
	b.matmul(number).CopyResult(out, gm)
}

func (b *Block) WaitGetTensorC(number int) { b.matmul(number).WaitGetTensorC() }

func (b *Block) WaitIterateAll(number int) { b.matmul(number).WaitIterateAll() }

func (b *Block) IterateBatch(number int, batch matmul.Batch, out matmul.Output) {
	b.matmul(number).IterateBatch(batch, out)
}

func (b *Block) IterateNBatch(number, batches int, batch matmul.Batch, out matmul.Output) {
	b.matmul(number).IterateNBatch(batches, batch, out)
}

func (b *Block) GetBatchTensorC(number int, batch matmul.Batch, out matmul.Output) {
	b.matmul(number).GetBatchTensorC(batch, out)
}

// SetMatmulHF32 may come before Init, since it only sets the cube's registers.
func (b *Block) SetMatmulHF32(number int, on, tiesAway bool) {
	switch {
	case number != 0 || b.matmuls.connection != nil:
		b.matmul(number).SetHF32(on, tiesAway)
	case b.core.IsAIC() || !b.core.Machine().Mixed:
		matmul.SetHF32(b.core, on, tiesAway)
	}
}

// EndMatmul has nothing to do on a core that never called Init.
func (b *Block) EndMatmul(number int) {
	if number != 0 {
		b.matmul(number).End()
	}
}

// Iterate has no answer, so that callbacks can come first. l0c may be absent.
func (b *Block) Iterate(number int, l0c devkit.View, enPartialSum, sync bool) {
	switch mm := b.matmul(number); {
	case l0c.IsSet():
		mm.hasIterated = mm.IterateInto(l0c, enPartialSum)
	case sync:
		mm.hasIterated = mm.Iterate(enPartialSum)
	default:
		mm.hasIterated = mm.IterateAsync(enPartialSum)
	}
}

// HasIterated is Iterate's answer.
func (b *Block) HasIterated(number int) bool { return b.matmul(number).hasIterated }

// IterateAll with fakeMsg computes nothing.
func (b *Block) IterateAll(number int, out matmul.Output, fakeMsg bool) {
	if fakeMsg {
		b.matmul(number).SkipIterateAll(out)
	} else {
		b.matmul(number).IterateAll(out)
	}
}

// SetMatmulWorkspace is SetWorkspace.
func (b *Block) SetMatmulWorkspace(number int, gm devkit.View) {
	mm := b.matmul(number)
	mm.workspace = gm
	mm.SetWorkspace(gm)
}

// NextCachedResult returns its offset in that workspace, in elements.
func (b *Block) NextCachedResult(number int) int {
	mm := b.matmul(number)
	return mm.workspace.DType().Elements(mm.NextCached().Addr() - mm.workspace.Addr())
}
