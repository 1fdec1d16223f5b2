//go:build go1.18

package redcheck

import (
	"context"
	"reflect"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"
)

// A goroutine hands its profiler labels to those that it starts, so their address tells which test it works for.
//
//go:linkname labels runtime/pprof.runtime_getProfLabel
func labels() unsafe.Pointer

// currentTest is the key of the test that the calling goroutine belongs to, or 0.
func currentTest() uintptr {
	if isGuest {
		return 0
	}
	return uintptr(labels())
}

type test struct {
	// Keeps the labels alive, so that no other test gets their address.
	labelled context.Context
	// Sites that are sent when the test ends, which saves a write for each.
	unsent []any
	ended  bool
}

type visit struct {
	key  uintptr
	site int
}

var (
	lock    sync.Mutex
	entered = map[testing.TB]bool{}
	tests   = map[uintptr]*test{}
	visited = map[visit]bool{}
	// The latest visitor of each site, which spares a hot loop the lock.
	latest [1 << 14]atomic.Uint64
)

func record(site int) {
	key := currentTest()
	slot, stamp := &latest[site%len(latest)], uint64(key)^uint64(site/len(latest)+1)<<48
	if slot.Load() == stamp {
		return
	}
	lock.Lock()
	defer lock.Unlock()
	slot.Store(stamp)
	if visited[visit{key, site}] {
		return
	}
	visited[visit{key, site}] = true
	if own := tests[key]; own != nil && !own.ended {
		own.unsent = append(own.unsent, site)
	} else {
		emit("reach", key, site)
	}
}

func begin(name, place string) (end func()) {
	own := &test{labelled: pprof.WithLabels(context.Background(), pprof.Labels("test", name))}
	pprof.SetGoroutineLabels(own.labelled)
	key, began := currentTest(), time.Now()
	tests[key] = own
	emit("test", key, name, place)
	sendTrace := watch(key, name)
	return func() {
		sendTrace()
		lock.Lock()
		defer lock.Unlock()
		own.ended = true
		emit(append([]any{"end", key, time.Since(began).Microseconds()}, own.unsent...)...)
	}
}

// Enter is called by each function that is given a test, or a suite that holds one. The first call for a test counts.
func Enter(given any, place string) {
	if !following || isGuest {
		return
	}
	if value := reflect.ValueOf(given); value.Kind() == reflect.Pointer && value.IsNil() {
		return
	}
	if suite, ok := given.(interface{ T() *testing.T }); ok {
		Enter(suite.T(), place)
		return
	}
	t, ok := given.(testing.TB)
	if !ok || !reflect.TypeOf(t).Comparable() || t.Name() == "" {
		return
	}
	lock.Lock()
	defer lock.Unlock()
	if !entered[t] {
		entered[t] = true
		t.Cleanup(begin(t.Name(), place))
	}
}

// Example is Enter for an example, which runs in the main goroutine.
func Example(name, place string) (end func()) {
	if !following || currentTest() != 0 || isGuest {
		return func() {}
	}
	lock.Lock()
	defer lock.Unlock()
	ended := begin(name, place)
	return func() {
		ended()
		pprof.SetGoroutineLabels(context.Background())
	}
}
