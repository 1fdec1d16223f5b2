//go:build go1.18

package redcheck

import (
	"math"
	"reflect"
	"strings"
	"time"
	"unsafe"
)

// A misser makes copies in which every number, text and flag is a little wrong, and whatever was empty holds something.
type misser struct {
	direction int
	// Without it, what a pointer leads to stays as it is, since a copy has another identity. So do unexported fields.
	thorough bool
	room     int
}

var errorType = reflect.TypeOf((*error)(nil)).Elem()

func nearMiss[T any](value T, direction int, thorough bool) (near T) {
	defer func() {
		if recover() != nil {
			near = value
		}
	}()
	near = value
	(&misser{direction, thorough, 2000}).move(reflect.ValueOf(&near).Elem(), 0)
	return near
}

func nudged[T any](value T, asked *nudge) T {
	switch {
	case asked.Adding != "":
		return withAdded(value, asked.Adding)
	case asked.Absurd == "":
		return nearMiss(value, asked.Direction, true)
	}
	var absurd T
	far := map[string]int64{"low": -math.MaxInt32, "high": math.MaxInt32}[asked.Absurd]
	switch place := reflect.ValueOf(&absurd).Elem(); {
	case place.CanInt():
		place.SetInt(far)
	case place.CanUint() && far > 0:
		place.SetUint(uint64(far))
	case place.CanFloat():
		place.SetFloat(float64(far))
	}
	return absurd
}

func withAdded[T any](value T, added string) T {
	var grown any
	switch some := any(value).(type) {
	case string:
		grown = some + added
	case []byte:
		grown = []byte(string(some) + added)
	case []string:
		grown = append(some[:len(some):len(some)], added)
	}
	if fitting, fits := grown.(T); fits {
		return fitting
	}
	return value
}

// step moves a whole number by one, but never to zero or past it: that is a missing answer.
func (m *misser) step(value float64) int64 {
	switch {
	case value < 0 && value+float64(m.direction) >= 0:
		return -1
	case value >= 0 && value+float64(m.direction) <= 0:
		return 1
	}
	return int64(m.direction)
}

// Upwards a text gains a character. Downwards its letters and digits become their neighbours, and it keeps its form.
func (m *misser) text(text string) string {
	if m.direction > 0 || text == "" {
		return text + "x"
	}
	return strings.Map(func(sign rune) rune {
		switch {
		case strings.ContainsRune("zZ9fF", sign):
			return sign - 1
		case sign >= 'a' && sign <= 'z', sign >= 'A' && sign <= 'Z', sign >= '0' && sign <= '9':
			return sign + 1
		}
		return sign
	}, text)
}

// moved gives a near miss of a value that must itself stay as it is.
func (m *misser) moved(value reflect.Value, depth int) reflect.Value {
	place := reflect.New(value.Type()).Elem()
	place.Set(value)
	m.move(place, depth+1)
	return place
}

// move puts a near miss in the place, and changes nothing that the place shares with another.
func (m *misser) move(place reflect.Value, depth int) {
	m.room--
	switch kind := place.Kind(); {
	case kind == reflect.Bool:
		place.SetBool(!place.Bool())
	case place.CanInt():
		place.SetInt(place.Int() + m.step(float64(place.Int())))
	case place.CanUint():
		place.SetUint(place.Uint() + uint64(m.step(float64(place.Uint()))))
	case place.CanFloat():
		if value := place.Float(); value == math.Trunc(value) {
			place.SetFloat(value + float64(m.step(value)))
		} else {
			place.SetFloat(value * (1 + float64(m.direction)/10))
		}
	case kind == reflect.String:
		place.SetString(m.text(place.String()))
	case depth > mostDepth || m.room < 0 || place.Type().Implements(errorType):
	case place.Type() == timeType:
		place.Set(reflect.ValueOf(place.Interface().(time.Time).Add(time.Duration(m.direction) * time.Millisecond)))
	case kind == reflect.Interface && !place.IsNil():
		place.Set(m.moved(place.Elem(), depth))
	case kind == reflect.Ptr && !place.IsNil() && m.thorough:
		place.Set(m.moved(place.Elem(), depth).Addr())
	case kind == reflect.Slice && place.Len() == 0:
		place.Set(reflect.MakeSlice(place.Type(), 1, 1))
	case kind == reflect.Slice || kind == reflect.Array:
		if kind == reflect.Slice {
			place.Set(reflect.AppendSlice(reflect.MakeSlice(place.Type(), 0, place.Len()), place))
		}
		for index := 0; index < place.Len(); index++ {
			m.move(place.Index(index), depth+1)
		}
	case kind == reflect.Map:
		made := reflect.MakeMap(place.Type())
		for entry := place.MapRange(); entry.Next(); {
			made.SetMapIndex(entry.Key(), m.moved(entry.Value(), depth))
		}
		if place.Len() == 0 {
			made.SetMapIndex(reflect.Zero(place.Type().Key()), reflect.Zero(place.Type().Elem()))
		}
		place.Set(made)
	case kind == reflect.Struct && !isGuarded(place.Type()):
		for index := 0; index < place.NumField(); index++ {
			if field := place.Field(index); field.CanSet() || m.thorough {
				m.move(reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem(), depth+1)
			}
		}
	}
}
