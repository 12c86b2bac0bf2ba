// Command w8a8 is a linear layer with weights and activations of 8 bits: y = (x wᵀ + bias) * x-scale * w-scale.
//
//	go run ./examples/w8a8 run w8a8 --verify --explain
//	go run ./examples/w8a8 sweep w8a8 --tune slots=1,2 --tune rows=8,16,32
//
// Fixpipe can scale each column of a product, but a token's scale belongs to a row. So the vector cores have their cube
// core write tiles of int32 to the workspace, and dequantise one while it computes the next.
package main

import "github.com/aicoresim/aicoresim/cli"

func main() { cli.Main(operator()) }
