/** Calls whose results no one wants. They have the engine set up, and V8 compile, what nearly every job needs. */
import type { Operations, Value } from "../cue/engine/engine";

type Call = { [Name in keyof Operations]: [Name, Parameters<Operations[Name]>[0]] }[keyof Operations];

const text = `import "strconv"

// A comment.
#Item: {name: string, size: *1 | int, mode?: "a" | "b"}
items: [...#Item] & [{name: "x"}]
names: [string]: string
result: {
	for i, item in items if item["mode"] == _|_ {
		let size = strconv.FormatInt(item.size, 10)
		"\\(item.name)": [item.name + size, i > 0 && true]
	}
	if len(items) != 0 {"any": {one: null}}
}
`;

/** The first handle after a release. */
const value = 1 as Value;

export const warmUpCalls: readonly Call[] = [
  [
    "formatParts",
    { name: "", text, parts: [{ take: "bodies", offsets: [text.indexOf("{\n")], simplify: true }] },
  ],
  ["compile", { name: "", text }],
  ["validate", { value }],
  ["fields", { value }],
  ["lookup", { value, path: ["result"] }],
  ["marshal", { value }],
];
