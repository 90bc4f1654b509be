/** The names that CUE code can use without declaring or importing them. */
import type { StandardFunction } from "./index";

function builtin(
  name: string,
  parameters: Readonly<Record<string, string>>,
  result: string,
  doc: string,
): [string, StandardFunction] {
  const listed = Object.entries(parameters).map(([name, type]) => ({ name, type }));
  return [name, { kind: "function", name, doc, parameters: listed, result }];
}

const integers = { x: "int", y: "int" };

export const builtins: ReadonlyMap<string, StandardFunction> = new Map([
  builtin(
    "len",
    { x: "string | bytes | [...] | {...}" },
    "int",
    "The number of bytes in a string, of elements in a list, or of regular fields in a struct.",
  ),
  builtin("close", { s: "{...}" }, "{...}", "The same struct, refusing fields that it does not declare."),
  builtin("and", { values: "[...]" }, "_", "Unifies all the elements of a list, as with &."),
  builtin("or", { values: "[...]" }, "_", "Makes alternatives of the elements of a list, as with |."),
  builtin("div", integers, "int", "Divides so that the remainder, mod(x, y), is never negative."),
  builtin("mod", integers, "int", "The remainder of div(x, y), which is never negative."),
  builtin("quo", integers, "int", "Divides, and rounds towards zero."),
  builtin("rem", integers, "int", "The remainder of quo(x, y), which has the sign of x."),
  builtin(
    "matchN",
    { n: "int", schemas: "[...]" },
    "_",
    "Accepts a value that fits n of the schemas. n may be a bound, such as >0.",
  ),
  builtin(
    "matchIf",
    { condition: "_", then: "_", otherwise: "_" },
    "_",
    "Accepts a value that fits the first two schemas, or that fits the third and not the first.",
  ),
  builtin("error", { message: "string" }, "_|_", "Fails with this message."),
]);

const sized = [8, 16, 32, 64, 128].flatMap((bits): [string, string][] => [
  [`int${bits}`, `An integer from ${-(2n ** BigInt(bits - 1))} to ${2n ** BigInt(bits - 1) - 1n}.`],
  [`uint${bits}`, `An integer from 0 to ${2n ** BigInt(bits) - 1n}.`],
]);

/** What each type accepts, the common ones first. */
export const predeclaredTypes: ReadonlyMap<string, string> = new Map([
  ["string", "Any text."],
  ["int", "An integer of any size."],
  ["bool", "true or false."],
  ["number", "An int or a float."],
  ["float", "A number with a decimal point or an exponent. 1.0 is one, and 1 is not."],
  ["bytes", "Any bytes, written between single quotes."],
  ["uint", "An integer that is not negative."],
  ...sized,
  ["float32", "A number in the range of a 32-bit float."],
  ["float64", "A number in the range of a 64-bit float."],
  ["rune", "A Unicode code point, as an integer."],
]);
