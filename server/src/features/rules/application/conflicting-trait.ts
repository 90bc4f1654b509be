import { findDefinition } from "../../../vela/application/resolve";
import { locateType } from "../../../vela/application/spec";
import { conflictOf } from "../../../vela/application/trait-fit";
import { traitExample, withNote } from "./examples";
import type { ApplicationRule } from "./rule";

export const conflictingTrait: ApplicationRule = {
  code: "conflicting-trait",
  severity: "warning",
  summary: "A component has two traits, and one lists the other in `conflictsWith`.",
  details: "KubeVela does not enforce this, so both are applied.",
  example: withNote("components: [{name: a, type: example, traits: [{type: fixed}, {type: elastic}]}]", {
    ...traitExample("fixed", 'conflictsWith: ["elastic"]'),
    ...traitExample("elastic", "podDisruptive: false"),
  }),

  *check({ components, environment }) {
    for (const component of components) {
      const traits = component.traits.flatMap((entry) => {
        const definition = findDefinition(environment, "trait", entry).value;
        return definition ? [{ entry, definition }] : [];
      });
      for (const [index, later] of traits.entries()) {
        for (const earlier of traits.slice(0, index)) {
          const declaring = conflictOf(later.definition, earlier.definition)
            ? later
            : conflictOf(earlier.definition, later.definition)
              ? earlier
              : undefined;
          if (declaring === undefined) continue;
          yield {
            location: locateType(later.entry),
            message: `${later.entry.type} conflicts with the trait ${earlier.entry.type} on ${component.name}.`,
            related: [
              { location: locateType(earlier.entry), message: "The other trait" },
              {
                location: declaring.definition.location,
                message: `${declaring.entry.type} says so in conflictsWith`,
              },
            ],
          };
        }
      }
    }
  },
};
