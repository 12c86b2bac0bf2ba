// Command starter simulates one kernel. Try
//
//	go test ./...
//	go run . run starter --verify --explain
//	go run . sweep starter --tune tile=1024,8192 --tune buffers=1,2
//
// kernel.go runs on the cores, operator.go is its host side, and reference.go says what is right.
package main

import "github.com/aicoresim/aicoresim/cli"

func main() { cli.Main(operator()) }
