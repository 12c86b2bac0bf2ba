package layout

import (
	"errors"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
)

// A Conversion is what TransData does.
type Conversion int

// Each goes to or from NCDHW. FRACTAL_Z_3D is [D, C1, H, W, N1, N0, C0], and N0 and C0 are 16.
const (
	ToNDC1HWC0 Conversion = iota + 1
	FromNDC1HWC0
	ToFractalZ3D
	FromFractalZ3D
)

// Volumes are the shape in NCDHW. There each plane of H x W is padded to 16 elements.
type Volumes struct{ N, C, D, H, W int }

// VolumesOf takes the shapes of both sides, which must agree.
func VolumesOf(how Conversion, srcShape, dstShape []int) (Volumes, error) {
	plain, packed := srcShape, dstShape
	if how == FromNDC1HWC0 || how == FromFractalZ3D {
		plain, packed = packed, plain
	}
	if how < ToNDC1HWC0 || how > FromFractalZ3D {
		return Volumes{}, errors.New("the formats must be NCDHW and either NDC1HWC0 or FRACTAL_Z_3D")
	}
	if len(plain) != 5 || !fitsCores(plain) {
		return Volumes{}, fmt.Errorf("the shape in NCDHW is %v; it must have 5 sizes of 1 or more, and fit UB", plain)
	}
	v := Volumes{plain[0], plain[1], plain[2], plain[3], plain[4]}
	want := []int{v.N, v.D, v.c1(), v.H, v.W, side}
	if how >= ToFractalZ3D {
		want = []int{v.D, v.c1(), v.H, v.W, v.n1(), side, side}
	}
	if !slices.Equal(packed, want) {
		return Volumes{}, fmt.Errorf("%v in NCDHW is %v in the other format, and not %v", plain, want, packed)
	}
	return v, nil
}

// fitsCores is a bound far above any UB, under which no size overflows, padding included.
func fitsCores(shape []int) bool {
	const most = 1 << 19
	elements := 1
	for _, size := range shape {
		if size < 1 || size > most/elements {
			return false
		}
		elements *= size
	}
	return true
}

func (v Volumes) c1() int { return devkit.CeilDiv(v.C, side) }
func (v Volumes) n1() int { return devkit.CeilDiv(v.N, side) }

// plane, paddedPlane and channel count elements.
func (v Volumes) plane() int       { return v.H * v.W }
func (v Volumes) paddedPlane() int { return devkit.AlignUp(v.plane(), side) }
func (v Volumes) channel() int     { return v.D * v.paddedPlane() }

// scratch is the elements of the two parts of a conversion's scratch. The first has the zeros that pad N and C, or takes
// the padding that is dropped.
func (v Volumes) scratch(how Conversion) (spare, work int) {
	work = v.c1() * side * v.channel()
	switch batch := v.n1() * side; {
	case how == ToNDC1HWC0:
		return v.channel(), work
	case how == FromNDC1HWC0:
		return tileElements, work
	case how == ToFractalZ3D:
		return max(v.C*v.channel(), v.D*v.plane()*batch), batch * work
	case v.N%side == 0 && v.C%side == 0:
		return 0, batch * work // dst has room to stand in
	default:
		return batch * work, batch * work
	}
}

// TmpSize is both results of GetTransDataMaxMinTmpSize, in bytes.
func (v Volumes) TmpSize(how Conversion) int {
	spare, work := v.scratch(how)
	return 2 * (spare + work)
}

// A converter is one call of TransData.
type converter struct {
	*frame.Call
	Volumes
	dst, src, spare, work devkit.View
}

// TransData converts elements of 16 bits. It pads N and C with zeros.
func TransData(dst, src devkit.View, tmp frame.Tmp, how Conversion, srcShape, dstShape []int) {
	c := frame.BeginUnmasked("TransData", dst, src.DType())
	v, err := VolumesOf(how, srcShape, dstShape)
	if err != nil {
		c.Refuse("", "%v", err)
	}
	read, written := v.N*v.C*v.channel(), v.N*v.c1()*side*v.D*v.plane()
	if how >= ToFractalZ3D {
		written = written / v.N * v.n1() * side
	}
	if how == FromNDC1HWC0 || how == FromFractalZ3D {
		read, written = written, read
	}
	c.Operands(frame.Out("dst", dst, written), frame.In("src", src, read))

	scratch := c.Scratch(tmp)
	scratch.Need(v.TmpSize(how))
	spare, work := v.scratch(how)
	t := converter{c, v, dst, src, scratch.Take(src.DType(), spare), scratch.Take(src.DType(), work)}
	switch how {
	case ToNDC1HWC0:
		c.Over(spare).Fill(t.spare, 0)
		t.toNDC1HWC0()
	case FromNDC1HWC0:
		t.fromNDC1HWC0()
	case ToFractalZ3D:
		c.Over(spare).Fill(t.spare, 0)
		t.toFractalZ3D()
	case FromFractalZ3D:
		if spare == 0 {
			t.spare = dst
		}
		t.fromFractalZ3D()
	}
}

