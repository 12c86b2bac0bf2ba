package ascendc

import "github.com/aicoresim/aicoresim/isa"

func copyND2NZ(dst, src view, p *Nd2NzParams) {
	k := transfer(isa.DataCopyND2NZ, dst, src)
	k.in.Nd2Nz = *p
	k.exec()
}
