import { matches } from "../../../vela/application/override";
import { entryOf } from "../../../vela/application/spec";
import { locateValue } from "../../../yaml/navigate";
import { withNote } from "./examples";
import { type ApplicationRule, rewriting } from "./rule";

export const broadOverride: ApplicationRule = {
  code: "broad-override",
  severity: "warning",
  summary: "The `name` in an `override` matches more components than it seems to.",
  details:
    "It is a regular expression without anchors, so `web` also changes `web-api`. Write `^web$` for one component, or `web*` to say that more are meant.",
  example: withNote(
    "components:\n  - {name: web, type: example}\n  - {name: web-api, type: example}\n" +
      "policies:\n  - {name: big, type: override, properties: {components: [{name: web, properties: {size: 9}}]}}",
  ),

  *check(subject) {
    for (const { kind, isPatch, node, components } of subject.sites) {
      const { name } = entryOf(node);
      if (kind !== "component" || !isPatch || name === "" || /[\^$]/.test(name)) continue;
      const exact = name.includes("|") ? `^(${name})$` : `^${name}$`;
      const others = components.filter((each) => !matches(exact, each.name));
      if (others.length === 0) continue;
      const location = locateValue(node, ["name"]);
      const also = others.length < components.length ? "also " : "";
      const names = [...new Set(others.map((each) => each.name))].join(", ");
      yield {
        location,
        message: `${name} ${also}matches ${names}, because an override's name is a regular expression without anchors.`,
        fixes: also ? rewriting(subject, location, exact) : [],
        related: others.map(({ name, nodes }) => ({
          location: locateValue(nodes[0], ["name"]),
          message: `The component ${name}`,
        })),
      };
    }
  },
};
