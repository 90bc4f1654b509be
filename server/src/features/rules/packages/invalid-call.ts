import { isValidator, standardMember } from "../../../cue/stdlib";
import type { Unit } from "../../../vela/analysis/unit";
import type { Finding, Rule } from "../rule";
import { actionCall, linkToCall } from "./action-call";
import { inputFaults } from "./call-inputs";
import { resultFaults } from "./call-results";
import { trapsIn } from "./call-traps";
import { type MemberUse, memberUses } from "./uses";

export const invalidCall: Rule = {
  code: "invalid-call",
  severity: "error",
  summary: "A function is given the wrong inputs, or is asked for a result that it does not have.",
  details: `An action of \`vela/*\` or of an external package takes its inputs in \`$params\` and gives its results in \`$returns\`.
The older \`vela/op\` and \`vela/ql\` have neither: inputs and results are fields of the call itself.

It is a warning where KubeVela accepts the call but does something else. In a workflow step:

- \`http.#HTTPPost\`, \`#HTTPPut\` and \`#HTTPDelete\` send a GET unless \`$params.method\` says otherwise.
- \`kube.#Apply\` ignores \`patch\`, \`oam.#LoadPolicies\` ignores \`app\`, and \`oam.#ApplyComponent\` heeds \`waitHealthy\` only
  beside \`$params\`.
- \`query.#GetApplicationTree\` does not work; the one in \`vela/ql\` does.

A function of the standard library needs all its arguments. One that gives a boolean may be called without the first,
and then constrains a value, as in \`string & strings.MinRunes(1)\`.`,
  example: {
    "pause.cue": `import "vela/builtin"

pause: type: "workflow-step"
template: wait: builtin.#Suspend & {$params: duraton: "10m"}
`,
  },

  *check(unit) {
    const uses = memberUses(unit);
    for (const use of uses) {
      const call = actionCall(use, unit);
      const faults = call ? [...inputFaults(call, unit), ...trapsIn(call, unit)] : argumentFaults(use, unit);
      yield* faults.map((fault) =>
        fault.severity === "warning" ? fault : { ...fault, related: linkToCall(use, unit) },
      );
    }
    if (uses.length > 0) yield* resultFaults(unit);
  },
};

function argumentFaults({ node, path, name }: MemberUse, unit: Unit): Finding[] {
  const call = unit.shapes.scopes.parentOf(node);
  const member = standardMember(path, name);
  if (call?.kind !== "call" || call.target !== node || member === undefined) return [];
  const title = unit.textOf(node);
  if (member.kind !== "function") return [{ span: call, message: `${title} is a value, not a function.` }];
  const { parameters } = member;
  const required = parameters.filter(({ optional }) => !optional).length;
  const count = call.args.length;
  if (count <= parameters.length && count >= required - Number(isValidator(member))) return [];
  const wanted = required === parameters.length ? `${required}` : `${required} or ${parameters.length}`;
  const names = parameters.map((parameter) => parameter.name).join(", ");
  return [
    {
      span: call,
      message: `${title} takes ${wanted} argument${wanted === "1" ? "" : "s"} (${names}), not ${count}.`,
    },
  ];
}
