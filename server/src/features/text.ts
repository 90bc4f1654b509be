/** The pieces of commented YAML that previews and commands are written in. */
import type { Json, JsonObject } from "../base/json";
import type { Definition } from "../vela/model";
import { writeYaml } from "../yaml/write";

/** One result in both its forms. */
export interface Answer {
  /** For `--json`. */
  readonly data: Json;
  readonly text: string;
  /** KubeVela would give nothing; this is only the part that could be worked out. */
  readonly partial?: boolean;
}

const lineBreak = /\r\n|[\n\r\u0085\u2028\u2029]/;

/** Every kind of line break starts a new comment line, so that no one's text can become YAML. */
export function comment(...paragraphs: readonly string[]): string {
  const lines = paragraphs.flatMap((text) => text.split(lineBreak));
  return lines.map((line) => `# ${line.replace(/[^\P{Cc}\t]/gu, "\uFFFD")}`.trimEnd() + "\n").join("");
}

/** What a preview has room for, beside its source and the side bar. */
const noteWidth = 52;

/** Sentences as comments, with those that are too long continued on indented lines. */
export function notes(...sentences: readonly string[]): string {
  return comment(...sentences.flatMap((text) => text.split(lineBreak)).flatMap(wrapped));
}

function wrapped(sentence: string): string[] {
  const indent = /^ */.exec(sentence)?.[0] ?? "";
  const [first = "", ...words] = sentence.slice(indent.length).split(" ");
  const lines: string[] = [];
  let line = indent + first;
  for (const word of words) {
    const fits = line.length + 1 + word.length <= noteWidth;
    if (!fits) lines.push(line);
    line = fits ? `${line} ${word}` : `${indent}  ${word}`;
  }
  return [...lines, line];
}

export function documents(texts: readonly string[]): string {
  return texts.join("---\n");
}

/** More would fill half of a stacked preview. */
const mostLinesAbove = 4;

/** A result under a heading that says what it was rendered with. A long list of properties goes below it. */
export function withProperties(
  { kind, name }: Definition,
  input: { properties: JsonObject; sampled: boolean },
  result: string,
): string {
  const subject = `The ${kind.replace("-", " ")} ${name}`;
  if (Object.keys(input.properties).length === 0)
    return notes(`${subject}, with no properties set.`) + result;
  const lines = writeYaml(input.properties).trimEnd().split("\n");
  const list = comment(...lines.map((line) => `  ${line}`));
  const title = `${subject}, with ${input.sampled ? "sample " : "the "}properties:`;
  // An indented rest of the heading would pass for a property.
  const heading = comment(...wrapped(title).map((line) => line.trimStart()));
  if (lines.length <= mostLinesAbove) return heading + list + result;
  return heading + comment("  (listed at the end)") + result + comment("The properties:") + list;
}
