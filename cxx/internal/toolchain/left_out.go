package toolchain

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/aicoresim/aicoresim/cxx/internal/project"
)

// An omission is a part of Ascend C that the simulator leaves out on purpose.
type omission struct {
	header, name *regexp.Regexp
	// reason follows the name or the header in a refusal.
	reason string
}

var omissions = []omission{
	{
		header: regexp.MustCompile(`(^|/)conv(\dd?|_backprop)?[/_]|conv\dd\w*\.h$`),
		name: regexp.MustCompile(`\b((Get)?Conv\d[dD](Api|Params?|Till?ing|Back[pP]rop\w+|Bp\w+|Cfg|Config|Intf)?|` +
			`Conv(Api|BackpropApi|CommonApi|Type|Format|Bp\w+))\b`),
		reason: "belongs to the convolution libraries, which aicoresim leaves out; " +
			"a kernel can convolve with LoadData in 3D and Mmad",
	},
	{
		header: regexp.MustCompile(`hccl|hcomm|shmem`),
		name: regexp.MustCompile(`\b((Get|Set|Inter)?Hccl\w*|HCCL_\w+|hccl|[hH]comm\w*|Mc2\w+|(acl)?shmemx?_\w+|` +
			`(ACL)?SHMEM_\w+)\b`),
		reason: "belongs to the communication between chips (HCCL, MC2, SHMEM), which aicoresim leaves out: " +
			"it simulates one chip",
	},
	{
		header: regexp.MustCompile(`simt`),
		name:   regexp.MustCompile(`^(__simt_\w+__|Simt|threadIdx|gridDim|dim3|asc_syncthreads|asc_threadfence\w*)$`),
		reason: "belongs to SIMT, the threads of the 950, which is left out: " + project.NotThe950,
	},
}

func isOmittedName(name string) bool {
	return slices.ContainsFunc(omissions, func(o omission) bool { return o.name.MatchString(name) })
}

// explainOmission words the first of some lacks that is left out on purpose, or returns nothing.
func explainOmission(lacks []lack) string {
	for _, l := range lacks {
		for _, o := range omissions {
			if l.isHeader() && o.header.MatchString(l.name) || !l.isHeader() && o.name.MatchString(l.name) {
				return fmt.Sprintf("%s: error: %s %s", l.Place, l.name, o.reason)
			}
		}
	}
	return ""
}
