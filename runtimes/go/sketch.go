//go:build go1.18

package redcheck

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"sort"
	"strconv"
	"time"
)

const (
	mostValues     = 150
	mostDepth      = 6
	mostCharacters = 400
)

// A sketch is a value, cut to a size that can be sent.
type sketch struct {
	Kind  string             `json:"kind"`
	Value string             `json:"value"`
	Parts map[string]*sketch `json:"parts,omitempty"`
}

var timeType = reflect.TypeOf(time.Time{})

// sketchOf calls none of the value's methods, since they may be mutated, and looking must change nothing.
func sketchOf(whole any) (drawn *sketch) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			drawn = &sketch{Kind: "instance"}
		}
	}()
	room := mostValues
	drawn = draw(reflect.ValueOf(whole), 0, &room)
	if _, isError := whole.(error); isError && drawn.Kind == "instance" {
		drawn.Kind = "error"
		for _, name := range []string{"s", "msg"} {
			if message := drawn.Parts[name]; message != nil {
				drawn.Parts = map[string]*sketch{"message": message}
			}
		}
	}
	return drawn
}

// isGuarded says whether other goroutines may be writing to the struct. To read a map then would end the process.
func isGuarded(kind reflect.Type) bool {
	for index := 0; index < kind.NumField(); index++ {
		field := kind.Field(index).Type
		if field.Kind() == reflect.Ptr {
			field = field.Elem()
		}
		if field.PkgPath() == "sync" || field.PkgPath() == "sync/atomic" || field.Kind() == reflect.Chan {
			return true
		}
	}
	return false
}

func sketchOfText(text string) *sketch {
	if len(text) > mostCharacters {
		text = fmt.Sprintf("%s…%d…%s", text[:mostCharacters/2], len(text), text[len(text)-mostCharacters/2:])
	}
	return &sketch{Kind: "text", Value: text}
}

func draw(value reflect.Value, depth int, room *int) *sketch {
	for hops := 0; hops < mostDepth && (value.Kind() == reflect.Ptr || value.Kind() == reflect.Interface); hops++ {
		value = value.Elem()
	}
	var names []string
	var contents []reflect.Value
	drawn := &sketch{Kind: "list"}
	switch kind := value.Kind(); {
	case kind == reflect.Invalid, (kind == reflect.Func || kind == reflect.Chan) && value.IsNil():
		return &sketch{Kind: "nothing", Value: "nil"}
	case kind == reflect.Bool:
		return &sketch{Kind: "boolean", Value: strconv.FormatBool(value.Bool())}
	case value.CanInt():
		return &sketch{Kind: "number", Value: strconv.FormatInt(value.Int(), 10)}
	case value.CanUint():
		return &sketch{Kind: "number", Value: strconv.FormatUint(value.Uint(), 10)}
	case value.CanFloat():
		return &sketch{Kind: "number", Value: strconv.FormatFloat(value.Float(), 'g', -1, 64)}
	case kind == reflect.String:
		return sketchOfText(value.String())
	case kind == reflect.Func:
		return &sketch{Kind: "function"}
	case value.Type() == timeType && value.CanInterface():
		return &sketch{Kind: "date", Value: strconv.FormatInt(value.Interface().(time.Time).UnixMilli(), 10)}
	case kind == reflect.Slice || kind == reflect.Array:
		drawn.Value = strconv.Itoa(value.Len())
		for index := 0; index < value.Len() && index < mostValues; index++ {
			names, contents = append(names, strconv.Itoa(index)), append(contents, value.Index(index))
		}
	case kind == reflect.Map:
		drawn.Value = strconv.Itoa(value.Len())
		names, contents = entriesOf(value)
	default:
		drawn = &sketch{Kind: "instance", Value: value.Type().String()}
		for index := 0; kind == reflect.Struct && index < value.NumField() && !isGuarded(value.Type()); index++ {
			names, contents = append(names, value.Type().Field(index).Name), append(contents, value.Field(index))
		}
	}
	if depth >= mostDepth || *room <= 0 {
		return drawn
	}
	*room -= len(contents)
	drawn.Parts = map[string]*sketch{}
	for index, part := range contents {
		drawn.Parts[names[index]] = draw(part, depth+1, room)
	}
	return drawn
}

// entriesOf gives the first entries of a map, in an order that is the same in every run.
func entriesOf(value reflect.Value) (names []string, contents []reflect.Value) {
	byName := map[string]reflect.Value{}
	for entry := value.MapRange(); entry.Next(); {
		key := draw(entry.Key(), mostDepth, new(int))
		if key.Kind == "instance" || key.Kind == "list" {
			return nil, nil
		}
		name := key.Value
		if key.Kind == "text" {
			name = strconv.Quote(name)
		}
		names, byName[name] = append(names, name), entry.Value()
	}
	sort.Strings(names)
	for index := 0; index < len(names) && index < mostValues; index++ {
		contents = append(contents, byName[names[index]])
	}
	return names, contents
}
