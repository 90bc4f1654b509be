/** The `definition` of a case file. */
import { definitionOf, kindsOf } from "../../vela/cases/lookup";
import type { Suite } from "../../vela/cases/model";
import type { Definition } from "../../vela/model";
import type { Completion } from "../completion";
import { scalarText } from "../completion/yaml-data";
import type { Slot } from "../completion/yaml-slot";
import { descriptionOf, documentDefinition } from "../parameters/documentation";
import type { Spot } from "../parameters/spot";

/** The suite whose `definition` has its value at the spot. */
function suiteNamingAt({ document: { suite }, path, isKey }: Spot): Suite | undefined {
  return !isKey && path.join() === "definition" ? suite : undefined;
}

export function definitionTestedAt(spot: Spot): Definition | undefined {
  const suite = suiteNamingAt(spot);
  return suite && definitionOf(suite, spot.document.environment).value;
}

/** The user's own come first. */
export function completeDefinitions(spot: Spot, slot: Slot): Completion[] | undefined {
  const suite = suiteNamingAt(spot);
  if (suite === undefined) return undefined;
  const { environment, uri } = spot.document;
  const rank = (each: Definition): number => Number(environment.sourceOf(each).kind !== "workspace");
  return kindsOf(suite)
    .flatMap((kind) => environment.list(kind, uri))
    .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name))
    .map((definition) => ({
      label: definition.name,
      kind: "definition",
      detail: descriptionOf(definition) ?? definition.kind,
      document: () => documentDefinition(definition, environment),
      span: slot.span,
      text: scalarText(definition.name, slot),
    }));
}
