package main

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
)

type callSite struct {
	Value    handle    `json:"value"`
	Path     string    `json:"path"`
	Provider string    `json:"provider"`
	Action   string    `json:"action"`
	Position *position `json:"position,omitempty"`
}

type callsResult struct {
	Calls []callSite `json:"calls"`
}

func calls(args valueArgs) callsResult {
	result := callsResult{[]callSite{}}
	result.search(args.Value.get())
	return result
}

// search goes depth first, children before their parent, and fields with @step(N) before the others.
func (r *callsResult) search(value cue.Value) {
	path := value.Path().String()
	if strings.Contains(path, "#") {
		return
	}
	children := childrenOf(value)
	slices.SortStableFunc(children, func(a, b cue.Value) int { return cmp.Compare(stepOf(a), stepOf(b)) })
	for _, child := range children {
		r.search(child)
	}
	if action := definedString(value, "#do"); action != "" {
		site := callSite{hold(value), path, definedString(value, "#provider"), action, positionOf(value.Pos())}
		r.Calls = append(r.Calls, site)
	}
}

func childrenOf(value cue.Value) (children []cue.Value) {
	iterator, err := value.Fields(cue.Optional(true), cue.Hidden(true))
	if value.Kind() == cue.ListKind {
		items, listErr := value.List()
		iterator, err = &items, listErr
	}
	for err == nil && iterator.Next() {
		children = append(children, iterator.Value())
	}
	return children
}

func stepOf(value cue.Value) int {
	attribute := value.Attribute("step")
	if step, err := strconv.Atoi(attribute.Contents()); err == nil {
		return step
	}
	return math.MaxInt
}

func definedString(value cue.Value, name string) string {
	text, _ := value.LookupPath(cue.MakePath(cue.Def(name))).String()
	return text
}
