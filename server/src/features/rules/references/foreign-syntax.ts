/** Sound CUE that means something else than in YAML, Helm or a shell. */
import { touches } from "../../../base/span";
import { memberOf } from "../../../cue/shapes/members";
import type { Field, Interpolation, Node, StringLiteral } from "../../../cue/syntax/ast";
import { fieldsNamed, labelName, walk } from "../../../cue/syntax/tree";
import { writeString } from "../../../cue/syntax/write";
import { ancestorsOf } from "../../../vela/analysis/guards";
import { isHidden } from "../../../vela/analysis/slots";
import type { Unit } from "../../../vela/analysis/unit";
import { cueExample } from "../example";
import { type Finding, replacing, type Rule } from "../rule";
import { misleadingIndentation } from "./indentation";

const base64Fields = ["data", "binaryData", "caBundle", "request"];

export const foreignSyntax: Rule = {
  code: "foreign-syntax",
  severity: "warning",
  summary: "This means something else in CUE than in YAML, Helm or a shell.",
  details: `| Written | In CUE | Write |
|---|---|---|
| \`'/app'\` | Bytes, which are rendered in base64 | \`"/app"\` |
| \`"\${parameter.tag}"\` or \`"{{ parameter.tag }}"\` | Just that text | \`"\\(parameter.tag)"\` |
| \`data:\` with several fields indented below it | Only the first is inside \`data\` | \`data: {…}\` |
| \`size:\` without a value | The next field is its value | \`size: int\` |

Bytes are left alone in \`data\`, except a ConfigMap's, and in \`binaryData\`, \`caBundle\` and \`request\`, which take base64.`,
  example: cueExample("component", "output: {kind: \"Note\", text: 'hello'}"),

  check(unit) {
    const findings: Finding[] = [];
    if (unit.role !== "template") return findings;
    walk(unit.syntax, (node) => {
      if (node.kind === "file" || (node.kind === "struct" && node.inside))
        findings.push(...misleadingIndentation(unit, node.decls));
      else if (node.kind === "string" && node.bytes) findings.push(...asBytes(unit, node));
      else if (node.kind === "string" || node.kind === "interpolation")
        findings.push(...placeholdersIn(unit, node));
    });
    return findings;
  },
};

/** The fields around a value that goes into an object as it is, the innermost first. */
function renderedAs(unit: Unit, value: Node): Field[] | undefined {
  const ancestors = ancestorsOf(unit, value);
  const fields = ancestors.filter((node) => node.kind === "field");
  const isData = ancestors.every(({ kind }) =>
    ["field", "struct", "list", "comprehension", "file"].includes(kind),
  );
  const top = fields.at(-1);
  const isInObject = top !== undefined && /^(outputs?|patch(Outputs)?)$/.test(labelName(top.label) ?? "");
  return isData && isInObject && !fields.some(isHidden) ? fields : undefined;
}

function asBytes(unit: Unit, literal: StringLiteral): Finding[] {
  const takesBase64 = (field: Field): boolean => {
    const object = unit.shapes.scopes.parentOf(field);
    const [kind] = object?.kind === "struct" ? fieldsNamed(object.decls, "kind") : [];
    const isText = kind?.value.kind === "string" && kind.value.value === "ConfigMap";
    const label = labelName(field.label) ?? "";
    return base64Fields.includes(label) && !(isText && label === "data");
  };
  const [star, choice] = ancestorsOf(unit, literal);
  const isDefaultOfText =
    star?.kind === "unary" && choice?.kind === "binary" && unit.textOf(choice.right) === "string";
  if (!isDefaultOfText && (renderedAs(unit, literal)?.some(takesBase64) ?? true)) return [];
  const message = "Single quotes make bytes, which are rendered in base64. Text needs double quotes.";
  const isPlain = !/[\\\n]/.test(unit.textOf(literal));
  const fixes = isPlain ? [replacing(literal, writeString(literal.value), "Use double quotes")] : [];
  return [{ span: literal, message, fixes }];
}

const placeholder = /(?:\$\{|\{\{) *\.?((?:parameter|context)(?:\.\w+)+) *\}\}?/g;

function placeholdersIn(unit: Unit, literal: StringLiteral | Interpolation): Finding[] {
  const written = unit.textOf(literal);
  const hashes = /^#*/.exec(written)?.[0] ?? "";
  return [...written.matchAll(placeholder)].flatMap(({ 0: text, 1: path = "", index }) => {
    const embedded = literal.kind === "interpolation" ? literal.expressions : [];
    if (embedded.some((each) => touches(each, literal.start + index))) return [];
    const [root, name = ""] = path.split(".");
    // A script may have a `context` of its own.
    const input = root === "parameter" ? unit.parameter : written.includes("\n") ? undefined : unit.context;
    if (!memberOf(input?.shape ?? [], name) || !renderedAs(unit, literal)) return [];
    // In `{"a": ${parameter.a}}` the last brace is the text's own.
    const { length } = text.startsWith("$") ? text.replace(/\}\}$/, "}") : text;
    const span = { start: literal.start + index, end: literal.start + index + length };
    const meant = `\\${hashes}(${path})`;
    const message = `CUE leaves this as it is. To put the value in, write ${meant}.`;
    return { span, message, fixes: [replacing(span, meant)] };
  });
}
