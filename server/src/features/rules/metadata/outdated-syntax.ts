import type { Field } from "../../../cue/syntax/ast";
import { walk } from "../../../cue/syntax/tree";
import { replacing, type Rule } from "../rule";
import {
  errorReferences,
  isErrorField,
  isMistaken,
  isRewritten,
  isShadowed,
  listCallAdvice,
  listCallFixes,
  rewrittenOperations,
} from "./rewrites";

export const outdatedSyntax: Rule = {
  code: "outdated-syntax",
  severity: "warning",
  summary: "This works only because KubeVela rewrites it before evaluating.",
  details: `KubeVela 1.11 has CUE 0.14, which neither adds nor multiplies lists, and in which \`error\` is a builtin. The
controller rewrites both in components, traits, policies and status blocks. It goes by spelling, so a small edit can
make it miss; it can be switched off; and it does not happen when the parameter schema is generated.

Write \`list.Concat([a, b])\` for \`a + b\`, \`list.Repeat(a, n)\` for \`a * n\`, and \`"error":\` for \`error:\`. These work in every
release from 1.6 on.`,
  example: {
    "verbose.cue": `verbose: type: "trait"
template: {
	patch: spec: args: ["--verbose"] + parameter.args
	parameter: args: [...string]
}
`,
  },

  *check(unit) {
    if (!isRewritten(unit)) return;
    for (const operation of rewrittenOperations(unit).filter(
      (each) => !isMistaken(each, unit) && !isShadowed(each, unit),
    )) {
      const verb = operation.node.operator === "+" ? "adds" : "multiplies";
      const message = `CUE no longer ${verb} lists, and this works only while KubeVela rewrites it. ${listCallAdvice(operation, unit)}`;
      yield { span: operation.node, message, fixes: listCallFixes(operation, unit) };
    }
    const fields: Field[] = [];
    walk(unit.syntax, (node) => isErrorField(node) && fields.push(node));
    // Where something refers to one, the rewrite breaks the code, which is unsupported-syntax.
    for (const { label } of fields.filter((field) => errorReferences(field, unit).length === 0)) {
      const message = "error is now a builtin of CUE, so KubeVela rewrites this label. Put it in quotes.";
      yield { span: label, message, fixes: [replacing(label, '"error"')] };
    }
  },
};
