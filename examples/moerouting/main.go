// Command moerouting is the router of a mixture of experts: it picks each token's k best experts, and weighs them by a
// softmax over those k alone, as Mixtral does.
//
//	go run ./examples/moerouting run moe-routing --verify --explain
//	go run ./examples/moerouting sweep moe-routing --tune rows=8,32,128
//
// TopK sorts one token at a time, unless there are 32 experts or fewer: it then sorts a whole tile in one instruction.
package main

import "github.com/aicoresim/aicoresim/cli"

func main() { cli.Main(operator()) }
