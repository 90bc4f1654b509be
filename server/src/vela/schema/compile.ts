import { offsetOfByte } from "../../cue/engine/code";
import type { Cue, CueError, Value } from "../../cue/engine/engine";
import type { Library } from "../../cue/engine/evaluator";
import { parseCue } from "../../cue/syntax/parser";
import { pathTo } from "../../cue/syntax/tree";
import { packageSources, packagesFor } from "../packages";
import { missingPackage, missingReference, templateName } from "./faults";

/** All that KubeVela says of `context` when it generates a schema. */
const context = "context: {name: string, config?: [...{name: string, value: string}], ...}";

/** CUE reports imports, then references, and a mend can leave an import unused. */
const mostRounds = 6;

interface Source {
  text: string;
  readonly packages: Record<string, readonly string[]>;
}

/**
 * Compiles a template as KubeVela does for a schema: with the workflow packages, whatever its kind. Some errors
 * leave CUE without any value; those are mended, keeping all offsets, so that `parameter` can still be read.
 */
export async function compileLeniently(
  cue: Cue,
  template: string,
  libraries: readonly Library[],
): Promise<{ value?: Value; errors: CueError[] }> {
  const source: Source = {
    text: `${template}\n${context}\n`,
    packages: { ...packagesFor("workflow", template, libraries) },
  };
  const found = new Map<string, CueError>();
  for (let round = 0; round < mostRounds; round++) {
    const { value, errors } = await cue("compile", { name: templateName, ...source });
    for (const error of errors) found.set(JSON.stringify(error), error);
    if (value === undefined) break;
    const evaluated =
      errors.length === 0 || (await cue("lookup", { value, path: ["context"] })).value !== undefined;
    if (evaluated) return { value, errors: [...found.values()] };
    if (!errors.map((error) => mend(source, error)).includes(true)) break;
  }
  return { errors: [...found.values()] };
}

function mend(source: Source, { message, positions: [position] }: CueError): boolean {
  const path = missingPackage(message);
  if (path !== undefined) {
    source.packages[path] = [packageSources("template")[path] ?? ""];
    return true;
  }
  if (position === undefined) return false;
  if (position.file !== templateName) {
    source.packages[position.file] = [""];
    return true;
  }
  const name = missingReference(message);
  if (name !== undefined) {
    source.text += `${name}: _\n`;
    return true;
  }
  return blankDeclaration(source, position.offset);
}

function blankDeclaration(source: Source, byteOffset: number): boolean {
  const { text } = source;
  const offset = offsetOfByte(text, byteOffset);
  const culprit = pathTo(parseCue(text), offset).findLast(({ kind }) =>
    ["importSpec", "let", "field"].includes(kind),
  );
  if (culprit === undefined) return false;
  const { start, end } = culprit;
  // A lone `import` needs something after it, and a struct takes an attribute in place of any declaration.
  const filler =
    culprit.kind !== "importSpec" ? "@_()" : /\bimport\s*$/.test(text.slice(0, start)) ? "()" : "";
  source.text =
    text.slice(0, start) + filler.padEnd(Buffer.byteLength(text.slice(start, end))) + text.slice(end);
  return true;
}
