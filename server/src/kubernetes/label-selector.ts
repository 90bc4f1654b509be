import type { JsonObject } from "../base/json";

/** Whether a selector as kubectl writes it, such as `tier in (a, b), !legacy, team=x`, takes these labels. */
export function selects(selector: string, labels: JsonObject): boolean {
  return selector.split(/,(?![^(]*\))/).every((requirement) => {
    const [, not, key = "", operator, operand = ""] =
      /^\s*(!?)\s*([\w./-]+)\s*(?:(==?|!=|in\b|notin\b)(.*))?$/.exec(requirement) ?? [];
    if (operator === undefined) return Object.hasOwn(labels, key) === !not;
    const isListed = operand.split(",").some((each) => each.replace(/[()\s]/g, "") === labels[key]);
    return operator === "!=" || operator === "notin" ? !isListed : isListed;
  });
}
