package formula

import (
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
)

const floatBytes = 4

// A function is one library call. Which chips have it, and what it computes, is in chip/data/support.toml.
type function struct {
	compute func(chunk)
	// sources is 2 for a call of two tensors.
	sources int
	// widens has 16-bit elements computed as float32, and narrows says how they come back.
	widens  bool
	narrows narrowing
	// apart says when dst may not be a source, because the vendor's steps read that after they have written dst.
	apart apartness
	// tmpBytes is the scratch of an element.
	tmpBytes perType
	// reusesSource lets a float32 source stand in for one temporary, if the kernel allows it.
	reusesSource bool
	// adapt gives the row for a call whose flags or types change it.
	adapt func(c *frame.Call, f function, a *Args, p *Params) function

	// liveNodes is the host's figure for the scratch, in multiples of the source, where that is not what tmpBytes says.
	liveNodes *perType
	// sizes is for the host's figures that are no such multiple.
	sizes func(Query) frame.Sizes

	// call and host say which calls are generated in Go and C++. The others are written by hand.
	call callShape
	host hostCalls
}

// perType is a figure for elements of 16 bits, and for those of 32.
type perType struct{ narrow, wide int }

func (p perType) of(typeSize int) int {
	if typeSize == floatBytes {
		return p.wide
	}
	return p.narrow
}

type narrowing uint8

const (
	tiesToEven narrowing = iota
	tiesAway
	withoutBarrier
)

type apartness uint8

const (
	never apartness = iota
	inFloat32
	always
)

type callShape uint8

const (
	plainCall callShape = iota
	geluCall
	ownCall
)

type hostCalls uint8

const (
	maxMinAndFactor hostCalls = iota
	maxMinOnly
	ownHostCalls
)

var functions = map[string]function{
	"Sigmoid": {compute: sigmoid, tmpBytes: perType{2, 4}, host: maxMinOnly},
	"Tanh":    {compute: tanh, widens: true, tmpBytes: perType{8, 4}},
	"Silu":    {compute: silu, apart: always, host: ownHostCalls},
	"Swish":   {compute: swish, apart: always, call: ownCall, host: ownHostCalls},

	"Gelu":         geluRow(gelu, 2),
	"FasterGelu":   geluRow(fasterGelu, 1),
	"FasterGeluV2": geluRow(fasterGeluV2, 3),

	"SwiGLU": {compute: swiGLU, sources: 2, widens: true, apart: inFloat32, tmpBytes: perType{12, 0},
		call: ownCall, host: ownHostCalls},
	"GeGLU": {compute: geGLU, sources: 2, apart: inFloat32, tmpBytes: perType{8, 0}},
	"ReGlu": {compute: reGlu, sources: 2, widens: true, apart: inFloat32, tmpBytes: perType{12, 0},
		sizes: reGluSizes, host: maxMinOnly},

	"Exp": {compute: exp, tmpBytes: perType{16, 12}, reusesSource: true, adapt: adaptExp,
		sizes: expSizes, call: ownCall, host: ownHostCalls},
	"Log":   {compute: log},
	"Log2":  {compute: log2, widens: true, tmpBytes: perType{4, 0}, sizes: log2Sizes},
	"Log10": {compute: log10},
	"Power": {compute: power, widens: true, apart: inFloat32, adapt: adaptPower, call: ownCall, host: ownHostCalls},

	"Sin":  {compute: sin, widens: true, tmpBytes: perType{16, 12}, reusesSource: true},
	"Cos":  {compute: cos, widens: true, tmpBytes: perType{16, 12}, reusesSource: true},
	"Tan":  {compute: tan, widens: true, tmpBytes: perType{20, 16}},
	"Asin": {compute: asin, apart: always, tmpBytes: perType{12, 16}, liveNodes: &perType{6, 2}},
	"Acos": {compute: acos, apart: always, tmpBytes: perType{12, 16}, liveNodes: &perType{6, 2}},
	"Atan": {compute: atan, widens: true, tmpBytes: perType{24, 20}},

	"Sinh":  {compute: sinh, widens: true, tmpBytes: perType{8, 4}},
	"Cosh":  {compute: cosh, widens: true, narrows: tiesAway, tmpBytes: perType{12, 8}},
	"Asinh": {compute: asinh, widens: true, tmpBytes: perType{12, 12}, liveNodes: &perType{3, 3}},
	"Acosh": {compute: acosh, widens: true, tmpBytes: perType{8, 4}, sizes: acoshSizes},
	"Atanh": {compute: atanh, widens: true, narrows: withoutBarrier, tmpBytes: perType{8, 4}},

	"Erf":  {compute: erf, widens: true, narrows: tiesAway, tmpBytes: perType{16, 12}},
	"Erfc": {compute: erfc, widens: true, narrows: tiesAway, tmpBytes: perType{24, 20}, liveNodes: &perType{16, 7}},

	"Lgamma":  {compute: lgamma, widens: true, tmpBytes: perType{52, 32}, reusesSource: true, sizes: lgammaSizes},
	"Digamma": {compute: digamma, widens: true, apart: inFloat32, tmpBytes: perType{32, 28}, reusesSource: true},

	"Ceil":  {compute: ceil, widens: true, tmpBytes: perType{4, 4}},
	"Floor": {compute: floor, widens: true, tmpBytes: perType{4, 0}},
	"Round": {compute: round, widens: true, tmpBytes: perType{4, 0}, sizes: roundSizes, host: ownHostCalls},
	"Trunc": {compute: trunc, widens: true, tmpBytes: perType{4, 4}},
	"Frac":  {compute: frac, widens: true, apart: inFloat32, tmpBytes: perType{8, 0}},
	"Fmod": {compute: fmod, sources: 2, widens: true, apart: inFloat32, tmpBytes: perType{16, 0}, adapt: adaptFmod,
		liveNodes: &perType{8, 1}},

	"Sign":     {compute: sign, apart: always, tmpBytes: perType{6, 12}},
	"ClampMax": {compute: clampMax, sizes: clampSizes, call: ownCall, host: ownHostCalls},
	"ClampMin": {compute: clampMin, sizes: clampSizes, call: ownCall, host: ownHostCalls},
	"Axpy":     {compute: axpy, adapt: adaptAxpy, sizes: axpySizes, call: ownCall},
	"Xor":      {compute: xor, sources: 2, apart: always, tmpBytes: perType{2, 4}},
}
