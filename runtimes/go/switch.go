//go:build go1.18

// Package redcheck is compiled into the tests of a scratch copy. It says which mutant is on and reports what happens.
// The build line of each file lets it use generics in a module that declares an older Go.
package redcheck

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// On is the number of the mutant that is on, or -1.
var On = -1

var (
	// The site of that mutant, and how often it has been reached.
	watched = -1
	hits    int

	recording bool
	// Tests make themselves known: for a recording, or to have their assertions traced.
	following bool
	// The lines of the trial's file after the first.
	orders []string
	// The process was started by a test, not by redcheck.
	isGuest bool
	events  *os.File
)

// The runtime takes a second to fill its own limit of 1 GB.
const mostStackBytes = 128 << 20

// A test may empty the environment of a program that it starts, and then the program's own path shows the lane.
func findTrial() (lane string, trial []byte) {
	program, _ := os.Executable()
	for _, lane = range []string{os.Getenv("REDCHECK_LANE"), program} {
		for ; lane != filepath.Dir(lane); lane = filepath.Dir(lane) {
			if trial, err := os.ReadFile(filepath.Join(lane, "go-trial")); err == nil {
				return lane, trial
			}
		}
	}
	return "", nil
}

func init() {
	if variable := "REDCHECK_LAUNCHER"; os.Getenv(variable) != "" {
		launch(variable)
	}
	lane, trial := findTrial()
	if trial == nil {
		return
	}
	lines := strings.Split(string(trial), "\n")
	var parent int
	fmt.Sscan(lines[0], &parent, &On, &watched, &recording, &following, &usualTurns, &usualMilliseconds)
	orders, isGuest = lines[1:], parent != os.Getppid()
	events, _ = os.OpenFile(filepath.Join(lane, "go-events"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if On >= 0 {
		debug.SetMaxStack(mostStackBytes)
	}
}

// emit sends one line to redcheck at once, since the process may end at any moment.
func emit(words ...any) {
	events.WriteString(fmt.Sprintln(words...))
}

// At notes that a site is reached, and gives the mutant that is on.
func At(site int) int {
	if site == watched || recording {
		reach(site)
	}
	return On
}

// A lock here would order the goroutines, and so hide from the race detector what a mutant does.
//
//go:norace
//go:noinline
func reach(site int) {
	if site == watched {
		if hits++; hits == 1 {
			emit("hit")
		}
	}
	if recording {
		record(site)
	}
}

// Pick chooses among the changed copies of a value. The last of values is the original.
func Pick[Value any](on int, numbers []int, values ...Value) Value {
	for index, number := range numbers {
		if number == on {
			return values[index]
		}
	}
	return values[len(numbers)]
}
