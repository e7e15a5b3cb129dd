package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
)

// logged runs some of the product's own tests, and prints each one's name and
// what it logged. A failure fails the measurement.
func logged(arguments ...string) {
	test := exec.Command("go", append([]string{"test", "-v", "-count", "1", "-timeout", "30m"}, arguments...)...)
	test.Dir, test.Stderr = "..", os.Stderr
	out, err := test.Output()
	header("test", "result")
	name := ""
	for _, line := range regexp.MustCompile(`(?m)^=== \w+ +(\S+)$|^ +\w+_test\.go:\d+: (.*)$`).FindAllStringSubmatch(string(out), -1) {
		if line[1] != "" {
			name = line[1]
		} else {
			row(name, line[2])
		}
	}
	check(err)
}

// masks flies random planners and budgets through random mazes.
func masks() { logged("./planner", "-run", "RandomMasks", "-masks", "10000") }

// firmware flies the safety scenarios on ArduSub's own simulator.
func firmware() {
	if os.Getenv("ARDUSUB_SITL") == "" {
		fmt.Println("\nNot measured: ARDUSUB_SITL does not name an ArduSub simulator.")
		return
	}
	logged("./cmd/reefnode", "./sim/ardusub", "-run", "Scenarios|Firmware")
}
