/** Explains what CUE itself provides. */
import type { StandardFunction, StandardMember, StandardParameter } from "../../cue/stdlib";
import { builtins, predeclaredTypes } from "../../cue/stdlib/predeclared";
import { codeBlock, inlineCode, paragraphs, prose } from "../markdown";
import type { Explanation } from "./explanation";

/** `name` is as the code writes it, such as `strings.Join`. */
export function explainStandard(name: string, member: StandardMember): Explanation {
  const value = member.kind === "constant" && (member.value.startsWith("{") ? "{...}" : member.value);
  const heading = member.kind === "function" ? name + signatureOf(member) : `${name}: ${value}`;
  return {
    kind: member.kind,
    detail: member.kind === "function" ? signatureOf(member) : String(value),
    document: () => paragraphs(`${inlineCode(heading)} · ${member.kind}`, markdownOfGoDoc(member.doc)),
  };
}

export function explainPredeclared(name: string): Explanation | undefined {
  const builtin = builtins.get(name);
  if (builtin) return explainStandard(name, builtin);
  const doc = predeclaredTypes.get(name);
  if (doc === undefined) return undefined;
  return { kind: "type", detail: "type", document: () => paragraphs(`${inlineCode(name)} · type`, doc) };
}

function signatureOf({ parameters, result }: StandardFunction): string {
  return `(${parameters.map(parameterText).join(", ")}): ${result}`;
}

export function parameterText({ name, type, optional }: StandardParameter): string {
  return `${name}${optional ? "?" : ""}: ${type}`;
}

/** In a Go comment, indented lines are code. */
export function markdownOfGoDoc(doc: string): string {
  const pieces = doc.match(/^[ \t].*(?:\n+[ \t].*)*|^\S.*(?:\n\S.*)*/gm) ?? [];
  return paragraphs(
    ...pieces.map((piece) => {
      const indent = /^[ \t]+/.exec(piece)?.[0];
      return indent ? codeBlock(piece.replace(new RegExp(`^${indent}`, "gm"), "")) : prose(piece);
    }),
  );
}
