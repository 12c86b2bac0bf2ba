package devkit

import "github.com/aicoresim/aicoresim/isa"

// LoadData moves fractals towards the cube. op is [isa.LoadData] or [isa.LoadDataWithTranspose].
func LoadData(op isa.Op, dst, src View, p isa.LoadDataParams) {
	in := Begin(op, dst, src, View{})
	in.Load = p
	dst.core.Exec()
}

// Mmad adds the product of a and b to c. bias is the zero View for a call without one.
func Mmad(c, a, b, bias View, p isa.MmadParams) {
	in := Begin(isa.Mmad, c, a, b)
	bias.put(&in.Src2)
	in.Mmad = p
	c.core.Exec()
}

// Fixpipe moves a result out of L0C.
func Fixpipe(dst, src View, p isa.FixpipeParams) {
	in := Begin(isa.Fixpipe, dst, src, View{})
	in.Fixpipe = p
	dst.core.Exec()
}
