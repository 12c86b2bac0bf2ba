// Package aicoresim simulates the AI Cores of Huawei's Ascend chips. Kernels are written against package ascendc and
// run by package sim, and package cli gives an operator a command line.
//
// This package holds only the module's own source. The module is in no registry, so the command "new" puts a copy
// beside the user's kernel.
package aicoresim

import (
	"embed"
	"io/fs"
)

// A pattern cannot say "but no tests". So *[^t].go takes most of a package, and *[^s]t.go and *[^e]st.go the rest.
// Each must match a file. Folders are named, because a * would fail on a user's module within the checkout.
//
//go:embed go.mod go.sum README.md source.go docs/*.md cli/starter/*.go
//go:embed ascendc/*[^t].go ascendc/*[^s]t.go ascendc/*[^e]st.go
//go:embed chip/*[^t].go chip/*[^s]t.go chip/suggest.go chip/data
//go:embed cli/*[^t].go cli/*[^s]t.go
//go:embed diag/*[^t].go
//go:embed examples/flashattention/*[^t].go examples/matmulgelu/*[^t].go
//go:embed internal/*/*[^t].go internal/*/*[^s]t.go internal/*/*[^e]st.go internal/*/*.s internal/*/*.html
//go:embed internal/devkit/*/*[^t].go internal/devkit/*/*[^s]t.go
//go:embed isa/*[^t].go isa/*[^s]t.go
//go:embed kernels/*[^t].go kernels/*/*[^t].go kernels/internal/*/*[^t].go kernels/internal/*/*[^s]t.go
//go:embed memory/*[^t].go
//go:embed pipeline/*[^t].go pipeline/*[^s]t.go pipeline/*[^e]st.go
//go:embed sim/*[^t].go sim/*[^s]t.go sim/simtest/simtest.go
//go:embed tensor/*[^t].go tensor/*[^s]t.go
//go:embed traces/*[^t].go traces/*[^s]t.go traces/viewer/*.html traces/viewer/*.css traces/viewer/*.js
var source embed.FS

// Source returns the module as another one needs it: go.mod, go.sum, the manual, two examples, and every package that
// can be imported, without its tests.
func Source() fs.FS { return source }
