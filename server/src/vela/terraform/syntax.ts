import type { SyntaxNode, Tree } from "@lezer/common";
import type * as Grammar from "codemirror-lang-hcl";
import type { Span } from "../../base/span";

export interface HclFault {
  readonly span: Span;
  readonly message: string;
}

/** Far above real modules, and low enough for whatever walks an expression to recurse. */
const maxDepth = 600;

/** The top-level blocks and arguments of an HCL file, as far as they can be read, and its first error. */
export function parseHcl(text: string): { items: SyntaxNode[]; error?: HclFault } {
  // The grammar brings CodeMirror along, which only those who use Terraform should wait for.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { hclLanguage } = require("codemirror-lang-hcl") as typeof Grammar;
  const tree = hclLanguage.parser.parse(disguiseNames(text));
  const tooDeep = findTooDeep(tree);
  if (tooDeep) return { items: [], error: tooDeep };
  return { items: childrenOf(tree.topNode.getChild("Body")), error: firstError(tree, text) };
}

export function childrenOf(node: SyntaxNode | null): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) {
    if (child.name !== "Comment") children.push(child);
  }
  return children;
}

export function textOf(text: string, node: SyntaxNode | null | undefined): string {
  return node ? text.slice(node.from, node.to) : "";
}

export function spanOf(node: SyntaxNode): Span {
  return { start: node.from, end: node.to };
}

/** HCL reserves no words and takes any letter in a name. The grammar does neither, so it sees stand-ins. */
function disguiseNames(text: string): string {
  const keyword = "(?:for|in|if|else|endfor|endif|true|false|null)";
  const keywordAsName = new RegExp(String.raw`(?<=\.)${keyword}\b|\b${keyword}(?=[ \t]*=(?![=>]))`, "g");
  return text
    .replace(/^\ufeff/, " ")
    .replace(keywordAsName, (word) => word.toUpperCase())
    .replace(/(?!\p{ASCII})\p{ID_Continue}/gu, (letter) => "Z".repeat(letter.length));
}

function findTooDeep(tree: Tree): HclFault | undefined {
  let fault: HclFault | undefined;
  let depth = 0;
  tree.iterate({
    enter({ from }) {
      if (++depth <= maxDepth) return;
      fault ??= { span: { start: from, end: from + 1 }, message: "This is nested too deeply to be read." };
    },
    leave: () => void depth--,
  });
  return fault;
}

/** Only the first: after an error the parser guesses, and what it finds next mostly follows from the guess. */
function firstError(tree: Tree, text: string): HclFault | undefined {
  let first: HclFault | undefined;
  tree.iterate({
    enter({ node }) {
      const fault = node.type.isError ? describeError(node, text) : checkLayout(node, text);
      if (fault && fault.span.start < (first?.span.start ?? Infinity)) first = fault;
    },
  });
  return first;
}

function describeError(error: SyntaxNode, text: string): HclFault {
  const { parent } = error;
  const found = /\S/.test(text.slice(error.from)) ? wordAt(text, error.from) : undefined;
  if (parent && text[error.from] === "\\") {
    const span = { start: error.from, end: error.from + 2 };
    return { span, message: "HCL has no such escape. Write a backslash as `\\\\`." };
  }
  if (parent?.name === "Attribute" && error.prevSibling?.name === "AssignOp") {
    return { span: spanOf(error.prevSibling), message: "Expected a value after `=`." };
  }
  const opening = childrenOf(parent).find(({ name }) =>
    /^([{[(]|HeredocStart|QuotedTemplateStart)$/.test(name),
  );
  if (opening && !found) {
    return { span: spanOf(opening), message: `This \`${textOf(text, opening)}\` is never closed.` };
  }
  if (found) return { span: found, message: `Unexpected \`${text.slice(found.start, found.end)}\`.` };
  const end = text.trimEnd().length;
  return { span: { start: end - 1, end }, message: "The configuration ends too early." };
}

/** The next word or sign. */
function wordAt(text: string, offset: number): Span {
  const word = /[\w-]+|\S/gu;
  word.lastIndex = offset;
  const match = word.exec(text);
  return { start: match?.index ?? offset, end: match ? word.lastIndex : offset };
}

/** The rules about lines and names that HCL has and the grammar lacks. */
function checkLayout(node: SyntaxNode, text: string): HclFault | undefined {
  const sameLine = (a: SyntaxNode, b: SyntaxNode): boolean => !text.slice(a.to, b.from).includes("\n");
  const fault = (at: SyntaxNode, message: string): HclFault => ({ span: wordAt(text, at.from), message });
  switch (node.name) {
    case "StringLit":
    case "QuotedTemplate": {
      const isBroken = node.getChildren("TemplateLiteral").some((each) => textOf(text, each).includes("\n"));
      return isBroken ? fault(node, "This string is not closed on its line.") : undefined;
    }
    case "Attribute": {
      const [name, sign, value] = childrenOf(node);
      if (!name || !sign || !value) return undefined;
      if (!sameLine(name, sign)) return fault(name, "Expected `=` and a value after this name.");
      return sameLine(sign, value) ? undefined : fault(sign, "Expected a value after `=`.");
    }
    case "Block": {
      const [type] = childrenOf(node);
      const brace = node.getChild("{") ?? node.lastChild;
      return type && brace && !sameLine(type, brace) && (brace.name === "{" || !node.getChild("BlockLabel"))
        ? fault(type, "Expected `=` or `{` on this line.")
        : undefined;
    }
    case "Body":
    case "Object": {
      const items = childrenOf(node);
      const isItem = (item?: SyntaxNode): item is SyntaxNode =>
        /^(Attribute|Block|ObjectElem)$/.test(item?.name ?? "");
      const crowded = items.find((item, index) => {
        const previous = items[index - 1];
        return isItem(previous) && isItem(item) && sameLine(previous, item);
      });
      return crowded ? fault(crowded, "Expected a line break before this.") : repeatedArgument(items, text);
    }
    default:
      return undefined;
  }
}

function repeatedArgument(items: readonly SyntaxNode[], text: string): HclFault | undefined {
  const seen = new Set<string>();
  for (const { name: kind, firstChild } of items) {
    if (kind !== "Attribute" || !firstChild) continue;
    const name = textOf(text, firstChild);
    if (seen.has(name)) return { span: spanOf(firstChild), message: `\`${name}\` is set twice.` };
    seen.add(name);
  }
  return undefined;
}
