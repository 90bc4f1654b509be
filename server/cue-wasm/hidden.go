package main

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
)

type hiddenField struct {
	Name  string   `json:"name"`
	Path  []string `json:"path"`
	Lists [][]item `json:"lists"`
}

type item struct {
	Kind string `json:"kind"`
	JSON string `json:"json,omitempty"`
}

func hiddenLists(args struct {
	Value  handle
	Prefix string
}) (result struct {
	Fields []hiddenField `json:"fields"`
}) {
	result.Fields = []hiddenField{}
	var search func(value cue.Value, path []string)
	search = func(value cue.Value, path []string) {
		if len(path) > deepest {
			return
		}
		value, _ = value.Default()
		if items, err := value.List(); err == nil {
			for items.Next() {
				search(items.Value(), append(path, items.Selector().String()))
			}
			return
		}
		for fields, err := value.Fields(cue.All()); err == nil && fields.Next(); {
			if name := fields.Selector().String(); strings.HasPrefix(name, args.Prefix) {
				result.Fields = append(result.Fields, hiddenField{name, slices.Clone(path), listsIn(fields.Value())})
			} else if !fields.IsOptional() && !fields.Selector().IsDefinition() {
				search(fields.Value(), append(path, name))
			}
		}
	}
	search(args.Value.get(), []string{})
	return result
}

// listsIn has nil for each field that is no list.
func listsIn(value cue.Value) [][]item {
	lists := [][]item{}
	for fields, err := value.Fields(); err == nil && fields.Next(); {
		var list []item
		chosen, _ := fields.Value().Default()
		if items, err := chosen.List(); err == nil && chosen.Err() == nil {
			for list = []item{}; items.Next(); {
				element, _ := items.Value().Default()
				text, _ := element.MarshalJSON()
				list = append(list, item{element.IncompleteKind().String(), string(text)})
			}
		}
		lists = append(lists, list)
	}
	return lists
}
