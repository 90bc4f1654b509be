import { type Pair, type Scalar, type ScalarTag, stringify } from "yaml";
import { compareBytes, isObject, type Json } from "../base/json";
import { resolveValue } from "./resolve";

/** YAML in kubectl's style, which kubectl and `readYaml` read back as the same value. */
export function writeYaml(value: Json, options: { sortKeys?: boolean; indentLists?: boolean } = {}): string {
  // At the root the library would not indent a block, which kubectl then cannot read.
  if (typeof value === "string" && value.includes("\n")) return `${quote(value)}\n`;
  return stringify(value, {
    customTags: (tags) => [quotedString, ...tags],
    aliasDuplicateObjects: false,
    blockQuote: "literal",
    indentSeq: options.indentLists ?? false,
    lineWidth: 0,
    sortMapEntries: options.sortKeys && ((a, b) => compareBytes(keyOf(a), keyOf(b))),
  });
}

/** On one line, and fit to stand between brackets. It is also JSON. */
export function writeFlow(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(writeFlow).join(", ")}]`;
  if (!isObject(value)) return typeof value === "string" ? quote(value) : String(value);
  const entries = Object.entries(value).map(([key, each]) => `${quote(key)}: ${writeFlow(each)}`);
  return `{${entries.join(", ")}}`;
}

/** A string in the quotes that the `old` scalar has, or in those that it needs in any style. */
export function requoted(text: string, old: string): string {
  if (old.startsWith("'")) return `'${text.replaceAll("'", "''")}'`;
  return old.startsWith('"') || /[,[\]{}]/.test(text) ? JSON.stringify(text) : writeYaml(text).trimEnd();
}

function keyOf(pair: Pair): string {
  return (pair.key as Scalar<string>).value;
}

/** Control characters, and those that YAML 1.1 takes for a line break or a byte-order mark. */
// eslint-disable-next-line no-control-regex
const needsEscape = /[\0-\x08\v-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** Times and dates are strings to kubectl, but it quotes them for the sake of other readers. */
const timeOrDate = /^[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?$|^\d{4}-\d\d?-\d\d?($|[Tt ]\d)/;

/** The library quotes what YAML 1.2 would misread. This adds what kubectl would. */
const quotedString: ScalarTag = {
  tag: "tag:yaml.org,2002:str",
  default: true,
  identify: (value) => typeof value === "string" && needsQuotes(value),
  resolve: (text) => text,
  stringify: ({ value }) => quote(value as string),
};

function quote(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(needsEscape, escape);
}

function needsQuotes(text: string): boolean {
  if (text.search(needsEscape) >= 0) return true;
  // A block takes its indentation from its first line of text, and cannot end in a blank one. The library's own
  // quoting would spoil a line of one space.
  if (text.includes("\n")) return /^\n*([ \t]|$)|\n[ \t]+$/.test(text);
  const { value, fault } = resolveValue(text);
  // Outside quotes, braces would be taken for Helm's.
  return (
    value !== text || fault !== undefined || text === "<<" || text.includes("{{") || timeOrDate.test(text)
  );
}
