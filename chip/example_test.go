package chip_test

import (
	"fmt"
	"log"

	"github.com/aicoresim/aicoresim/chip"
)

// What if an Atlas A2 had 256 KB of UB?
func Example() {
	a2, err := chip.Lookup("a2")
	if err != nil {
		log.Fatal(err)
	}
	wide, err := a2.With(map[string]string{"ub_bytes": "256KB"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(a2.UBBytes, a2.UBTilingBytes)
	fmt.Println(wide.UBBytes, wide.UBTilingBytes)
	fmt.Println(wide.Changes())
	// Output:
	// 196608 196352
	// 262144 261888
	// Ascend910B3 map[ub_bytes:262144]
}
