import { pickedNode } from "../../../vela/analysis/references";
import { unboundUses } from "../bare-template";
import { cueExample } from "../example";
import type { Rule } from "../rule";
import { absentMembers } from "./member";

export const unknownParameter: Rule = {
  code: "unknown-parameter",
  severity: "warning",
  summary: "The code reads a parameter that is not declared.",
  details:
    "Reading it fails unless an Application happens to set a property that no schema mentions, and a guard " +
    "on it is as good as never true. It is an error where the preview's sample gets to it. Declare the " +
    "parameter, or mend the name. A struct with `...` or a pattern may have any field, and is left alone.\n\n" +
    "From 1.9.7 on, KubeVela's webhook refuses a component, trait or policy that reads `parameter` and does not " +
    "declare it at the top of the template, though `vela dry-run` renders it.",
  example: cueExample("component", 'output: {kind: "Note", text: parameter.txet}\nparameter: text: string'),

  *check(unit) {
    const [unbound] = unboundUses(unit, "parameter");
    if (unbound) {
      const message = "KubeVela's webhook refuses a template that reads parameter without declaring it.";
      yield { span: unbound, message };
    }
    for (const { node, name, trail, suggestion, fixes } of absentMembers(unit, "parameter")) {
      // `vela addon enable --clusters` sets this one, declared or not.
      if (unit.role === "addon" && trail.steps.join() === "clusters") continue;
      const message = `${unit.textOf(node.target)} has no field ${name}.${suggestion}`;
      yield { span: pickedNode(node), message, fixes };
    }
  },
};
