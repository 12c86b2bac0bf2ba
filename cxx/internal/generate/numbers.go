package main

import (
	"fmt"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

type enumeration interface {
	~uint8 | ~uint16
	fmt.Stringer
}

// cppNumbers gives C++ the simulator's numbers for what the two have to agree on.
func cppNumbers() []byte {
	var t text
	t.line("%s#pragma once\n\n#include <stdint.h>\n\nnamespace aicoresim {\n", warning)
	enum(&t, "enum class Op : uint16_t", "k", isa.Ops())
	enum(&t, "enum class DType : uint8_t", "k_", upTo(tensor.Float16, tensor.DType(num.NumTypes-1)))
	enum(&t, "enum class Position : uint8_t", "k", upTo(devkit.VECIN, devkit.TSCM))
	t.line("}  // namespace aicoresim\n\nnamespace AscendC {\n")
	enum(&t, "enum class RoundMode : uint8_t", "", upTo(isa.CastNone, isa.CastOdd))
	enum(&t, "enum class CMPMODE : uint8_t", "", upTo(isa.LT, isa.NE))
	enum(&t, "enum class ReduceOrder : uint8_t", "", upTo(isa.OrderValueIndex, isa.OrderOnlyIndex))
	enum(&t, "enum class SELMODE : uint8_t", "", upTo(isa.SelCmpMask, isa.SelTensorTensor))

	// Every pair is there, so that one which a chip lacks gets a finding that says so.
	var events []devkit.Event
	for src := range isa.All {
		for dst := range isa.All {
			events = append(events, devkit.EventOf(src, dst))
		}
	}
	enum(&t, "enum class HardEvent : uint8_t", "", events)
	t.line("}  // namespace AscendC\n")
	enum(&t, "enum QuantMode_t : uint8_t", "", upTo(devkit.NoQuant, devkit.VQF322BF16_PRE))
	t.line("enum pipe_t : uint8_t {")
	for pipe := range isa.All {
		t.line("    PIPE_%s = %[1]d,", pipe)
	}
	t.line("    PIPE_ALL = %d,\n};", isa.All)
	return []byte(t.String())
}

func enum[T enumeration](t *text, head, prefix string, values []T) {
	t.line("%s {", head)
	for _, value := range values {
		t.line("    %s%s = %d,", prefix, value.String(), int(value))
	}
	t.line("};\n")
}

func upTo[T enumeration](first, last T) (values []T) {
	for value := first; value <= last; value++ {
		values = append(values, value)
	}
	return values
}
