package main

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"
)

// tree is the syntax of a text followed by inputs with these labels.
type tree struct {
	name, text, labels string
	file               *ast.File
}

const maxTrees = 16

// trees has the last used first.
var trees []tree

// parseJoined parses text+inputs. Parsing is half of a render, so a known text gets only its inputs replaced.
func parseJoined(name, text, inputs string) (*ast.File, error) {
	fields, labels := parseInputs(name, text, inputs)
	index := slices.IndexFunc(trees, func(t tree) bool { return t.name == name && t.text == text && t.labels == labels })
	if index >= 0 {
		known := trees[index]
		trees = slices.Insert(slices.Delete(trees, index, index+1), 0, known)
		copy(known.file.Decls[len(known.file.Decls)-len(fields):], fields)
		return known.file, nil
	}
	file, err := parser.ParseFile(name, text+inputs, parser.ParseComments)
	if err == nil && endsWith(file, fields) {
		trees = slices.Insert(trees[:min(len(trees), maxTrees-1)], 0, tree{name, text, labels, file})
	}
	return file, err
}

// parseInputs gives fields with the positions that they have after text, as positions decide the order of fields.
// It gives none if they are broken, or refer to the text.
func parseInputs(name, text, inputs string) (fields []ast.Decl, labels string) {
	if inputs == "" {
		return nil, ""
	}
	lines := strings.Count(text, "\n")
	file, err := parser.ParseFile(name, strings.Repeat(" ", len(text)-lines)+strings.Repeat("\n", lines)+inputs)
	if err != nil || len(file.Unresolved) > 0 {
		return nil, ""
	}
	for _, decl := range file.Decls {
		field, ok := decl.(*ast.Field)
		if !ok {
			return nil, ""
		}
		label, _, _ := ast.LabelName(field.Label)
		labels += label + ":"
	}
	return file.Decls, labels
}

// endsWith is false if the text ends in mid-field, and takes the first input for its value.
func endsWith(file *ast.File, fields []ast.Decl) bool {
	first := len(file.Decls) - len(fields)
	return len(fields) > 0 && first >= 0 && file.Decls[first].Pos().Offset() == fields[0].Pos().Offset()
}
