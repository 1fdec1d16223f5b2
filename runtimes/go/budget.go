//go:build go1.18

package redcheck

import (
	"math"
	"os"
	"time"
)

// What the package's tests needed with no mutant on. A baseline has -1, and no budget.
var usualTurns, usualMilliseconds = -1, 0

var mostTurns int

// NoGap stands for the gap of a loop that shows no bounds.
var NoGap = math.NaN()

type allowance struct {
	turns int
	cpu   time.Duration
}

// A loop that is far past the usual is endless if it takes this much more without closing the gap between its bounds.
// One that shows no gap may well be on its way to an end, most of all if the mutant is not in it.
var (
	stalled = allowance{1_000_000, 300 * time.Millisecond}
	mutated = allowance{10_000_000, 250 * time.Millisecond}
	opaque  = allowance{200_000_000, 750 * time.Millisecond}
)

// A bound that is farther off than this is no bound in practice.
const farthest = 1e12

// Loop is one run of a loop.
type Loop struct {
	Turns int
	// As they were when the gap was last smaller than ever.
	gap        float64
	from, hits int
	since      time.Duration
}

// Lap is called at every 256th turn.
//
//go:norace
func (loop *Loop) Lap(gap float64) {
	if usualTurns < 0 {
		if loop.Turns > mostTurns {
			mostTurns = loop.Turns * 2
			emit("turns", mostTurns)
		}
		return
	}
	if loop.Turns < usualTurns*10+1000 {
		return
	}
	// A mutant may turn the condition round, and then the counter nears its bound from the other side, or leaves it.
	gap = math.Abs(gap)
	isBounded := gap < farthest
	if loop.from == 0 || isBounded && gap < loop.gap {
		loop.gap, loop.from, loop.hits, loop.since = gap, loop.Turns, hits, 0
		return
	}
	allowed := opaque
	if isBounded {
		allowed = stalled
	} else if hits > loop.hits {
		allowed = mutated
	}
	idle := loop.Turns - loop.from
	// Asking the system takes a microsecond, so a quick loop asks ever more seldom.
	if idle > 1<<14 && idle&(1<<14-1) != 0 {
		return
	}
	now := cpuTime()
	if loop.since == 0 {
		loop.since = now
	}
	// A loop may spin while it waits for what takes the usual time.
	spent, waiting := now-loop.since, time.Duration(usualMilliseconds)*time.Millisecond
	if spent > allowed.cpu+waiting || idle > allowed.turns && (isBounded || spent > waiting) {
		emit("runaway")
		os.Exit(3)
	}
}
