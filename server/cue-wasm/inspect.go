package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/token"
)

type constraint struct {
	Value     handle            `json:"value"`
	Kind      string            `json:"kind"`
	Doc       string            `json:"doc,omitempty"`
	Error     *cueError         `json:"error,omitempty"`
	Position  *position         `json:"position,omitempty"`
	Constant  json.RawMessage   `json:"constant,omitempty"`
	Default   json.RawMessage   `json:"default,omitempty"`
	Preferred handle            `json:"preferred,omitempty"`
	Reference string            `json:"reference,omitempty"`
	Operator  string            `json:"operator,omitempty"`
	Operands  []constraint      `json:"operands,omitempty"`
	Callee    string            `json:"callee,omitempty"`
	Fields    []fieldConstraint `json:"fields,omitempty"`
	Items     []constraint      `json:"items,omitempty"`
	Rest      *constraint       `json:"rest,omitempty"`
	Undecided bool              `json:"undecided,omitempty"`
	Recursive bool              `json:"recursive,omitempty"`
}

type fieldConstraint struct {
	Name       string     `json:"name"`
	Marker     string     `json:"marker,omitempty"`
	Constraint constraint `json:"constraint"`
}

const deepest = 32

// CUE unrolls a recursion through alternatives three times before it ends it.
const mostRepeats = 4

func inspect(args struct {
	Value        handle
	Depth        *int
	AsDefinition bool
}) constraint {
	depth := deepest
	if args.Depth != nil {
		depth = min(*args.Depth, deepest)
	}
	value := args.Value.get()
	if args.AsDefinition {
		path := cue.MakePath(cue.Def("parameter"))
		value = value.Context().CompileString("{}").FillPath(path, value).LookupPath(path)
	}
	return describe(value, depth, nil)
}

// describe is told the declarations that lead to the value, in case CUE misses a recursion among them.
func describe(value cue.Value, depth int, within []token.Pos) constraint {
	kind := value.IncompleteKind()
	found := constraint{Value: hold(value), Kind: kind.String(), Doc: docOf(value), Position: positionOf(value.Pos())}
	if errs := failed(value.Err()).Errors; len(errs) > 0 {
		found.Error = &errs[0]
		fields, err := value.Fields(cue.All())
		found.Undecided = err == nil && fields.Next()
		if found.Recursive = found.Error.Message == "structural cycle"; found.Recursive {
			return found
		}
	}
	if chosen, ok := value.Default(); ok {
		found.Default, _ = chosen.MarshalJSON()
		found.Preferred = hold(chosen)
	}
	if value.IsConcrete() && kind&(cue.StructKind|cue.ListKind) == 0 {
		if found.Constant, _ = value.MarshalJSON(); found.Constant != nil {
			return found
		}
	}
	target := cue.Dereference(value)
	if target != value && kind&cue.StructKind != 0 {
		found.Reference = "expression"
		if operator, _ := operationOf(target); operator == cue.NoOp {
			found.Reference = "literal"
		}
	}
	operator, operands := operationOf(value.Eval())
	if operator == cue.NoOp && kind == cue.BottomKind && !recurs(target, within) {
		// An unmet validator hides what it was unified with, and undecided alternatives hide each other.
		if written, parts := target.Expr(); written == cue.AndOp || written == cue.OrOp {
			operator, operands, within = written, parts, append(within, target.Pos())
		}
	}
	found.describeOperation(operator, operands, depth, within)
	if depth > 0 && operator != cue.OrOp {
		found.describeInside(value, depth-1, within)
	}
	return found
}

// operationOf is Expr, but for `*1 | int`, where Expr drops both the default and the operator.
func operationOf(value cue.Value) (cue.Op, []cue.Value) {
	operator, operands := value.Expr()
	if operator == cue.NoOp && len(operands) == 1 && operands[0] != value {
		if _, hasDefault := value.Default(); hasDefault {
			return cue.OrOp, operands
		}
	}
	return operator, operands
}

func (c *constraint) describeOperation(operator cue.Op, operands []cue.Value, depth int, within []token.Pos) {
	if operator == cue.NoOp {
		return
	}
	if operator == cue.CallOp {
		c.Callee, operands = fmt.Sprint(operands[0]), operands[1:]
	}
	c.Operator = operator.String()
	for _, operand := range operands {
		c.Operands = append(c.Operands, describe(operand, depth, within))
	}
}

func (c *constraint) describeInside(value cue.Value, depth int, within []token.Pos) {
	child := func(inner cue.Value) constraint {
		declared := cue.Dereference(inner)
		if declared.Pos().IsValid() && recurs(declared, within) {
			stub := describe(inner, 0, nil)
			stub.Recursive = true
			return stub
		}
		return describe(inner, depth, append(within, declared.Pos()))
	}
	anyOther := cue.AnyString
	if value.IncompleteKind() == cue.ListKind {
		anyOther = cue.AnyIndex
		for items, err := value.List(); err == nil && items.Next(); {
			c.Items = append(c.Items, child(items.Value()))
		}
	} else {
		// With All, a struct that waits on an undecided condition still lists its other fields.
		for fields, err := value.Fields(cue.All()); err == nil && fields.Next(); {
			switch selector := fields.Selector(); selector.LabelType() {
			case cue.StringLabel:
				c.Fields = append(c.Fields, fieldConstraint{selector.Unquoted(), markers[selector.ConstraintType()], child(fields.Value())})
			case cue.DefinitionLabel:
				c.Fields = append(c.Fields, fieldConstraint{selector.String(), "#", child(fields.Value())})
			}
		}
	}
	if rest := value.LookupPath(cue.MakePath(anyOther)); rest.Exists() && value.IncompleteKind() != cue.TopKind {
		described := child(rest)
		c.Rest = &described
	}
}

func recurs(value cue.Value, within []token.Pos) bool {
	pos := value.Pos()
	return len(slices.DeleteFunc(slices.Clone(within), func(each token.Pos) bool { return each != pos })) >= mostRepeats
}

var markers = map[cue.SelectorType]string{cue.OptionalConstraint: "?", cue.RequiredConstraint: "!"}

func docOf(value cue.Value) string {
	var groups []string
	for _, group := range value.Doc() {
		groups = append(groups, group.Text())
	}
	return strings.TrimSpace(strings.Join(groups, "\n\n"))
}
