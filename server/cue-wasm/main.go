//go:build js && wasm

// Command cue-wasm lends CUE, and KubeVela's patch and rewrite libraries, to JavaScript.
// It holds no KubeVela logic. server/src/cue/engine/engine.ts documents each operation.
package main

import (
	"encoding/json"
	"fmt"
	"syscall/js"
)

type operation func(args []byte) (any, error)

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
	return func(text []byte) (any, error) {
		var args Args
		if err := json.Unmarshal(text, &args); err != nil {
			return nil, err
		}
		return run(args), nil
	}
}

// call answers with the result as JSON, or with a JavaScript Error if the operation panicked.
func call(_ js.Value, args []js.Value) (reply any) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = js.Global().Get("Error").New(fmt.Sprint(cause))
		}
	}()
	result, err := operations[args[0].String()]([]byte(args[1].String()))
	if err != nil {
		panic(err)
	}
	text, err := json.Marshal(result)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func main() {
	js.Global().Set("cueCall", js.FuncOf(call))
	js.Global().Set("cueRelease", js.FuncOf(func(js.Value, []js.Value) any {
		held = nil
		return nil
	}))
	select {}
}
