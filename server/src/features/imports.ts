/** Adds an import where the form of the code wants it. */
import type { Edit } from "../base/edit";
import type { ImportDecl, SourceFile } from "../cue/syntax/ast";
import { canImport, importsOf } from "../vela/analysis/imports";
import type { Unit } from "../vela/analysis/unit";
import { lineBefore } from "./margins";

/** There is no edit if the unit has that import, or can have none. Whether the package exists is not asked. */
export function importEdit(unit: Unit, path: string): Edit | undefined {
  if (!canImport(unit) || importsOf(unit).some((spec) => spec.path.value === path)) return undefined;
  // In the CUE form, the template's imports stand above the metadata.
  const owner = (unit.role === "template" && unit.siblings.get("metadata")) || unit;
  const [offset, text] = insertion(owner, path);
  const span = { start: offset, end: offset };
  // Code in a one-line string can still have a comma where the line would break.
  return (
    owner.code.editInFile({ span, text }) ??
    owner.code.editInFile({ span, text: text.replace(/\n\s*/g, ", ") })
  );
}

type Insertion = readonly [offset: number, text: string];

function insertion({ syntax, code, role, definition }: Unit, path: string): Insertion {
  const quoted = JSON.stringify(path);
  const imports = syntax.decls.filter((decl) => decl.kind === "import");
  // KubeVela's formatter loses the comma between two imports on one line.
  const group = imports.find((decl) =>
    /^import\s*\(\s*(\)|\/\/|\n)/.test(code.text.slice(decl.start, decl.end)),
  );
  if (group) return intoGroup(group, code.text, path);
  const next = imports.find(({ specs }) => specs.some((spec) => spec.path.value > path));
  if (next) return [next.start, `import ${quoted}\n`];
  const last = imports.at(-1);
  if (last) return [endWithComment(code.text, last.end), `\nimport ${quoted}`];
  const clause = syntax.decls.find((decl) => decl.kind === "package");
  if (clause) return [endWithComment(code.text, clause.end), `\n\nimport ${quoted}`];
  // In indented code, a blank line would be left with trailing white space.
  const isWholeFile = definition === undefined || role === "metadata";
  return [startOfCode(syntax), `import ${quoted}${isWholeFile ? "\n\n" : "\n"}`];
}

/** Keeps a sorted group sorted. */
function intoGroup({ start, specs }: ImportDecl, text: string, path: string): Insertion {
  const quoted = JSON.stringify(path);
  const [first] = specs;
  const opening = text.indexOf("(", start) + 1;
  if (!first) return [opening, text[opening] === ")" ? quoted : `\n\t${quoted}`];
  const previous = specs.findLast((spec) => spec.path.value < path);
  const indent = lineBefore(text, first.start);
  return [endWithComment(text, previous?.end ?? opening), `\n${indent}${quoted}`];
}

function endWithComment(text: string, end: number): number {
  return end + (/^,?[ \t]*\/\/.*/.exec(text.slice(end))?.[0].length ?? 0);
}

/** Below a licence or a file's attributes, and above the comment of the first field. */
function startOfCode({ decls }: SourceFile): number {
  const first = decls.find((decl) => decl.kind !== "attribute");
  return (first?.kind === "field" ? (first.doc[0] ?? first) : first)?.start ?? 0;
}
