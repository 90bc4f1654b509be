package main

import (
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/parser"
	"github.com/kubevela/pkg/cue/upgrade"
)

type source struct {
	Name     string
	Text     string
	Simplify bool
}

func (s *source) setText(text string) { s.Text = text }

type textResult struct {
	failable
	Text *string `json:"text,omitempty"`
}

func textOf(bytes []byte, err error) textResult {
	if err != nil {
		return textResult{failable: failed(err)}
	}
	text := string(bytes)
	return textResult{failed(nil), &text}
}

func formatOptions(simplify bool) []format.Option {
	if simplify {
		return []format.Option{format.Simplify()}
	}
	return nil
}

func parse(args source) failable {
	_, err := parser.ParseFile(args.Name, args.Text, parser.ParseComments)
	return failed(err)
}

func formatText(args source) textResult {
	return textOf(format.Source([]byte(args.Text), formatOptions(args.Simplify)...))
}

type part struct {
	Take     string
	Offsets  []int
	Simplify bool
}

type partsResult struct {
	failable
	Texts []string `json:"texts,omitempty"`
}

func formatParts(args struct {
	source
	Parts []part
}) partsResult {
	file, err := parser.ParseFile(args.Name, args.Text, parser.ParseComments)
	if err != nil {
		return partsResult{failable: failed(err)}
	}
	texts := []string{}
	for _, each := range args.Parts {
		text, err := format.Node(each.node(file), formatOptions(each.Simplify)...)
		if err != nil {
			return partsResult{failable: failed(err)}
		}
		texts = append(texts, string(text))
	}
	return partsResult{failed(nil), texts}
}

func (p part) node(file *ast.File) ast.Node {
	joined := &ast.File{}
	if p.Take == "decls" {
		for _, decl := range file.Decls {
			if slices.Contains(p.Offsets, decl.Pos().Offset()) {
				joined.Decls = append(joined.Decls, decl)
			}
		}
		return joined
	}
	var found ast.Node = joined
	ast.Walk(file, func(node ast.Node) bool {
		literal, ok := node.(*ast.StructLit)
		if !ok || !slices.Contains(p.Offsets, literal.Pos().Offset()) {
			return true
		}
		joined.Decls = append(joined.Decls, literal.Elts...)
		if p.Take == "struct" {
			found = literal
		}
		return false
	}, nil)
	return found
}

func upgradeText(args source) (result struct {
	Text string `json:"text,omitempty"`
}) {
	result.Text, _ = upgrade.Upgrade(args.Text, upgrade.Version{Major: 1, Minor: 11})
	return result
}

func init() {
	// This pass differs from the controller's; see list-arithmetic.ts.
	upgrade.EnableListArithmeticUpgrade = false
}
