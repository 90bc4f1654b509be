import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** Something of others that the build puts into dist/. */
export interface Work {
  /** With its version. */
  readonly name: string;
  /** Its licence, and the notices that must travel with it. */
  readonly text: string;
}

const licence = /^(licen[cs]e|copying)\b/i;
const notice = /^(notice|patents|third-?party-?notices)\b/i;

/** Nothing, if the folder has no licence. */
export function termsIn(folder: string): string | undefined {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const textsOf = (pattern: RegExp): string[] =>
    files
      .filter(({ name }) => pattern.test(name))
      .map(({ name }) => readFileSync(path.join(folder, name), "utf8").replaceAll("\r\n", "\n").trim())
      .filter(Boolean);
  const licences = textsOf(licence);
  return licences.length > 0 ? [...licences, ...textsOf(notice)].join("\n\n") : undefined;
}

export function requireTerms(name: string, folder: string): Work {
  const text = termsIn(folder);
  if (text === undefined) throw new Error(`${name} is bundled, but ${folder} has no licence file.`);
  return { name, text };
}
