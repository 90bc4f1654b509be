import { defaultOf } from "../../../cue/shapes/shape";
import { fieldsNamed } from "../../../cue/syntax/tree";
import { isExposed } from "../../../vela/analysis/guards";
import { outermost, referencesIn, trailOf } from "../../../vela/analysis/references";
import { statusExample } from "../example";
import { shortCircuitOf } from "../references/no-short-circuit";
import { isOptional } from "../references/unguarded-optional";
import { replacing, type Rule } from "../rule";

export const invisibleDefault: Rule = {
  code: "invisible-default",
  severity: "warning",
  summary: "Status code relies on a parameter's default, which it cannot see.",
  details:
    "A status block is evaluated without the template. Its `parameter` is the properties as the Application " +
    "wrote them, so one that was left to its default is absent. Read the value from `context.output`, or " +
    "repeat the default: `*parameter.x | 1`.",
  example: statusExample("customStatus", 'message: "wants \\(parameter.replicas)"', "replicas: *1 | int"),

  *check(unit) {
    // A block may declare the defaults again.
    if (!unit.isStatus || fieldsNamed(unit.syntax.decls, "parameter").length > 0) return;
    for (const node of referencesIn(unit)) {
      const trail = node.kind === "identifier" ? undefined : trailOf(unit, node);
      const fallback = trail?.root === "parameter" ? defaultOf(unit.shapes.of(node)) : undefined;
      if (trail === undefined || fallback === undefined || isOptional(unit, node)) continue;
      if (!isExposed(unit, node, trail) || shortCircuitOf(unit, node, trail)) continue;
      const text = unit.textOf(node);
      const isPlain = outermost(unit, node) === node && /^(-?[\d.]+|true|false|"[^\\]*")$/.test(fallback);
      yield {
        span: node,
        message: `Status code cannot see the default of ${text}, so this fails unless the Application sets it.`,
        fixes: isPlain
          ? [replacing(node, `(*${text} | ${fallback})`, `Repeat the default ${fallback} here`)]
          : [],
      };
    }
  },
};
