/** Which kinds an object may be of, and so which fields it has. */
import { stringAt, stringsAt } from "../../base/json";
import { union } from "../../cue/shapes/combine";
import { memberOf } from "../../cue/shapes/members";
import { isEnum, literalsOf, type Shape, unknown } from "../../cue/shapes/shape";
import type { KindName, Kinds } from "../../kubernetes/kinds";
import { loosened } from "../../kubernetes/loosen";
import { workloadKinds } from "../../kubernetes/workloads";
import type { Environment } from "../environment";
import type { Definition } from "../model";
import { attributeOf } from "./attributes";

/** The values that a field of a struct spells out. */
export function spelledAt(struct: Shape, name: "apiVersion" | "kind"): string[] {
  return literalsOf(memberOf(struct, name)?.shape ?? unknown).map(String);
}

/** By the `apiVersion` and `kind` that a struct spells out. Either may have alternatives. */
export function spelledObject(written: Shape, kinds: Kinds): Shape | undefined {
  const [apiVersions, names] = [spelledAt(written, "apiVersion"), spelledAt(written, "kind")];
  const pairs = apiVersions.flatMap((apiVersion) => names.map((kind) => ({ apiVersion, kind })));
  const known = pairs.filter(({ apiVersion, kind }) => kinds.shapeOf(apiVersion, kind));
  const isCertain =
    ["apiVersion", "kind"].every((name) => isEnum(memberOf(written, name)?.shape ?? unknown)) &&
    apiVersions.every((apiVersion) => known.some((each) => each.apiVersion === apiVersion)) &&
    names.every((kind) => known.some((each) => each.kind === kind));
  return oneOf(known, isCertain, kinds);
}

/** What a component's attributes say that it renders. */
export function declaredWorkload(component: Definition, kinds: Kinds): Shape | undefined {
  return oneOf(declaredKinds(component, kinds), true, kinds);
}

/** What a trait's `appliesToWorkloads` allows. KubeVela does not enforce it, but it is the author's word. */
export function appliedWorkload(trait: Definition, environment: Environment): Shape | undefined {
  const written = stringsAt(attributeOf(trait, "appliesToWorkloads"));
  const patterns = written.length > 0 ? written : ["*"];
  const named = patterns.map((pattern) => kindsNamed(pattern, trait, environment));
  const likely = patterns.flatMap((pattern, index) =>
    named[index]?.length ? named[index] : likelyKinds(pattern),
  );
  return oneOf(
    likely,
    named.every((each) => each.length > 0),
    environment.kinds,
  );
}

/** A pattern is a resource, or in older traits the name of a component. */
function kindsNamed(pattern: string, trait: Definition, environment: Environment): KindName[] {
  if (pattern.includes("*")) return [];
  const component = environment.find("component", pattern, trait.location.uri);
  return component ? declaredKinds(component, environment.kinds) : environment.kinds.versionsOf(pattern);
}

function likelyKinds(pattern: string): readonly KindName[] {
  if (pattern.startsWith("*"))
    return workloadKinds.filter(({ resource }) => resource.endsWith(pattern.slice(1)));
  return pattern.includes(".") ? [] : workloadKinds;
}

export function declaredKinds(component: Definition, kinds: Kinds): KindName[] {
  const workload = attributeOf(component, "workload");
  const apiVersion = stringAt(workload, "definition", "apiVersion");
  const kind = stringAt(workload, "definition", "kind");
  if (apiVersion && kind) return [{ apiVersion, kind }];
  const resource = stringAt(workload, "type");
  return resource ? kinds.versionsOf(resource) : [];
}

function oneOf(names: readonly KindName[], isCertain: boolean, kinds: Kinds): Shape | undefined {
  const shapes = names.map(({ apiVersion, kind }) => kinds.shapeOf(apiVersion, kind));
  const known = shapes.filter((shape) => shape !== undefined);
  if (known.length === 0) return undefined;
  return isCertain && known.length === shapes.length ? union(known) : loosened(union(known));
}
