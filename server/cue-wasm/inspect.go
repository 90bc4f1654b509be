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
	Error     string            `json:"error,omitempty"`
	Position  *position         `json:"position,omitempty"`
	Constant  json.RawMessage   `json:"constant,omitempty"`
	Default   json.RawMessage   `json:"default,omitempty"`
	Operator  string            `json:"operator,omitempty"`
	Operands  []constraint      `json:"operands,omitempty"`
	Callee    string            `json:"callee,omitempty"`
	Fields    []fieldConstraint `json:"fields,omitempty"`
	Items     []constraint      `json:"items,omitempty"`
	Rest      *constraint       `json:"rest,omitempty"`
	Recursive bool              `json:"recursive,omitempty"`
}

type fieldConstraint struct {
	Name       string     `json:"name"`
	Marker     string     `json:"marker,omitempty"`
	Constraint constraint `json:"constraint"`
}

const deepest = 32

func inspect(args struct {
	Value handle
	Depth *int
}) constraint {
	depth := deepest
	if args.Depth != nil {
		depth = min(*args.Depth, deepest)
	}
	return describe(args.Value.get(), depth, nil)
}

// describe stops at a field whose declaration is among those that lead to it.
func describe(value cue.Value, depth int, within []token.Pos) constraint {
	kind := value.IncompleteKind()
	found := constraint{Value: hold(value), Kind: kind.String(), Doc: docOf(value), Position: positionOf(value.Pos())}
	if err := value.Err(); err != nil {
		found.Error = message(promote(err))
	}
	if chosen, ok := value.Default(); ok && chosen.IsConcrete() {
		found.Default, _ = chosen.MarshalJSON()
	}
	if value.IsConcrete() && kind&(cue.StructKind|cue.ListKind) == 0 {
		found.Constant, _ = value.MarshalJSON()
		return found
	}
	operator, operands := cue.Dereference(value).Expr()
	if operator == cue.CallOp {
		found.Callee, operands = fmt.Sprint(operands[0]), operands[1:]
	}
	if operator != cue.NoOp && operator != cue.SelectorOp {
		found.Operator = operator.String()
		for _, operand := range operands {
			found.Operands = append(found.Operands, describe(operand, depth-1, within))
		}
	}
	if depth > 0 && operator != cue.OrOp {
		found.describeInside(value, depth-1, within)
	}
	return found
}

func (c *constraint) describeInside(value cue.Value, depth int, within []token.Pos) {
	child := func(inner cue.Value) constraint {
		if inner.Pos().IsValid() && slices.Contains(within, inner.Pos()) {
			return constraint{Value: hold(inner), Kind: inner.IncompleteKind().String(), Recursive: true}
		}
		return describe(inner, depth, append(within, inner.Pos()))
	}
	anyOther := cue.AnyString
	if value.IncompleteKind() == cue.ListKind {
		anyOther = cue.AnyIndex
		for items, err := value.List(); err == nil && items.Next(); {
			c.Items = append(c.Items, child(items.Value()))
		}
	} else if fields, err := value.Fields(cue.Optional(true)); err == nil {
		for fields.Next() {
			marker := map[cue.SelectorType]string{cue.OptionalConstraint: "?", cue.RequiredConstraint: "!"}
			selector := fields.Selector()
			c.Fields = append(c.Fields, fieldConstraint{selector.Unquoted(), marker[selector.ConstraintType()], child(fields.Value())})
		}
	}
	if rest := value.LookupPath(cue.MakePath(anyOther)); rest.Exists() && value.IncompleteKind() != cue.TopKind {
		described := child(rest)
		c.Rest = &described
	}
}

func docOf(value cue.Value) string {
	var groups []string
	for _, group := range value.Doc() {
		groups = append(groups, group.Text())
	}
	return strings.TrimSpace(strings.Join(groups, "\n\n"))
}
