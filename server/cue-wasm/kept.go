package main

import (
	"reflect"
	"runtime/metrics"
	"slices"

	"cuelang.org/go/cue"
)

// An edit changes one stage of a component. The values of the others are kept from the job before.
type kept struct {
	args  compileArgs
	value cue.Value
	uses  int
}

const maxKept = 4

// A patch adds to its value's context, which must not grow for ever.
const maxUses = 16

// keptValues has the last used first.
var keptValues []kept

func keptValue(args compileArgs) (value cue.Value, isKept bool) {
	index := slices.IndexFunc(keptValues, func(each kept) bool { return reflect.DeepEqual(each.args, args) })
	if index < 0 {
		return value, false
	}
	found := keptValues[index]
	keptValues = slices.Delete(keptValues, index, index+1)
	if found.uses++; found.uses < maxUses {
		keptValues = slices.Insert(keptValues, 0, found)
	}
	return found.value, true
}

// keepValue takes the place of the value that the same text had with other inputs.
func keepValue(args compileArgs, value cue.Value) {
	if args.Inputs == "" {
		return
	}
	others := slices.DeleteFunc(keptValues, func(each kept) bool { return each.args.source == args.source })
	keptValues = slices.Insert(others[:min(len(others), maxKept-1)], 0, kept{args, value, 0})
}

// What is kept must not be the reason that a later job reaches the memory cap.
const maxHeapBytes = 128 << 20

func forgetIfLarge() {
	if metric("/memory/classes/heap/objects:bytes") > maxHeapBytes {
		keptValues, trees = nil, nil
	}
}

func metric(name string) uint64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
