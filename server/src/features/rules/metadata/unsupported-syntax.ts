import type { Binary, Field, Identifier, Node } from "../../../cue/syntax/ast";
import { children, walk } from "../../../cue/syntax/tree";
import { importsOf } from "../../../vela/analysis/imports";
import { identifiersIn } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { terms } from "../../../vela/definition/list-arithmetic";
import { rewrittenLabel } from "../../../vela/definition/reformatting";
import { isAtLeast } from "../../../vela/version";
import type { CodeFix, Finding, Rule } from "../rule";
import {
  errorReferences,
  isErrorField,
  isList,
  isMistaken,
  isNoList,
  isRewritten,
  isShadowed,
  listCallAdvice,
  listCallFixes,
  rewrittenOperations,
} from "./rewrites";

export const unsupportedSyntax: Rule = {
  code: "unsupported-syntax",
  severity: "error",
  summary: "The CUE inside the chosen KubeVela version refuses this.",
  details: `| KubeVela | CUE | What changes |
|---|---|---|
| 1.6 | 0.5 | \`div\`, \`mod\`, \`quo\` and \`rem\` are functions |
| 1.10 | 0.9 | a field can be required, as in \`a!: int\` |
| 1.11 | 0.14 | \`matchN\`, \`matchIf\` and \`error\` are builtins; lists have no \`+\` and \`*\` |

KubeVela 1.11 rewrites list arithmetic, but not in workflow steps, and only where it can tell each operand for a list by
its name. It also puts the label \`error\` in quotes, after which a reference to that field means the builtin.

KubeVela reformats the template of a CUE file, and 1.11 that of a resource too. That breaks code with a comment after an
argument such as \`a.b\`, above \`...\` in a list, or alone in the braces after \`&\`, though a resource is spared if it has a \`+\` or \`*\` anywhere. It also breaks a
CUE file with two imports on one line, or a quoted label that is named like a \`let\`. Beside a label \`"name"\`, a computed label such as \`"\\(name)-x"\` comes
to mean that field, which gets a warning.

Choose the version with the setting \`kubevela.version\`.`,
  example: {
    "sidecar-args.cue": `"sidecar-args": type: "trait"
template: {
	patch: spec: args: ["--verbose"] + parameter.sidecar.args
	parameter: sidecar: args: [...string]
}
`,
  },

  *check(unit) {
    if (unit.role === "metadata") return;
    const { version } = unit.environment;
    yield* newerBuiltIns(unit);
    if (!isAtLeast(version, "1.10")) yield* requiredFields(unit);
    if (isAtLeast(version, "1.11")) yield* [...listArithmetic(unit), ...lostReferences(unit)];
  },
};

const builtInSince = new Map([
  ...["div", "mod", "quo", "rem"].map((name) => [name, "1.6"] as const),
  ...["matchN", "matchIf", "error"].map((name) => [name, "1.11"] as const),
]);

function* newerBuiltIns(unit: Unit): Iterable<Finding> {
  const { version } = unit.environment;
  for (const reference of identifiersIn(unit)) {
    const release = builtInSince.get(reference.name);
    if (
      !release ||
      isAtLeast(version, release) ||
      unit.shapes.scopes.resolve(reference) ||
      !isCalled(reference, unit)
    )
      continue;
    yield {
      span: reference,
      message: `KubeVela ${version} has no builtin ${reference.name}. It came with ${release}.`,
    };
  }
}

function isCalled(reference: Identifier, { shapes }: Unit): boolean {
  const parent = shapes.scopes.parentOf(reference);
  return parent?.kind === "call" && parent.target === reference;
}

function requiredFields(unit: Unit): Finding[] {
  const findings: Finding[] = [];
  walk(unit.syntax, (node) => {
    if (node.kind !== "field" || node.marker !== "!") return;
    const end = unit.code.text.indexOf("!", node.label.end) + 1;
    findings.push({
      span: { start: node.label.start, end },
      message: `KubeVela ${unit.environment.version} cannot read a field marked with !, which came with 1.10. A plain field without a default is required too.`,
      fixes: [{ title: "Remove the !", edits: [{ span: { start: end - 1, end }, text: "" }] }],
    });
  });
  return findings;
}

