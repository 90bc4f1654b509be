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

/** Every kind of line break starts a new comment line, so that no one's text can become YAML. */
export function comment(...paragraphs: readonly string[]): string {
  const lines = paragraphs.flatMap((text) => text.split(/\r\n|[\n\r\u0085\u2028\u2029]/));
  return lines.map((line) => `# ${line.replace(/[^\P{Cc}\t]/gu, "\uFFFD")}`.trimEnd() + "\n").join("");
}

/** What a preview has room for, beside its source and the side bar. */
const noteWidth = 52;

/** Sentences as comments, with those that are too long continued on indented lines. */
export function notes(...sentences: readonly string[]): string {
  return comment(...sentences.flatMap(wrapped));
}

function wrapped(sentence: string): string[] {
  const [first = "", ...words] = sentence.split(" ");
  const lines: string[] = [];
  let line = first;
  for (const word of words) {
    const fits = line.length + 1 + word.length <= noteWidth;
    if (!fits) lines.push(line);
    line = fits ? `${line} ${word}` : `  ${word}`;
  }
  return [...lines, line];
}

export function documents(texts: readonly string[]): string {
  return texts.join("---\n");
}

export function propertiesComment(
  { kind, name }: Definition,
  input: { properties: JsonObject; sampled: boolean },
): string {
  const subject = `The ${kind.replace("-", " ")} ${name}`;
  if (Object.keys(input.properties).length === 0) return comment(`${subject}, with no properties set.`);
  const lines = writeYaml(input.properties).trimEnd().split("\n");
  return comment(
    `${subject}, with ${input.sampled ? "sample " : "the "}properties:`,
    ...lines.map((line) => `  ${line}`),
  );
}
