//go:build wasip1

// Command cue-wasm lends CUE, and KubeVela's patch and rewrite libraries, to JavaScript.
// It holds no KubeVela logic. server/src/cue/engine/engine.ts documents each operation.
package main

import (
	"encoding/json"
	"fmt"
	"unsafe"
)

type operation func(args []byte, text string) (any, error)

var operations = map[string]operation{
	"parse":         decoded(parse),
	"format":        decoded(formatText),
	"formatParts":   decoded(formatParts),
	"upgrade":       decoded(upgradeText),
	"compile":       decoded(compile),
	"lookup":        decoded(lookup),
	"fields":        decoded(fields),
	"validate":      decoded(validate),
	"marshal":       decoded(marshal),
	"marshalPartly": decoded(marshalPartly),
	"hiddenLists":   decoded(hiddenLists),
	"print":         decoded(printValue),
	"fill":          decoded(fill),
	"patch":         decoded(patch),
	"calls":         decoded(calls),
	"inspect":       decoded(inspect),
	"openApi":       decoded(openAPI),
}

func decoded[Args, Result any](run func(Args) Result) operation {
	return func(encoded []byte, text string) (any, error) {
		var args Args
		if err := json.Unmarshal(encoded, &args); err != nil {
			return nil, err
		}
		if taker, ok := any(&args).(interface{ setText(string) }); ok {
			taker.setText(text)
		}
		return run(args), nil
	}
}

//go:wasmimport host readRequest
func readRequest(into unsafe.Pointer)

//go:wasmimport host reply
func reply(text string)

// call reads an operation's name, its arguments and its text, which is long and so spared JSON.
// It replies with the result as JSON, or fails and replies with the cause of a panic.
//
//go:wasmexport call
func call(nameEnd, argsEnd, size int32) (succeeded bool) {
	defer func() {
		if cause := recover(); cause != nil {
			reply(fmt.Sprint(cause))
		}
	}()
	request := make([]byte, size)
	readRequest(unsafe.Pointer(&request[0]))
	result, err := operations[string(request[:nameEnd])](request[nameEnd:argsEnd], string(request[argsEnd:]))
	if err != nil {
		panic(err)
	}
	text, err := json.Marshal(result)
	if err != nil {
		panic(err)
	}
	reply(string(text))
	return true
}

//go:wasmexport release
func release() {
	held = nil
	forgetIfLarge()
}

func main() {}
