//go:build go1.18

package redcheck

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"sync"
)

// An assertion in a loop is remembered this many times, and after that only the last time and if it fails.
const (
	turnsKept     = 12
	mostSightings = 5000
)

// Sighting is one run of an assertion.
type Sighting struct {
	Assertion int       `json:"assertion"`
	Turn      int       `json:"turn"`
	Values    []*sketch `json:"values"`
	// "early" until the assertion begins, if an operand was evaluated ahead of it.
	State string `json:"state"`
	// Past the turns that are kept, a value is sketched only if it comes to matter.
	unsketched map[int]any
}

type nudge struct {
	Test                                string
	Assertion, Turn, Operand, Direction int
	Adding, Absurd                      string
}

// The notes on one test.
type notes struct {
	Sightings []*Sighting `json:"sightings"`
	Faked     []string    `json:"faked"`
	nudge     *nudge
	latest    map[int]*Sighting
	// The name of what was last given a wrong argument, and the place of that.
	passed [2]string
}

// Each test has its own lock, so that tracing orders no goroutines of different tests.
type notebook struct {
	sync.Mutex
	notes
}

var notebooks sync.Map

// watch takes notes on a test, and sends them when the function that it gives is called.
func watch(key uintptr, name string) (send func()) {
	own := &notebook{notes: notes{Faked: []string{}, latest: map[int]*Sighting{}}}
	for _, order := range orders {
		var asked nudge
		if strings.HasPrefix(order, "nudge ") && json.Unmarshal([]byte(order[len("nudge "):]), &asked) == nil && asked.Test == name {
			own.nudge = &asked
		}
	}
	notebooks.Store(key, own)
	return func() {
		notebooks.Delete(key)
		own.Lock()
		defer own.Unlock()
		begun := []*Sighting{}
		for _, sighting := range own.Sightings {
			if sighting.State != "early" {
				begun = append(begun, sighting.sketched())
			}
		}
		trace, _ := json.Marshal(notes{Sightings: begun, Faked: own.Faked})
		emit("trace", key, string(trace))
	}
}

func note(write func(*notes)) {
	if found, isWatched := notebooks.Load(currentTest()); isWatched {
		own := found.(*notebook)
		own.Lock()
		defer own.Unlock()
		write(&own.notes)
	}
}

// underWay gives the assertion's latest run if that is in one of the states, and otherwise a new one.
func (own *notes) underWay(assertion int, states ...string) *Sighting {
	sighting := &Sighting{Assertion: assertion, Values: []*sketch{}, State: "early"}
	if last := own.latest[assertion]; last != nil {
		for _, state := range states {
			if last.State == state {
				return last
			}
		}
		sighting.Turn = last.Turn + 1
		for index := len(own.Sightings) - 1; last.Turn >= turnsKept && (last.State == "passed" || index > mostSightings); index-- {
			if own.Sightings[index] == last {
				own.Sightings = append(own.Sightings[:index], own.Sightings[index+1:]...)
				break
			}
		}
	}
	own.Sightings, own.latest[assertion] = append(own.Sightings, sighting), sighting
	return sighting
}

func (sighting *Sighting) keep(operand int, value any) {
	for len(sighting.Values) <= operand {
		sighting.Values = append(sighting.Values, nil)
	}
	if sighting.Turn < turnsKept {
		sighting.Values[operand] = sketchOf(value)
		return
	}
	if sighting.unsketched == nil {
		sighting.unsketched = map[int]any{}
	}
	sighting.unsketched[operand] = value
}

func (sighting *Sighting) sketched() *Sighting {
	for operand, value := range sighting.unsketched {
		sighting.Values[operand] = sketchOf(value)
	}
	sighting.unsketched = nil
	return sighting
}

// Begin starts a run of an assertion. The asides are pairs of the index of an operand and a copy of its value.
func Begin(assertion int, asides ...any) (sighting *Sighting) {
	note(func(own *notes) {
		sighting = own.underWay(assertion, "early")
		sighting.State = "open"
		for at := 0; at < len(asides); at += 2 {
			sighting.keep(asides[at].(int), asides[at+1])
		}
	})
	return sighting
}

// See notes an operand, and gives it back, or a near miss of it if that was asked for.
func See[Value any](assertion, operand int, value Value) Value {
	note(func(own *notes) {
		sighting := own.underWay(assertion, "open", "early")
		if asked := own.nudge; asked != nil && asked.Assertion == assertion && asked.Turn == sighting.Turn && asked.Operand == operand {
			value = nudged(value, asked)
		}
		sighting.keep(operand, value)
	})
	return value
}

// End gives the outcome of an assertion back, and notes whether it is the one that is wanted.
func End[Outcome ~bool](sighting *Sighting, wanted bool, outcome Outcome) Outcome {
	if sighting != nil {
		note(func(*notes) {
			if sighting.State = "passed"; bool(outcome) != wanted {
				sighting.sketched().State = "failed"
			}
		})
	}
	return outcome
}

// Near is what a function returns instead of its answer.
func Near[Value any](value Value) Value {
	if place, isError := any(&value).(*error); isError && *place != nil {
		*place = errors.New((*place).Error() + "x")
		return value
	}
	return nearMiss(value, 1, false)
}

// Pass is the wrong argument of a call to something that has the name of a fake.
func Pass[Value any](name, place string, value Value) Value {
	near := Near(value)
	if !reflect.DeepEqual(sketchOf(near), sketchOf(value)) {
		note(func(own *notes) { own.passed = [2]string{name, place} })
	}
	return near
}

// Faked is called by each fake, and shows that the wrong argument which was passed by its name came to it.
func Faked(name string) {
	note(func(own *notes) {
		if own.passed[0] == name {
			own.Faked = []string{own.passed[1]}
		}
	})
}
