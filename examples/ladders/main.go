package main

import (
	"context"
	"fmt"
	"os"
	"time"
)

func main() {
	for _, name := range os.Args[1:] {
		for _, s := range findSteps(name) {
			t0 := time.Now()
			r, err := s.run(context.Background(), 1)
			if err != nil {
				fmt.Println(err)
				continue
			}
			fmt.Println(s.name, r.DurationUs, s.measured, r.CoreUs, r.Pipes, time.Since(t0))
		}
	}
}
