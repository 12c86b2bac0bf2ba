package isa

// An ImageRun is what some adjacent rows of the loaded matrix take from one plane, for one point of the filter.
type ImageRun struct {
	// Rows rows from Row get Bytes each, from the byte Column of a row on. Those lie within one block.
	Row, Rows, Column, Bytes int
	// Addr and Stride give their places in L1.
	Addr, Stride int
}

// EachImageRun lists all that a valid [FormImage] instruction reads. The rest of its fractals is padding.
func (in *Instr) EachImageRun(visit func(ImageRun)) {
	p, t := *in.Image, in.Src0.Type
	if p.isEmpty() {
		return
	}
	if f := p.Filter; f.W*f.H*f.StrideW*f.StrideH == 1 && p.PadList == [4]int{} {
		p.L1H, p.L1W = 1, p.L1H*p.L1W // which gives the same matrix in fewer runs
	}
	points, planes, restBytes := p.Filter.H*p.Filter.W, t.Bytes(p.ChannelSize)/BlockBytes, t.Bytes(p.ChannelSize)%BlockBytes
	blocks := ceilDiv(p.KExtension, t.Elements(BlockBytes))
	for repeat := range p.RepeatTime {
		firstRow, firstBlock := p.MStartPt, t.Bytes(p.KStartPt)/BlockBytes
		var run ImageRun
		if p.AlongK {
			firstBlock, run.Column = firstBlock+repeat*p.RepeatStride, repeat*blocks*BlockBytes
		} else {
			firstRow, run.Row = firstRow+repeat*p.RepeatStride*FractalRows, repeat*ceilDiv(p.MExtension, FractalRows)*FractalRows
		}
		for column := firstBlock * BlockBytes; column < (firstBlock+blocks)*BlockBytes; column += run.Bytes {
			plane, point := column/BlockBytes/points, column/BlockBytes%points
			run.Bytes = BlockBytes
			if plane >= planes {
				thin := column - planes*points*BlockBytes
				if thin >= points*restBytes {
					break
				}
				plane, point, run.Bytes = planes, thin/restBytes, restBytes
			}
			run.Addr = in.Src0.Addr + plane*p.L1H*p.L1W*BlockBytes
			p.eachLine(run, firstRow, point, visit)
			run.Column += run.Bytes
		}
	}
}

// eachLine completes a run, which starts at its plane, for each line of the image that a point of the filter meets.
func (p *ImageParams) eachLine(run ImageRun, firstRow, point int, visit func(ImageRun)) {
	f := &p.Filter
	down, across := p.Places()
	left, top := point%f.W*f.DilationW-p.PadList[0], point/f.W*f.DilationH-p.PadList[2]
	// The places of a line at which the point is not in the padding.
	inFrom, inTo := ceilDiv(max(0, -left), f.StrideW), min(across, ceilDiv(max(0, p.L1W-left), f.StrideW))
	run.Stride = f.StrideW * run.Bytes
	for line := firstRow / across; line < down && line*across < firstRow+p.MExtension; line++ {
		y, start := top+line*f.StrideH, line*across-firstRow
		from, to := max(inFrom, -start), min(inTo, p.MExtension-start)
		for from < to && y >= 0 && y < p.L1H {
			r := run
			r.Row, r.Rows, r.Addr = run.Row+start+from, to-from, run.Addr+(y*p.L1W+left+from*f.StrideW)*run.Bytes
			if p.BoundaryBytes != 0 {
				r.Addr %= p.BoundaryBytes
				r.Rows = min(r.Rows, ceilDiv(p.BoundaryBytes-r.Addr, r.Stride))
			}
			visit(r)
			from += r.Rows
		}
	}
}
