/** How KubeVela turns the status blocks of a CUE file into strings, and when it refuses to. */
import { type Problem, problem } from "../../base/problem";
import { Code } from "../../cue/engine/code";
import type { Evaluator } from "../../cue/engine/evaluator";
import { syntaxErrors } from "../../cue/engine/syntax-errors";
import type { Field } from "../../cue/syntax/ast";
import type { CueForm, Definition, StatusBlock } from "../model";
import { fieldAt, metadataFields } from "../read/cue-form";
import { disableValidation, isMisread, statusRefusals } from "./status-checks";

export function structAsString(formatted: string): string {
  const text = formatted.trim();
  const content =
    text.startsWith("{") && text.endsWith("}") ? text.slice(1, -1).replace(/^\n+|\n+$/g, "") : text;
  return content === "" ? "{}" : content.replaceAll("\t", "  ");
}

/** A block that skips validation carries its attributes along as comments, if it is a multi-line string. */
export function withAttributes(text: string, field: Field, { source }: CueForm): string {
  const marker = "// cue-attr:";
  const written = source.text.slice(field.value.start, field.value.end);
  const multiLine =
    field.value.kind === "struct" ? text !== "{}" : /^#?"""/.test(written) && !text.includes(marker);
  if (!skipsValidation(field) || !multiLine) return text;
  return `${field.attributes.map((attribute) => `${marker}${attribute.text}\n`).join("")}\n${text}`;
}

/** Why KubeVela would refuse the block. */
export async function statusProblems(
  evaluator: Evaluator,
  definition: Definition,
  form: CueForm,
  block: StatusBlock,
  field: Field,
): Promise<Problem[]> {
  const label = form.source.locate(field.label);
  if (field !== firstFieldAt(form, "attributes", "status", block)) {
    const message = `KubeVela takes ${block} as a struct only inside the first attributes and status. Move it there.`;
    return field.value.kind === "struct" ? [problem("error", "invalid-status", label, message)] : [];
  }
  const written = form.source.text.slice(field.value.start, field.value.end);
  const unquotable = field.value.kind === "struct" ? /\\#|"""#/.exec(written) : null;
  if (unquotable) {
    const start = field.value.start + unquotable.index;
    const message = `KubeVela puts ${block} between #""" and """#, where this has another meaning. Write it another way.`;
    return [
      problem(
        "error",
        "invalid-status",
        form.source.locate({ start, end: start + unquotable[0].length }),
        message,
      ),
    ];
  }
  if (skipsValidation(field)) return [];
  const source = definition.status[block];
  if (source === undefined) {
    return [
      problem(
        "error",
        "invalid-status",
        label,
        `${block} must be a struct, or a string without interpolations.`,
      ),
    ];
  }
  if (field.value.kind === "string" && source.text === "") return [];
  const code = Code.of(source);
  const broken = await syntaxErrors(evaluator, code);
  if (broken.length > 0) return broken;
  const refusals = statusRefusals(block, code.syntax.decls);
  if (refusals.length === 0 && field.value.kind === "string" && isMisread(block, written, source.text))
    refusals.push({
      message: `KubeVela misreads this string's escapes, and so refuses it. Write ${block} as a struct, or add ${disableValidation} after it.`,
    });
  return refusals.map(({ span, message }) =>
    problem("error", "invalid-status", span ? source.locate(span) : label, message),
  );
}

/** Follows only the first field of each name, as KubeVela does when it looks for a status block. */
function firstFieldAt({ syntax }: CueForm, ...path: readonly string[]): Field | undefined {
  const ends = metadataFields(syntax).map((metadata) =>
    path.reduce<Field | undefined>((field, name) => field && fieldAt([field], name), metadata),
  );
  return ends.find(Boolean);
}

function skipsValidation(field: Field): boolean {
  return field.attributes.some((attribute) => attribute.text === disableValidation);
}
