/** Carries the comments that belong to no piece of code from one form of a definition to the other. */
import { type JsonPath, startsWith } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import { encloses, type Span } from "../../base/span";
import type { Decl } from "../../cue/syntax/ast";
import { commentsMissing } from "../../cue/syntax/missing-comments";
import { parseCue } from "../../cue/syntax/parser";
import { labelName } from "../../cue/syntax/tree";
import type { YamlNode } from "../../yaml/node";
import { readYaml } from "../../yaml/read";
import { tokensOf } from "../../yaml/tokens";
import { type CueForm, statusBlocks, type YamlForm } from "../model";
import { statusField, templateFields } from "../read/cue-form";
import { aliasKey, descriptionKey, storedKey } from "./attributes";
import type { Stored } from "./stored";

/** Where a field or key starts. In both forms it is named by its path in the resource. */
interface Anchor {
  readonly path: JsonPath;
  readonly start: number;
}

interface Remark {
  /** Without the mark that starts a comment. */
  readonly text: string;
  readonly place: JsonPath | "top" | "bottom";
}

const templatePath = ["spec", "schematic", "cue", "template"];

/** `yaml` with the comments of the CUE file that its resource lacks. */
export function withCueComments(yaml: string, stored: Stored, form: CueForm): string {
  const { syntax, source } = form;
  const blocks = statusBlocks.filter((block) => statusField(form, block)?.value.kind === "struct");
  const code = [...templateFields(syntax), ...blocks.flatMap((block) => statusField(form, block) ?? [])];
  const isInCode = (comment: Span): boolean => code.some(({ value }) => encloses(value, comment));
  const kept = [stored.template, ...blocks.map((block) => stored.status[block])].flatMap(
    (each) => each?.syntax.comments ?? [],
  );
  const candidates = [
    ...syntax.comments.filter(isInCode),
    ...syntax.comments.filter((each) => !isInCode(each)),
  ];
  const imports = syntax.decls.filter(({ kind }) => kind === "import");
  const anchors = [
    ...imports.map(({ start }) => ({ path: templatePath, start })),
    ...cueAnchors(syntax.decls),
  ];
  const remarks = commentsMissing(candidates, kept)
    .sort((a, b) => a.start - b.start)
    .map(({ start, text }) => ({ text, place: placeOf(source.text, start, anchors) }));
  const root = readYaml(MappedText.ofFile("", yaml))[0]?.root;
  return withRemarks(yaml, "#", remarks, root ? yamlAnchors(root) : []);
}

/** `cue` with the YAML comments in and around the resource. They are not yet formatted. */
export function withYamlComments(cue: string, { node }: YamlForm, file: MappedText): string {
  const { start } = node.location.span;
  const document = readYaml(file).find(({ root }) => root?.location.span.start === start);
  // A resource that is nested in another has only its own lines.
  const from = document?.location.span.start ?? file.text.lastIndexOf("\n", start) + 1;
  const text = file.text.slice(from, (document ?? node).location.span.end);
  const anchors = yamlAnchors(node).sort((a, b) => a.start - b.start);
  const remarks = [...tokensOf(text)]
    .filter(({ type }) => type === "comment")
    .map((token) => ({
      text: text.slice(token.start + 1, token.end),
      place: placeOf(file.text, from + token.start, anchors),
    }));
  return withRemarks(cue, "//", remarks, cueAnchors(parseCue(cue).decls));
}

/** A comment is about what stands before it on its line, or else about what follows. */
function placeOf(text: string, offset: number, anchors: readonly Anchor[]): Remark["place"] {
  const before = anchors.findLast(({ start }) => start < offset);
  if (before === undefined) return "top";
  const trails = text.slice(text.lastIndexOf("\n", offset) + 1, offset).trim() !== "";
  return (trails ? before : anchors.find(({ start }) => start > offset))?.path ?? "bottom";
}

/** Puts each on a line of its own, above the anchor that shares most of its path. */
function withRemarks(
  text: string,
  mark: string,
  remarks: readonly Remark[],
  anchors: readonly Anchor[],
): string {
  const lineOf = (remark: Remark): string =>
    `${mark}${remark.text.replace(/[^\P{Cc}\t]|[\u2028\u2029\ufeff]/gu, " ").trimEnd()}\n`;
  const linesAt = (place: "top" | "bottom"): string =>
    remarks
      .filter((remark) => remark.place === place)
      .map(lineOf)
      .join("");
  const above = new Map<number, string>();
  for (const remark of remarks) {
    if (typeof remark.place === "string") continue;
    const line = text.lastIndexOf("\n", nearest(anchors, remark.place)?.start ?? 0) + 1;
    const indentation = /^[ \t]*/.exec(text.slice(line))?.[0] ?? "";
    above.set(line, (above.get(line) ?? "") + indentation + lineOf(remark));
  }
  for (const [line, lines] of [...above].sort(([a], [b]) => b - a))
    text = text.slice(0, line) + lines + text.slice(line);
  const top = linesAt("top");
  return (top && `${top}\n`) + text + linesAt("bottom");
}

function nearest(anchors: readonly Anchor[], path: JsonPath): Anchor | undefined {
  for (let length = path.length; length > 0; length--) {
    const under = anchors.filter((anchor) => startsWith(anchor.path, path.slice(0, length)));
    const found = under.find((anchor) => anchor.path.length === length) ?? under[0];
    if (found) return found;
  }
  return anchors[0];
}

function yamlAnchors(node: YamlNode, path: JsonPath = []): Anchor[] {
  if (node.kind === "scalar") return [];
  // The CUE form writes a list on one line, so its items stand for the list.
  if (node.kind === "list")
    return node.items.flatMap((item) => [
      { path, start: item.location.span.start },
      ...yamlAnchors(item, path),
    ]);
  return node.entries.flatMap(({ key, keyLocation, node: value }) => [
    { path: [...path, key], start: keyLocation.span.start },
    ...yamlAnchors(value, [...path, key]),
  ]);
}

function cueAnchors(decls: readonly Decl[], labels: readonly string[] = []): Anchor[] {
  return decls.flatMap((decl) => {
    if (decl.kind !== "field") return [];
    if (labels.length === 0 && decl.label.kind === "identifier" && decl.label.name === "template")
      return [{ path: templatePath, start: decl.start }];
    const path = [...labels, labelName(decl.label) ?? ""];
    const inner = decl.value.kind === "struct" ? cueAnchors(decl.value.decls, path) : [];
    return [{ path: resourcePath(path.slice(1)), start: decl.start }, ...inner];
  });
}

/** For the labels below a definition's name. */
function resourcePath([first, ...rest]: readonly string[]): JsonPath {
  switch (first) {
    case "type":
      return ["kind"];
    case "description":
      return ["metadata", "annotations", descriptionKey];
    case "alias":
      return ["metadata", "annotations", aliasKey];
    case "annotations":
    case "labels":
      return ["metadata", first, ...rest.map(storedKey)];
    case "attributes":
      return ["spec", ...rest];
    default:
      return ["metadata", "name"];
  }
}
