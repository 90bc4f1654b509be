import type { SyntaxNode, Tree } from "@lezer/common";
import type * as Grammar from "codemirror-lang-hcl";
import { MappedText } from "../../base/mapped-text";
import type { Span } from "../../base/span";

/** A node of the syntax tree, without comments. Its `kind` is the grammar's name for it, or `Error`. */
export interface HclNode extends Span {
  readonly kind: string;
  readonly text: string;
  readonly children: readonly HclNode[];
}

/** Far above real modules, and low enough for whatever walks the tree to recurse. */
const maxDepth = 600;

/** Broken text still gives a tree. What is nested too deeply becomes a node of the kind `TooDeep`. */
export function parseHcl(hcl: string): HclNode {
  const { tree, input } = parseAdapted(hcl);

  function convert(node: SyntaxNode, depth: number): HclNode {
    const children: HclNode[] = [];
    for (let child = node.firstChild; child && depth < maxDepth; child = child.nextSibling) {
      if (child.name !== "Comment") children.push(convert(child, depth + 1));
    }
    const kind = depth === maxDepth ? "TooDeep" : node.type.isError ? "Error" : node.name;
    const [start, end] = [input.toFile(node.from), input.toFile(node.to)];
    return { kind, start, end, text: hcl.slice(start, end), children };
  }
  return convert(tree.topNode, 0);
}

export function hclLineComments(hcl: string): Span[] {
  const { tree, input } = parseAdapted(hcl);
  const spans: Span[] = [];
  tree.iterate({
    enter: ({ name, from, to }) => {
      if (name === "LineComment") spans.push({ start: input.toFile(from), end: input.toFile(to) });
    },
  });
  return spans;
}

function parseAdapted(hcl: string): { tree: Tree; input: MappedText } {
  // The grammar brings CodeMirror along, which only those who use Terraform should wait for.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { hclLanguage } = require("codemirror-lang-hcl") as typeof Grammar;
  const input = disambiguate(disguise(hcl));
  return { tree: hclLanguage.parser.parse(input.text), input };
}

export function childOf(node: HclNode | undefined, kind: string): HclNode | undefined {
  return node?.children.find((child) => child.kind === kind);
}

export function childrenOf(node: HclNode | undefined, kind: string): HclNode[] {
  return node?.children.filter((child) => child.kind === kind) ?? [];
}

export function spanOf({ start, end }: Span): Span {
  return { start, end };
}

// The grammar refuses some valid HCL, so it parses a text that is adapted to it. Nodes take their text from
// the original, which makes a change inside a string or a comment harmless.

const keyword = "(?:for|in|if|else|endfor|endif|true|false|null)";
const keywordAsName = new RegExp(String.raw`(?<=\w\.)${keyword}\b|\b${keyword}(?=[ \t]*=(?![=>]))`, "g");
const callOrIndex = new RegExp(
  String.raw`(?=[([])(?<!(?<![\w.-])(?:in|if)[ \t]*)(?:(?<=\w[ \t]*)\(|(?<=[\w)\]}"][ \t]*)\[(?!\s*\*))`,
  "g",
);

/** Stand-ins for what it lacks: keywords as names, letters beyond ASCII, and most exponents. */
function disguise(hcl: string): string {
  return hcl
    .replace(/^\ufeff/, " ")
    .replace(keywordAsName, (word) => word.toUpperCase())
    .replace(/(?!\p{ASCII})\p{ID_Continue}/gu, (letter) => "Z".repeat(letter.length))
    .replace(/\b\d+[eE][-+]?\d+\b/g, (number) => "0".repeat(number.length));
}

/**
 * In `{a = f(x)}` and `{a = b[0]}` it takes the bracket for the start of the next key. It has no such doubt
 * about `f::f(x)` and `b+[0]`, so an index comes out as an operation whose operator has no text.
 */
function disambiguate(hcl: string): MappedText {
  const parts: (Span | string)[] = [];
  let start = 0;
  for (const { 0: bracket, index } of hcl.matchAll(callOrIndex)) {
    parts.push({ start, end: index }, bracket === "(" ? "::f" : "+");
    start = index;
  }
  return MappedText.ofFile("", hcl).assemble([...parts, { start, end: hcl.length }]);
}
