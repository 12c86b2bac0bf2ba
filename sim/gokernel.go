package sim

import (
	"github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/internal/site"
)

const modulePath = "github.com/aicoresim/aicoresim"

// goPackages tell the lines of a Go kernel from the simulator's own.
var goPackages = site.Packages{
	API: []string{modulePath + "/ascendc"},
	Machinery: []string{
		modulePath + "/sim",
		modulePath + "/internal/devkit/...",
		modulePath + "/internal/machine/...",
	},
}

// runGoKernel runs one block of a kernel that is written against package ascendc. lines is the core's Source.
func runGoKernel(c *machine.Core, lines *site.Table, kernel func(*ascendc.Core)) {
	devkit.Run(c, devkit.Options{WarnOfZeroFields: true}, func(k *devkit.Core) {
		lines.Enter()
		kernel((*ascendc.Core)(k))
	})
}
