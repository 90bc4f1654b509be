/** A call that reads or applies an object gives back one of the same kind. */
import { unify } from "../../cue/shapes/combine";
import { memberOf } from "../../cue/shapes/members";
import { lazily, type Shape, unknown } from "../../cue/shapes/shape";
import { anyObject } from "./blocks";
import { actionOf } from "./imports";
import { spelledObject } from "./object-kinds";
import type { Unit } from "./unit";

/** Where a call is given the object, and where it puts the cluster's. */
interface Route {
  readonly given: readonly string[];
  readonly returned: readonly string[];
}

const inPlace: Route = { given: ["value"], returned: ["value"] };
const asValue: Route = { given: ["$params", "value"], returned: ["$returns", "value"] };
const asWhole: Route = { given: ["$params", "resource"], returned: ["$returns"] };

const routesInSteps: Readonly<Partial<Record<string, Route>>> = {
  "kube.#Apply": asValue,
  "kube.#Read": asValue,
  "kube.#Patch": { ...asValue, returned: ["$returns", "result"] },
  "op.#Apply": inPlace,
  "op.#Read": inPlace,
};

const routesInTemplates: Readonly<Partial<Record<string, Route>>> = {
  "kube.#Apply": asWhole,
  "kube.#Get": asWhole,
  "kube.#Patch": asWhole,
};

/** Any other shape stays as it is. */
export function withReturnedObject(unit: Unit, call: Shape): Shape {
  const route = routeOf(unit, call);
  if (!route) return call;
  return refinedAt(call, route.returned, () => {
    const given = route.given.reduce((shape, name) => memberOf(shape, name)?.shape ?? unknown, call);
    return spelledObject(given, unit.environment.kinds);
  });
}

/** For writing a call, before its object names a kind. */
export function withGivenObject(unit: Unit, action: Shape): Shape {
  const route = routeOf(unit, action);
  return route ? refinedAt(action, route.given, anyObject) : action;
}

function routeOf(unit: Unit, call: Shape): Route | undefined {
  if (!call.some(({ fields }) => fields?.has("#do"))) return undefined;
  const routes = unit.place === "workflow-step" ? routesInSteps : routesInTemplates;
  return routes[actionOf(unit, call)?.name ?? ""];
}

/** Nothing is worked out before the field is read, since the inputs may refer to the call itself. */
function refinedAt(shape: Shape, path: readonly string[], object: () => Shape | undefined): Shape {
  const [name, ...rest] = path;
  if (name === undefined) return unify([shape, object() ?? shape]);
  return shape.map((variant) => {
    const [first, ...others] = variant.fields?.get(name) ?? [];
    if (!first) return variant;
    const value = lazily(() => refinedAt(first.value(), rest, object));
    return { ...variant, fields: new Map(variant.fields).set(name, [{ ...first, value }, ...others]) };
  });
}
