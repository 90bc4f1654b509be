/** What names a key of `outputs` from outside the code that declares it. */
import { encloses, type Location } from "../../base/span";
import { blockOf } from "../../vela/analysis/objects";
import { trailOf } from "../../vela/analysis/references";
import { type Unit, unitsOfDefinition } from "../../vela/analysis/unit";
import { type Environment, ownFiles } from "../../vela/environment";
import type { Definition } from "../../vela/model";
import { applicationsOf } from "../parameters/names";
import { documentsOf, type Spot, spotsIn } from "../parameters/spot";
import { hasSymbol } from "./fixed-names";
import { expressionOf, labelsOf, locate, occurrencesIn } from "./occurrences";
import { structOf } from "./structs";
import type { CodeSymbol } from "./symbol";
import { typesNaming } from "./users";

/** The traits and `valueFrom`s that name the symbol, if it is such a key. They may mean another definition's. */
export function possibleUsesOfOutput(symbol: CodeSymbol, environment: Environment): Location[] {
  const { name, units } = symbol;
  const template = units.find(({ role }) => role === "template");
  const definition = template?.definition;
  if (!definition || !hasSymbol(structOf(blockOf(template, "outputs") ?? []), symbol)) return [];

  const inTraits = environment
    .list("trait", definition.location.uri)
    .filter((trait) => trait.template?.text.includes(name))
    .flatMap((trait) => unitsOfDefinition(trait, environment).filter(({ role }) => role === "template"))
    .flatMap((unit) => usesInTrait(unit, name));
  return [...inTraits, ...valuesFrom(definition, name, environment).map(({ location }) => location)];
}

function usesInTrait(unit: Unit, name: string): Location[] {
  const reads = occurrencesIn(unit).filter((each) => {
    const trail = each.text === name && each.role === "member" && trailOf(unit, expressionOf(each));
    return trail && trail.root === "context" && trail.steps.length === 2 && trail.steps[0] === "outputs";
  });
  const patches = labelsOf(structOf(blockOf(unit, "patchOutputs") ?? []).get(name) ?? [], name);
  return [...reads.map(locate), ...patches.map(({ source, span }) => source.locate(span))];
}

/** In the Applications that use the definition, and in their Workflows. */
function valuesFrom(definition: Definition, name: string, environment: Environment): Spot[] {
  const types = typesNaming([definition], environment);
  const isUser = ({ uri, span }: Location): boolean =>
    types.some((type) => type.uri === uri && encloses(span, type.span));
  const readsIt = (text: string): boolean =>
    [...text.matchAll(/\boutputs(?:\.(\w+)|[.[]"([^"]*)")/g)].some(
      (match) => (match[1] ?? match[2]) === name,
    );
  return ownFiles(environment, ({ source }) => source.text.includes("valueFrom"))
    .flatMap((file) => documentsOf(file, environment))
    .filter((document) => applicationsOf(document).some(({ form }) => isUser(form.node.location)))
    .flatMap(spotsIn)
    .filter(
      ({ isKey, path, node: { value } }) =>
        !isKey && path.at(-1) === "valueFrom" && typeof value === "string" && readsIt(value),
    );
}
