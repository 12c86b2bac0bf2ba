// Aicoresim simulates the built-in operators on Ascend AI Cores. Run it with --help for its commands.
package main

import (
	"github.com/aicoresim/aicoresim/cli"
	"github.com/aicoresim/aicoresim/kernels"
)

func main() { cli.Main(kernels.All()...) }
