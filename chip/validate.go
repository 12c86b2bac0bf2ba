package chip

import (
	"cmp"
	"math/bits"
	"reflect"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Validate refuses a chip that cannot exist or would exhaust the host, naming the key and its valid values. The
// chips that this package returns are valid; call it after editing fields.
func (c *Chip) Validate() error {
	if err := c.checkIdentity(); err != nil {
		return err
	}
	for _, f := range builtIn().figures {
		if err := f.check(f.get(c), c.Arch); err != nil {
			return err
		}
	}
	return cmp.Or(c.checkSupport(), c.checkCapabilities(), c.checkCores(), c.checkMemories())
}

func (c *Chip) checkIdentity() error {
	const longestName = 100
	unprintable := func(r rune) bool { return unicode.IsControl(r) || r == utf8.RuneError }
	if c.Name == "" || utf8.RuneCountInString(c.Name) > longestName || strings.ContainsFunc(c.Name, unprintable) {
		return refuse("name", strconv.Quote(c.Name), "must be 1 to %d printable characters", longestName)
	}
	switch a := builtIn().architectureOf(c.Family); {
	case a == nil:
		return refuse("Family", strconv.Quote(string(c.Family)), "no such family; start from a built-in chip")
	case c.Arch != a.Arch:
		return refuse("Arch", c.Arch, "must be %d in family %s", int(a.Arch), c.Family)
	case c.Split != a.Split:
		return refuse("Split", c.Split, "must be %t on %s", a.Split, c.Arch.describe())
	}
	return nil
}

// checkCapabilities holds a chip's booleans to its architecture and to its support table.
func (c *Chip) checkCapabilities() error {
	base := c.baseWithSupport()
	for _, f := range builtIn().figures {
		if f.kind != reflect.Bool {
			continue
		}
		has, had := f.get(c), f.get(base)
		if has == had || has < had && f.Optional {
			continue
		}
		if f.Follows != "" {
			return refuse(f.key, f.text(c), "must be %s on %s, since it follows %s; leave it out, and set that",
				f.text(base), c.Arch.describe(), f.Follows)
		}
		return refuse(f.key, f.text(c), "must be %s on %s; start from another chip", f.text(base), c.Arch.describe())
	}
	return nil
}

func (c *Chip) checkCores() error {
	if c.Split && c.AIVCores != 2*c.AICores {
		return refuse("aiv_cores", c.AIVCores, "must be twice ai_cores, which is %d", c.AICores)
	}
	const mostLocalBytes = 4 << 30
	cube := c.L1Bytes + c.L0ABytes + c.L0BBytes + c.L0CBytes + c.BTBytes + c.FBBytes
	if total := c.AICores*cube + c.VectorCores()*c.UBBytes; total > mostLocalBytes {
		return refuse("ai_cores", c.AICores, "the cores' local memories come to %d MB, and at most %d MB are simulated",
			total>>20, mostLocalBytes>>20)
	}
	return nil
}

func (c *Chip) checkMemories() error {
	switch {
	case c.UBTilingBytes > c.UBBytes:
		return refuse("ub_tiling_bytes", c.UBTilingBytes, "must be at most ub_bytes, which is %d", c.UBBytes)
	case c.UBScratchOffset > c.UBBytes:
		return refuse("ub_scratch_offset", c.UBScratchOffset, "must be at most ub_bytes, which is %d", c.UBBytes)
	case c.L1TilingBytes > c.L1Bytes:
		return refuse("l1_tiling_bytes", c.L1TilingBytes, "must be at most l1_bytes, which is %d", c.L1Bytes)
	case bits.OnesCount(uint(c.UBBankGroups)) != 1:
		return refuse("ub_bank_groups", c.UBBankGroups, "must be 1, 2, 4, 8, 16 or 32")
	case c.UBBanks%c.UBBankGroups != 0:
		return refuse("ub_banks", c.UBBanks, "must be a multiple of ub_bank_groups, which is %d", c.UBBankGroups)
	case c.UBBanks < c.banksNeeded():
		return refuse("ub_banks", c.UBBanks, "must be at least %d, for banks of ub_bank_bytes to hold ub_bytes",
			c.banksNeeded())
	}
	return nil
}
