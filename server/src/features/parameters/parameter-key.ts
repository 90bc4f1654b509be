/** The properties that the `parameterKey` of an input can name. */
import { type JsonPath, startsWith } from "../../base/json";
import type { Location } from "../../base/span";
import { memberOf, shapeAt } from "../../cue/shapes/members";
import { type Member, type Shape } from "../../cue/shapes/shape";
import { splitKey } from "../../vela/application/parameter-key";
import type { PropertySite } from "../../vela/application/sites";
import { entryOf } from "../../vela/application/spec";
import { itemsAt } from "../../yaml/navigate";
import { patternOf } from "../paths";
import { expectedBy } from "./expected";
import { applicationsOf } from "./names";
import { Document, type Spot } from "./spot";

/** Properties that an input can fill, and the start of the paths that lead into them. */
export interface Root {
  readonly prefix: JsonPath;
  readonly shape: Shape;
}

/** Of two whose prefixes match, the first counts. There are none unless the spot is a `parameterKey`. */
export function rootsAt({ document, path, isKey }: Spot): Root[] {
  const around = !isKey && path.at(-1) === "parameterKey" ? document.siteAround(path) : undefined;
  if (!around || patternOf(around.inner) !== "inputs.*.parameterKey") return [];
  const { site } = around;
  const { environment } = document;
  if (site.kind === "component") return componentRoots(document, site);
  const { type, properties } = entryOf(site.node);
  if (type !== "apply-component") return [{ prefix: [], shape: expectedBy(site, environment) }];
  return applicationsOf(document).flatMap((application) => {
    const user = new Document(application, environment);
    return user.sites
      .filter(({ kind, isPatch }) => kind === "component" && !isPatch)
      .filter(({ node }) => entryOf(node).name === properties?.component)
      .flatMap((component) => componentRoots(user, component));
  });
}

function componentRoots({ sites, environment }: Document, component: PropertySite): Root[] {
  const shape = expectedBy(component, environment);
  const traits = itemsAt(component.node, "traits").flatMap((node, index) => {
    const trait = sites.find((site) => site.node === node);
    return trait ? { prefix: ["traits", index, "properties"], shape: expectedBy(trait, environment) } : [];
  });
  return [...traits, { prefix: ["properties"], shape }, { prefix: [], shape }];
}

export function rootOf(roots: readonly Root[], path: JsonPath): Root | undefined {
  return roots.find(({ prefix }) => startsWith(path, prefix));
}

export function shapeBelow({ prefix, shape }: Root, path: JsonPath): Shape {
  return shapeAt(shape, path.slice(prefix.length));
}

/** The steps of a `parameterKey` that name a property. */
export function membersInKey(spot: Spot): { member: Member; location: Location; index: number }[] {
  const roots = rootsAt(spot);
  if (roots.length === 0 || spot.node.kind !== "scalar") return [];
  const key = spot.node.content();
  const steps = splitKey(key.text);
  const path = steps.map(({ step }) => step);
  const root = rootOf(roots, path);
  return steps.flatMap(({ step, span }, index) => {
    if (!root || index < root.prefix.length || typeof step === "number") return [];
    const member = memberOf(shapeBelow(root, path.slice(0, index)), step);
    return member ? { member, location: key.locate(span), index } : [];
  });
}
