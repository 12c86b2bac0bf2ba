package ascendc_test

import . "github.com/aicoresim/aicoresim/ascendc"

// The instances of Matmul that 1.0.0 has must go on compiling. .ci/api cannot tell.
var (
	_ func(*TPipe, TCubeTiling) Matmul[Half, Half]         = NewMatmul[Half, Half]
	_ func(*TPipe, TCubeTiling) Matmul[Half, BFloat16]     = NewMatmul[Half, BFloat16]
	_ func(*TPipe, TCubeTiling) Matmul[Half, float32]      = NewMatmul[Half, float32]
	_ func(*TPipe, TCubeTiling) Matmul[BFloat16, Half]     = NewMatmul[BFloat16, Half]
	_ func(*TPipe, TCubeTiling) Matmul[BFloat16, BFloat16] = NewMatmul[BFloat16, BFloat16]
	_ func(*TPipe, TCubeTiling) Matmul[BFloat16, float32]  = NewMatmul[BFloat16, float32]
)