// A weave relates some rows of a length to their packed form, in which a block has an element of each of 16 rows. The
// blocks of one such group are pitch elements apart, and the groups groupPitch.
type weave struct{ rows, length, pitch, groupPitch int }

// inStrips is the weave whose groups follow one another.
func inStrips(rows, length int) weave { return weave{rows, length, side, side * length} }

// inLines is the weave that transposes the whole matrix.
func inLines(rows, length int) weave { return weave{rows, length, devkit.AlignUp(rows, side), side} }

func (t converter) pack(packed, plain devkit.View, w weave) {
	for first, rows := range frame.Pieces(w.rows, side) {
		transposeBlocks(rowsOf(packed.At(first/side*w.groupPitch), w.pitch, side*w.pitch),
			rowsOf(plain.At(first*w.length), w.length, side).only(rows, t.spare), w.length/side)
	}
	t.Barrier()
}

func (t converter) unpack(plain, packed devkit.View, w weave) {
	for first, rows := range frame.Pieces(w.rows, side) {
		transposeBlocks(rowsOf(plain.At(first*w.length), w.length, side).only(rows, t.spare),
			rowsOf(packed.At(first/side*w.groupPitch), w.pitch, side*w.pitch), w.length/side)
	}
	t.Barrier()
}

// swapAxes takes [outer][inner] pieces of some blocks to [inner][outer], with a copy for each outer. On each side, pieces
// start a pitch of blocks apart.
func (t converter) swapAxes(dst, src devkit.View, outer, inner, blocks, dstPitch, srcPitch int) {
	for i := range outer {
		devkit.DataCopy(dst.AtBlock(i*dstPitch), src.AtBlock(i*inner*srcPitch), devkit.DataCopyParams{
			BlockCount: inner, BlockLen: blocks, SrcGap: srcPitch - blocks, DstGap: outer*dstPitch - blocks,
		})
	}
	t.Barrier()
}

func (t converter) toNDC1HWC0() {
	for n := range t.N {
		t.pack(t.work, t.src.At(n*t.C*t.channel()), inStrips(t.C, t.channel()))
		t.swapAxes(t.dst.AtBlock(n*t.D*t.c1()*t.plane()), t.work, t.c1(), t.D, t.plane(), t.plane(), t.paddedPlane())
	}
}

func (t converter) fromNDC1HWC0() {
	for n := range t.N {
		t.swapAxes(t.work, t.src.AtBlock(n*t.D*t.c1()*t.plane()), t.D, t.c1(), t.plane(), t.paddedPlane(), t.plane())
		t.unpack(t.dst.At(n*t.C*t.channel()), t.work, inStrips(t.C, t.channel()))
	}
}

// toFractalZ3D makes N the last axis, and then C0.
func (t converter) toFractalZ3D() {
	batch := t.n1() * side
	if t.plane() == t.paddedPlane() {
		t.pack(t.dst, t.src, inLines(t.N, t.C*t.channel()))
	} else {
		t.pack(t.work, t.src, inLines(t.N, t.C*t.channel()))
		frame.CopyRows(frame.Rows{View: t.dst, Pitch: t.plane() * batch}, frame.Rows{View: t.work, Pitch: t.paddedPlane() * batch},
			t.C*t.D, t.plane()*batch)
		t.Barrier()
	}
	blocks := t.plane() * batch
	t.pack(t.work, t.dst, inStrips(t.C, t.D*blocks))
	t.swapAxes(t.dst, t.work, t.c1(), t.D, blocks, blocks, blocks)
}

func (t converter) fromFractalZ3D() {
	batch, channels := t.n1()*side, t.c1()*side
	t.Over(batch*channels*t.channel()).Fill(t.spare, 0)
	t.swapAxes(t.spare, t.src, t.D, t.c1(), t.plane()*batch, t.paddedPlane()*batch, t.plane()*batch)
	t.unpack(t.work, t.spare, inStrips(channels, t.channel()*batch))
	t.unpack(t.dst, t.work, inLines(t.N, t.C*t.channel()))
}
