/** Sound CUE that means something else than in YAML, Helm or a shell. */
import { memberOf } from "../../../cue/shapes/members";
import type { Binary, Node, StringLiteral } from "../../../cue/syntax/ast";
import { labelName, walk } from "../../../cue/syntax/tree";
import { writeString } from "../../../cue/syntax/write";
import { ancestorsOf } from "../../../vela/analysis/guards";
import { isReference } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { cueExample } from "../example";
import { type Finding, replacing, type Rule } from "../rule";
import { isOptional } from "./unguarded-optional";

export const foreignSyntax: Rule = {
  code: "foreign-syntax",
  severity: "warning",
  summary: "This means something else in CUE than in YAML, Helm or a shell.",
  details: `| Written | In CUE | Write |
|---|---|---|
| \`'/app'\` | Bytes, which are rendered in base64 | \`"/app"\` |
| \`"\${parameter.tag}"\` or \`"{{ parameter.tag }}"\` | Just that text | \`"\\(parameter.tag)"\` |
| \`parameter.tag \\| "latest"\` | Two values, of which neither is chosen | \`*parameter.tag \\| "latest"\` |

Bytes are left alone in the \`data\` of a Secret, in \`binaryData\` and in \`caBundle\`, which take base64.`,
  example: cueExample("component", "output: {kind: \"Note\", text: 'hello'}"),

  check(unit) {
    const findings: Finding[] = [];
    if (unit.role !== "template") return findings;
    walk(unit.syntax, (node) => {
      if (node.kind === "string")
        findings.push(...(node.bytes ? asBytes(unit, node) : placeholdersIn(unit, node)));
      if (node.kind === "binary") findings.push(...asFallback(unit, node));
    });
    return findings;
  },
};

function asBytes(unit: Unit, literal: StringLiteral): Finding[] {
  const ancestors = ancestorsOf(unit, literal);
  const labels = ancestors.flatMap((node) => (node.kind === "field" ? (labelName(node.label) ?? "") : []));
  const isData = ancestors.every(({ kind }) =>
    ["field", "struct", "list", "comprehension", "file"].includes(kind),
  );
  const takesBase64 = (label: string): boolean =>
    label === "binaryData" || label === "caBundle" || (label === "data" && /\bSecret\b/.test(unit.code.text));
  if (!isData || !/^(outputs?|patch(Outputs)?)$/.test(labels.at(-1) ?? "") || labels.some(takesBase64))
    return [];
  const message = "Single quotes make bytes, which are rendered in base64. Text needs double quotes.";
  const isPlain = !/[\\\n]/.test(unit.textOf(literal));
  return [
    {
      span: literal,
      message,
      fixes: isPlain ? [replacing(literal, writeString(literal.value), "Use double quotes")] : [],
    },
  ];
}

const placeholder = /(?:\$\{|\{\{) *\.?((?:parameter|context)(?:\.\w+)+) *\}\}?/g;

function placeholdersIn(unit: Unit, literal: StringLiteral): Finding[] {
  const written = unit.textOf(literal);
  const hashes = /^#*/.exec(written)?.[0] ?? "";
  return [...written.matchAll(placeholder)].flatMap(({ 0: text, 1: path = "", index }) => {
    // In `{"a": ${parameter.a}}` the last brace is the text's own.
    const { length } = text.startsWith("$") ? text.replace(/\}\}$/, "}") : text;
    const span = { start: literal.start + index, end: literal.start + index + length };
    const meant = `\\${hashes}(${path})`;
    return isKnown(unit, path)
      ? {
          span,
          message: `CUE leaves this as it is. To put the value in, write ${meant}.`,
          fixes: [replacing(span, meant)],
        }
      : [];
  });
}

/** Another program's template may have a `context` of its own. */
function isKnown({ parameter, context }: Unit, path: string): boolean {
  const [root, name = ""] = path.split(".");
  return memberOf((root === "parameter" ? parameter : context)?.shape ?? [], name) !== undefined;
}

function asFallback(unit: Unit, node: Binary): Finding[] {
  const { operator, left, right } = node;
  const isLiteral = ({ kind }: Node): boolean => ["string", "int", "float", "bool"].includes(kind);
  if (operator !== "|" || !isReference(left) || !isLiteral(right) || !isOptional(unit, left)) return [];
  if (unit.shapes.scopes.parentOf(node)?.kind !== "field") return [];
  const meant = `*${unit.textOf(left)}`;
  const message = `Where ${unit.textOf(left)} is set, CUE cannot choose between these. Write ${meant} to prefer it.`;
  return [{ span: node, message, fixes: [replacing(left, meant)] }];
}