function listArithmetic(unit: Unit): Finding[] {
  const rewritten = new Map(rewrittenOperations(unit).map((each) => [each.node, each]));
  const search = (node: Node): Finding[] => {
    if (node.kind !== "binary") return children(node).flatMap(search);
    const operation = rewritten.get(node);
    if (operation && isMistaken(operation, unit)) {
      const message =
        "KubeVela takes these operands for lists by their names, and rewrites this into a call that fails. Put one of them in parentheses.";
      return [{ span: node, message }];
    }
    if (operation && isShadowed(operation, unit)) {
      const message = `KubeVela rewrites this into a call of the package list, but here list means something else. ${listCallAdvice(operation, unit)}`;
      const { start } = unit.syntax.decls[0] ?? node;
      const span = { start, end: importsOf(unit)[0]?.end ?? start };
      const related = [{ span, message: "KubeVela adds the import here" }];
      return [{ span: node, message, related, fixes: listCallFixes(operation, unit) }];
    }
    const call = operation ? undefined : listCallFor(node, unit);
    if (call === undefined)
      return (operation && node.operator === "+" ? terms(node) : children(node)).flatMap(search);
    const reason = isRewritten(unit)
      ? "KubeVela's rewrite cannot tell that these are lists"
      : `KubeVela does not rewrite ${unit.role === "addon" ? "an addon's code" : "workflow steps"}`;
    const verb = node.operator === "+" ? "adds" : "multiplies";
    const message = `CUE no longer ${verb} lists, and ${reason}. ${listCallAdvice({ node, call }, unit)}`;
    return [{ span: node, message, fixes: listCallFixes({ node, call }, unit) }];
  };
  return search(unit.syntax);
}

/** One list among the operands decides it: either the others fit, or no release would take the expression. */
function listCallFor(node: Binary, unit: Unit): string | undefined {
  if (node.operator === "+") {
    const parts = terms(node);
    const joinsLists =
      parts.some((each) => isList(each, unit)) && !parts.some((each) => isNoList(each, unit));
    return joinsLists ? `list.Concat([${parts.map((each) => unit.textOf(each)).join(", ")}])` : undefined;
  }
  if (node.operator !== "*" || isList(node.left, unit) === isList(node.right, unit)) return undefined;
  const [list, count] = isList(node.left, unit) ? [node.left, node.right] : [node.right, node.left];
  return `list.Repeat(${unit.textOf(list)}, ${unit.textOf(count)})`;
}

function* lostReferences(unit: Unit): Iterable<Finding> {
  for (const reference of identifiersIn(unit)) {
    if (reference.name !== rewrittenLabel || isCalled(reference, unit)) continue;
    const binding = unit.shapes.scopes.resolve(reference);
    if (binding === undefined && unit.role !== "addon") {
      const message =
        'This means the builtin error. To refer to a field "error", give it an alias, as in Failure="error": …';
      yield { span: reference, message };
    } else if (binding?.kind === "field" && isErrorField(binding.field) && isRewritten(unit)) {
      const message =
        "KubeVela puts the label error in quotes, after which this means the builtin and not the field. Refer to it through an alias.";
      yield { span: reference, message, fixes: aliasFixes(binding.field, unit) };
    }
  }
}

function aliasFixes(field: Field, unit: Unit): CodeFix[] {
  const { scopes } = unit.shapes;
  const alias = field.alias?.name ?? "errorField";
  if (!field.alias && unit.code.text.includes(alias)) return [];
  const references = errorReferences(field, unit).filter((each) => {
    const binding = scopes.resolve(each);
    return binding?.kind === "field" && binding.field === field;
  });
  const label = { span: field.label, text: field.alias ? '"error"' : `${alias}="error"` };
  return [
    {
      title: `Refer to it as ${alias}`,
      edits: [label, ...references.map((span) => ({ span, text: alias }))],
    },
  ];
}
