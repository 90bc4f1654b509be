import { memberOf } from "../../../cue/shapes/members";
import { missingResult } from "../../../vela/definition/status-checks";
import { statusExample } from "../example";
import { replacing, type Rule } from "../rule";

const consequences = { healthPolicy: "it is never healthy", customStatus: "its message is always empty" };

export const missingStatusResult: Rule = {
  code: "missing-status-result",
  severity: "warning",
  needsWholeText: true,
  summary: "A `healthPolicy` never sets `isHealth`, or a `customStatus` never sets `message`.",
  details:
    "These are the only fields that KubeVela reads from the two blocks. In the CUE form it is an error, " +
    "because `vela def apply` refuses the file.",
  example: statusExample("healthPolicy", "isHealthy: true"),

  *check({ code, role, shapes, syntax }) {
    if ((role !== "healthPolicy" && role !== "customStatus") || syntax.decls.length === 0) return;
    const { field, span, slip } = missingResult(role, syntax.decls);
    const shape = shapes.of(syntax);
    if (
      span === undefined ||
      memberOf(shape, field) ||
      shape.some(({ kind, open }) => open || kind !== "struct")
    )
      return;
    const advice = slip ? ` It sets ${code.text.slice(span.start, span.end)}. Did you mean ${field}?` : "";
    const message = `${role} never sets ${field}, so ${consequences[role]}.${advice}`;
    yield { span, message, fixes: slip ? [replacing(span, field)] : [] };
  },
};
