package main

import (
	"path"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/parser"
	"github.com/kubevela/workflow/pkg/cue/model/sets"
)

// handle names a value for JavaScript until the next release. Zero names none.
type handle int

var held []cue.Value

func hold(value cue.Value) handle {
	held = append(held, value)
	return handle(len(held))
}

func (h handle) get() cue.Value { return held[h-1] }

type valueArgs struct{ Value handle }

type valueResult struct {
	failable
	Value handle `json:"value,omitempty"`
}

type compileArgs struct {
	source
	Inputs   string
	Packages map[string][]string
}

func compile(args compileArgs) valueResult {
	value, isKept := keptValue(args)
	if !isKept {
		instance, err := withImports(args)
		if err != nil {
			return valueResult{failable: failed(err)}
		}
		// A context keeps all that it ever built, so each compilation gets its own.
		value = cuecontext.New().BuildInstance(instance)
		keepValue(args, value)
	}
	return valueResult{failed(value.Err()), hold(value)}
}

func withImports(args compileArgs) (*build.Instance, error) {
	instance, err := instanceOf(args.Name, args.Text, args.Inputs)
	if err != nil {
		return nil, err
	}
	for _, spec := range instance.Files[0].Imports {
		importPath := strings.Trim(spec.Path.Value, `"`)
		texts, known := args.Packages[importPath]
		if !known {
			continue
		}
		imported, err := packageOf(importPath, texts)
		if err != nil {
			return nil, errors.Newf(spec.Path.Pos(), "the package %q cannot be read: %s", importPath, err.Error())
		}
		instance.Imports = append(instance.Imports, imported)
	}
	return instance, nil
}

func instanceOf(name, text, inputs string) (*build.Instance, error) {
	file, err := parseJoined(name, text, inputs)
	if err != nil {
		return nil, err
	}
	// AddSyntax would resolve every name again, which the parser has done.
	instance := build.NewContext().NewInstance("", nil)
	instance.Files = []*ast.File{file}
	if name := file.PackageName(); name != "_" {
		instance.PkgName = name
	}
	return instance, nil
}

// packageOf drops comments, as KubeVela does, so the tags in a package have no effect.
func packageOf(importPath string, texts []string) (*build.Instance, error) {
	instance := &build.Instance{ImportPath: importPath, PkgName: path.Base(importPath)}
	for _, text := range texts {
		file, err := parser.ParseFile(importPath, text)
		if err != nil {
			return nil, err
		}
		if err := instance.AddSyntax(file); err != nil {
			return nil, err
		}
	}
	return instance, nil
}

func lookup(args struct {
	Value handle
	Path  []any
}) (result struct {
	Value handle `json:"value,omitempty"`
}) {
	selectors := make([]cue.Selector, len(args.Path))
	for i, step := range args.Path {
		if label, ok := step.(string); !ok {
			selectors[i] = cue.Index(int(step.(float64)))
		} else if strings.HasPrefix(label, "#") {
			selectors[i] = cue.Def(label)
		} else {
			selectors[i] = cue.Str(label)
		}
	}
	if found := args.Value.get().LookupPath(cue.MakePath(selectors...)); found.Exists() {
		result.Value = hold(found)
	}
	return result
}

type field struct {
	Name       string   `json:"name"`
	Value      handle   `json:"value"`
	Attributes []string `json:"attributes"`
}

type fieldsResult struct {
	failable
	Fields []field `json:"fields"`
}

func fields(args struct {
	Value   handle
	Lenient bool
}) fieldsResult {
	var options []cue.Option
	if args.Lenient {
		options = append(options, cue.All())
	}
	iterator, err := args.Value.get().Fields(options...)
	result := fieldsResult{failed(err), []field{}}
	for err == nil && iterator.Next() {
		name := iterator.Selector().String()
		if label := iterator.Selector().LabelType(); label == cue.StringLabel && !iterator.IsOptional() {
			name = iterator.Selector().Unquoted()
		} else if label != cue.IndexLabel {
			continue
		}
		found := field{name, hold(iterator.Value()), []string{}}
		for _, attribute := range iterator.Value().Attributes(cue.FieldAttr) {
			found.Attributes = append(found.Attributes, attribute.Name())
		}
		result.Fields = append(result.Fields, found)
	}
	return result
}

func validate(args struct {
	Value    handle
	Concrete bool
}) failable {
	if args.Concrete {
		return failed(args.Value.get().Validate(cue.Concrete(true), cue.Final()))
	}
	return failed(args.Value.get().Validate())
}

func printValue(args valueArgs) textResult {
	return textOf(format.Node(args.Value.get().Syntax(cue.Final())))
}

func fill(args struct {
	Value, At, With handle
	source
}) (result struct {
	Value handle `json:"value"`
}) {
	root := args.Value.get()
	var addition any
	if args.With != 0 {
		addition = args.With.get()
	} else {
		addition = root.Context().CompileString(args.Text)
	}
	below := args.At.get().Path().Selectors()[len(root.Path().Selectors()):]
	result.Value = hold(fillPath(root, cue.MakePath(below...), addition))
	return result
}

// fillPath tries again on a copy, because CUE can panic on a part of a definition that is open within.
func fillPath(root cue.Value, path cue.Path, addition any) (filled cue.Value) {
	defer func() {
		if cause := recover(); cause != nil {
			text, err := format.Node(root.Syntax(cue.All()))
			if err != nil || len(path.Selectors()) > 0 {
				panic(cause)
			}
			filled = root.Context().CompileBytes(text).FillPath(path, addition)
		}
	}()
	return root.FillPath(path, addition)
}

func patch(args struct {
	Base, Patch handle
	AllowJSON   bool
}) valueResult {
	var options []sets.UnifyOption
	if args.AllowJSON {
		options = sets.CreateUnifyOptionsForPatcher(args.Patch.get())
	}
	patched, err := sets.StrategyUnify(args.Base.get(), args.Patch.get(), options...)
	if err == nil {
		return valueResult{failed(nil), hold(patched)}
	}
	// The library stops at the first conflict, but returns the value that has them all.
	if patched.Exists() && patched.Validate() != nil {
		err = patched.Validate()
	}
	return valueResult{failable: failed(err)}
}
