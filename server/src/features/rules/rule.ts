import type { Edit } from "../../base/edit";
import type { ProblemCode } from "../../base/codes";
import { type Fix, type Problem, problem, type Severity } from "../../base/problem";
import type { Span } from "../../base/span";
import { isPlainLabel } from "../../cue/names";
import type { Node } from "../../cue/syntax/ast";
import type { Unit } from "../../vela/analysis/unit";
import type { Environment } from "../../vela/environment";
import type { Definition } from "../../vela/model";

/** What a diagnostic's page says. docs/rules/ is generated from these. */
export interface Explanation {
  readonly code: ProblemCode;
  readonly severity: Severity;
  /** One sentence. */
  readonly summary: string;
  /** Markdown: why it matters, and what to do. */
  readonly details: string;
  /** Files by name. A test sees to it that checking the last one gives this code. */
  readonly example?: Readonly<Record<string, string>>;
}

/** A diagnostic that needs only syntax and shapes. It is never given plain CUE. */
export interface Rule extends Explanation {
  /** It reports something as absent or out of place, which in broken code may only seem so. */
  readonly needsWholeText?: boolean;
  check(unit: Unit): Iterable<Finding>;
  /** For what lies in no piece of code, such as the metadata of the YAML form. */
  checkDefinition?(definition: Definition, environment: Environment): Iterable<Problem>;
}

export interface Finding {
  /** In the unit's code. */
  readonly span: Span;
  readonly message: string;
  /** Where this case departs from the rule's own. */
  readonly severity?: Severity;
  readonly fixes?: readonly CodeFix[];
  /** See `Problem`. */
  readonly spoils?: Span;
  /** Where else the fault shows. What the engine says there is the same fault, and is merged into this. */
  readonly related?: readonly { readonly span: Span; readonly message: string }[];
}

/** Offer one only where it is certain. */
export interface CodeFix {
  readonly title: string;
  /** In the unit's code. A line break in `text` starts at the code's own margin. */
  readonly edits: readonly Edit[];
  /** Further edits that are already in the file's own terms, such as an import. */
  readonly fileEdits?: readonly Edit[];
}

export function problemOf(
  rule: Rule,
  unit: Unit,
  { span, message, severity, fixes = [], related, spoils }: Finding,
): Problem {
  const found = problem(severity ?? rule.severity, rule.code, unit.locate(span), message);
  return {
    ...found,
    spoils: spoils && unit.locate(spoils),
    related: related?.map((each) => ({ location: unit.locate(each.span), message: each.message })),
    fixes: fixes.flatMap((fix): Fix[] => {
      const edits = fix.edits.map((edit) => unit.code.editInFile(edit));
      return edits.every((edit) => edit !== undefined)
        ? [{ title: fix.title, edits: [...edits, ...(fix.fileEdits ?? [])] }]
        : [];
    }),
  };
}

export function replacing(span: Span, text: string, title = `Change to ${text}`): CodeFix {
  return { title, edits: [{ span, text }] };
}

/** Gives a label, or the member of a selector, another name. It gains quotes if it needs them, and keeps any. */
export function relabelling(label: Node, name: string): CodeFix {
  return replacing(label, label.kind !== "string" && isPlainLabel(name) ? name : JSON.stringify(name));
}
