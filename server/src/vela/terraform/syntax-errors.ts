import type { Span } from "../../base/span";
import { childOf, childrenOf, type HclNode, spanOf } from "./parse";

export interface HclFault {
  readonly span: Span;
  readonly message: string;
}

/** Only the first: after an error the parser guesses, and what it finds next mostly follows from the guess. */
export function firstSyntaxError(hcl: string, root: HclNode): HclFault | undefined {
  let first: HclFault | undefined;
  let firstOffset = Infinity;
  function visit(node: HclNode, parent: HclNode): void {
    if (node.start > firstOffset) return;
    const fault = node.kind === "Error" ? describeError(hcl, node, parent) : check(hcl, node);
    // An open brace is reported where it stands, but noticed only at the end.
    const offset = node.kind === "Error" ? node.start : (fault?.span.start ?? Infinity);
    if (offset < firstOffset) [first, firstOffset] = [fault, offset];
    for (const child of node.children) visit(child, node);
  }
  visit(root, root);
  return first;
}

function describeError(hcl: string, error: HclNode, parent: HclNode): HclFault {
  if (hcl[error.start] === "\\") {
    const span = { start: error.start, end: error.start + 2 };
    return { span, message: "HCL has no such escape. Write a backslash as `\\\\`." };
  }
  const previous = parent.children[parent.children.indexOf(error) - 1];
  if (previous?.kind === "AssignOp") return faultAt(previous, "Expected a value after `=`.");
  const word = /[\w-]+|\S/u.exec(hcl.slice(error.start));
  if (word) {
    const start = error.start + word.index;
    return faultAt({ start, end: start + word[0].length }, `Unexpected \`${word[0]}\`.`);
  }
  const opening = parent.children.find(({ kind }) => /^([{[(]|HeredocStart|QuotedTemplateStart)$/.test(kind));
  if (opening) return faultAt(opening, `This \`${opening.text}\` is never closed.`);
  const end = hcl.trimEnd().length;
  return faultAt({ start: end - 1, end }, "The configuration ends too early.");
}

/** The rules that HCL has and the grammar lacks. Most are about lines. */
function check(hcl: string, node: HclNode): HclFault | undefined {
  const sameLine = (a: Span, b: Span): boolean => !hcl.slice(a.end, b.start).includes("\n");
  const [first = node, second, third] = node.children;
  switch (node.kind) {
    case "TooDeep":
      return faultAt(node, "This is nested too deeply to be read.");
    case "ConfigFile":
      return first === node || /^(Body|Error)$/.test(first.kind)
        ? undefined
        : faultAt({ start: first.start, end: first.start + 1 }, "Expected a block or an argument.");
    case "StringLit":
    case "QuotedTemplate": {
      const isBroken = childrenOf(node, "TemplateLiteral").some(({ text }) => text.includes("\n"));
      return isBroken && first.text === '"'
        ? faultAt(first, "This string is not closed on its line.")
        : undefined;
    }
    case "Attribute":
      if (!second || !third) return undefined;
      if (!sameLine(first, second)) return faultAt(first, "Expected `=` or `{` on this line.");
      return sameLine(second, third) ? undefined : faultAt(second, "Expected a value after `=`.");
    case "Block": {
      const [open, body, close] = ["{", "Body", "}"].map((kind) => childOf(node, kind));
      const type = childOf(first, "Identifier") ?? first;
      if (!open || !sameLine(type, open)) return faultAt(type, "Expected `=` or `{` on this line.");
      const last = body?.children.at(-1);
      if (!body || !last || !close || sameLine(open, body) === sameLine(last, close)) return undefined;
      return faultAt(close, "Put the block on one line, or break the lines after `{` and before `}`.");
    }
    case "Body":
    case "Object": {
      const crowded = node.children.find((item, index) => {
        const previous = node.children[index - 1];
        return previous && isItem(previous) && isItem(item) && sameLine(previous, item);
      });
      if (crowded) return faultAt(crowded.children[0] ?? crowded, "Expected a line break before this.");
      return repeatedArgument(node);
    }
    default:
      return undefined;
  }
}

function isItem({ kind }: HclNode): boolean {
  return kind === "Attribute" || kind === "Block" || kind === "ObjectElem";
}

function repeatedArgument(body: HclNode): HclFault | undefined {
  const seen = new Set<string>();
  for (const attribute of childrenOf(body, "Attribute")) {
    const [name = attribute] = attribute.children;
    if (seen.has(name.text)) return faultAt(name, `\`${name.text}\` is set twice.`);
    seen.add(name.text);
  }
  return undefined;
}

export function faultAt(span: Span, message: string): HclFault {
  return { span: spanOf(span), message };
}
