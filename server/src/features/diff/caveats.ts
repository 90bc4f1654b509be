/** Policies under which KubeVela does less than a diff shows. Their selectors are not followed. */
import { isDeepStrictEqual } from "node:util";
import { type Json, listAt, stringAt, valueAt } from "../../base/json";
import type { Resource } from "../../vela/model";
import type { Pair } from "./text";

/** `pairs` are the objects of `application`, live and rendered. */
export function policyCaveats(application: Resource, pairs: readonly Pair[]): string[] {
  const removes = pairs.some(({ before, after }) => before && !after);
  const changes = pairs.some(({ before, after }) => before && after && !isDeepStrictEqual(before, after));
  return listAt(application, "spec", "policies").flatMap((policy) => {
    const [name, type] = [stringAt(policy, "name"), stringAt(policy, "type")];
    const properties = valueAt(policy, "properties");
    const lead = `The ${type} policy ${name} may keep`;
    if (type === "garbage-collect" && removes && keepsObjects(properties))
      return `${lead} objects that show as removed.`;
    if (type === "apply-once" && changes && keepsFields(properties))
      return `${lead} the live value of fields that show as changed.`;
    return type === "read-only" && (removes || changes) ? `${lead} objects as they are.` : [];
  });
}

function keepsObjects(properties: Json | undefined): boolean {
  return (
    valueAt(properties, "keepLegacyResource") === true ||
    listAt(properties, "rules").some((rule) =>
      ["never", "onAppDelete"].includes(stringAt(rule, "strategy") ?? ""),
    )
  );
}

/** Without a path, or on state keeping alone, it only tolerates drift between two applies. */
function keepsFields(properties: Json | undefined): boolean {
  return (
    valueAt(properties, "enable") === true &&
    listAt(properties, "rules").some(
      (rule) =>
        listAt(rule, "strategy", "path").length > 0 && stringAt(rule, "strategy", "affect") !== "onStateKeep",
    )
  );
}
