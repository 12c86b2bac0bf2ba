package cxx

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// The twins in tests/faults see the spellings at work. These are the ones that no twin reaches, and what must stay.
func TestSpelling(t *testing.T) {
	for inGo, want := range map[string]string{
		"make a new one with NewTPipe":                      "call its Init, or declare a new one",
		"call SyncAllMixed between the two":                 "call SyncAll<false>() between the two",
		"DataCopyND2NZ: SrcDValue is 0":                     "DataCopy: srcDValue is 0",
		"make DstNzC0Stride at least NValue":                "make dstNzC0Stride at least nValue",
		`IsPad is off for "IsPad"[0,32) and "a\" BlockLen"`: `isPad is off for "IsPad"[0,32) and "a\" BlockLen"`,
		"move the SyncAll at SoftSyncAll.cpp:12, not MSize": "move the SyncAll at SoftSyncAll.cpp:12, not mSize",
	} {
		assert.Equal(t, want, inAscendC(inGo))
	}
}
