// Command flashattention is out = softmax(query keyᵀ / sqrt(D)) value for each head, without ever holding a whole row
// of scores. The method is that of Dao et al., "FlashAttention" (2022).
//
//	go run ./examples/flashattention run flash-attention --verify --explain
//	go run ./examples/flashattention sweep flash-attention --tune queries=64,128 --tune keys=128,256
//
// A group of cores takes a block of queries through the keys, a block at a time. Each such step has four stages, which
// hand on their results through the workspace:
//
//	cube     scores  = query keyᵀ
//	vector   weights = exp(scores / sqrt(D) - max), where max is each row's largest so far
//	cube     partial = weights value
//	vector   total   = total * exp(the earlier max - max) + partial
//
// The rows' sums of weights are kept like total, which is divided by them after the last step. Each core does the first
// of its stages one step ahead of the second, so that it has work while it would wait for the other side.
package main

import "github.com/aicoresim/aicoresim/cli"

func main() { cli.Main(operator()) }
