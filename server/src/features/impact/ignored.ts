/** The properties that an Application sets, and that a definition takes without any effect. */
import { formatPath } from "../../base/json";
import { type Problem, problem } from "../../base/problem";
import { startTogether } from "../../base/span";
import { memberOf } from "../../cue/shapes/members";
import { unitsOfDefinition } from "../../vela/analysis/unit";
import type { Definition } from "../../vela/model";
import type { Subject } from "../rules/application/subject";
import { unusedParameter } from "../rules/references/unused-parameter";

/** `problems` are the Application's diagnostics, which know the properties that nothing declares. */
export function ignoredProperties(
  { values, environment }: Subject,
  definition: Definition,
  problems: readonly Problem[],
): Problem[] {
  const undeclared = problems.filter(
    ({ code, severity }) => code === "unknown-property" && severity === "warning",
  );
  const unread = new Set<object | undefined>(
    unitsOfDefinition(definition, environment).flatMap((unit) =>
      [...unusedParameter.check(unit)].map(({ span }) => span),
    ),
  );
  return values.flatMap(({ entry, parent, owner, path }) => {
    if (entry === undefined || path.length === 0 || !owner?.definitions.includes(definition)) return [];
    const { keyLocation, key } = entry;
    const struct = path.length === 1 ? owner.shape : (parent?.expected ?? []);
    const isUndeclared = undeclared.some(({ location }) => startTogether(location, keyLocation));
    const isUnread = memberOf(struct, key)?.declarations.some(({ syntax }) => unread.has(syntax?.label));
    if (!isUndeclared && !isUnread) return [];
    const why = isUndeclared ? "no longer takes it" : "no longer reads it";
    const message = `The property ${formatPath(path)} is now silently ignored: ${definition.name} ${why}.`;
    return [problem("warning", "ignored-property", keyLocation, message)];
  });
}
