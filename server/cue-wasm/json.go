package main

import (
	"encoding/json"
	"fmt"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/encoding/openapi"
)

type jsonResult struct {
	failable
	JSON string `json:"json,omitempty"`
}

func marshal(args valueArgs) jsonResult {
	text, err := args.Value.get().MarshalJSON()
	return jsonResult{failed(err), string(text)}
}

type hole struct {
	failable
	Path []any `json:"path"`
}

type partialJSON struct {
	JSON  string `json:"json"`
	Holes []hole `json:"holes"`
}

func marshalPartly(args valueArgs) partialJSON {
	result := partialJSON{Holes: []hole{}}
	result.JSON = string(result.write(nil, args.Value.get(), []any{}))
	return result
}

func (p *partialJSON) write(out []byte, value cue.Value, path []any) []byte {
	text, err := value.MarshalJSON()
	if err == nil {
		return append(out, text...)
	}
	value, _ = value.Default()
	if items, listErr := value.List(); listErr == nil {
		out = append(out, '[')
		for i := 0; items.Next(); i++ {
			out = p.write(separated(out), items.Value(), append(path, i))
		}
		return append(out, ']')
	}
	// With All, a struct that waits on an undecided condition still lists its other fields.
	fields, structErr := value.Fields(cue.All())
	start := len(out)
	for out = append(out, '{'); structErr == nil && fields.Next(); {
		if fields.Selector().LabelType() == cue.StringLabel && !fields.IsOptional() {
			name := fields.Selector().Unquoted()
			quoted, _ := json.Marshal(name)
			out = p.write(append(append(separated(out), quoted...), ':'), fields.Value(), append(path, name))
		}
	}
	if len(out) > start+1 {
		return append(out, '}')
	}
	p.Holes = append(p.Holes, hole{failed(err), slices.Clone(path)})
	return append(out[:start], "null"...)
}

func separated(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

func openAPI(args valueArgs) (result jsonResult) {
	// The generator panics on some values that are merely beyond it.
	defer func() {
		if cause := recover(); cause != nil {
			result = jsonResult{failable: failed(fmt.Errorf("%v", cause))}
		}
	}()
	value := args.Value.get()
	document := value.Context().CompileString("{}").FillPath(cue.MakePath(cue.Def("parameter")), value)
	text, err := openapi.Gen(document, &openapi.Config{ExpandReferences: true})
	return jsonResult{failed(err), string(text)}
}
