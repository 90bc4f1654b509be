/** What the node of a task says, and where it leads. */
import { stringAt, stringsAt } from "../../base/json";
import type { Location } from "../../base/span";
import type { Task } from "../../vela/application/waits";
import { locateKey, locateValue, nodeAt } from "../../yaml/navigate";

export function detailOf({ step, entry }: Task): string[] {
  if (step === undefined) return [`component · ${entry.type}`];
  const { type, properties, subSteps, mode, generated, nodes } = step;
  const written = generated ? undefined : nodes[0].value;
  const lines = {
    alias: stringAt(written, "meta", "alias"),
    component: written && type === "apply-component" && stringAt(properties, "component"),
    policies: type === "deploy" && stringsAt(properties, "policies").join(", "),
    env: type === "deploy2env" && stringAt(properties, "env"),
    if: stringAt(written, "if"),
    timeout: stringAt(written, "timeout"),
  };
  return [
    subSteps.length > 0 ? `${type} · ${mode}` : type || "no type",
    ...Object.entries(lines).flatMap(([key, text]) =>
      typeof text === "string" && text ? `${key}: ${text}` : [],
    ),
  ];
}

export function locationOf({ entry }: Task): Location {
  const [node] = entry.nodes;
  return nodeAt(node, "name") ? locateValue(node, ["name"]) : locateKey(node, []);
}
