// Command matmulgelu is y = GELU(x w), the first half of a transformer's feed-forward layer, in one mixed kernel.
//
//	go run ./examples/matmulgelu run matmul-gelu --verify --explain
//	go run ./examples/matmulgelu sweep matmul-gelu --tune slots=1,2 --tune rows=8,16,32
//
// A cube core cannot reach the UB of its two vector cores. So it writes each tile of the product to a slot of the
// workspace, and they finish half of that tile each while it fills the next slot.
package main

import "github.com/aicoresim/aicoresim/cli"

func main() { cli.Main(operator()) }
