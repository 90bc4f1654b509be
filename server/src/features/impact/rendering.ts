/** All that one version of a definition makes of an Application. */
import type { Problem } from "../../base/problem";
import { startTogether } from "../../base/span";
import type { Code } from "../../cue/engine/code";
import { tokenize } from "../../cue/syntax/scanner";
import { withEncodedData } from "../../kubernetes/secret-data";
import { checkStep } from "../../vela/application/check-steps";
import { hubCluster, placementOf } from "../../vela/application/placements";
import { factsOf } from "../../vela/application/spec";
import type { Stored } from "../../vela/definition/stored";
import { isApplicationScoped } from "../../vela/definition/stored";
import type { Environment } from "../../vela/environment";
import type { Catalog, Resource } from "../../vela/model";
import { awaitedCall } from "../../vela/packages/awaited";
import { type Call, callName } from "../../vela/packages/calls";
import { identityOf } from "../../vela/render/dispatch";
import { diagnoseApplication } from "../application";
import { renderForFaults } from "../application/rendering";
import type { Core } from "../core";
import { subjectOf } from "../rules/application/subject";
import { ignoredProperties } from "./ignored";
import type { User } from "./users";

export interface Product {
  /** The component, policy or step that makes it, and for where. */
  readonly maker: string;
  readonly place?: string;
  readonly resource: Resource;
}

export interface Rendering {
  /** By their identity on the cluster. A step's calls count as one. */
  readonly products: ReadonlyMap<string, Product>;
  /** Those that gave all their products. */
  readonly makers: ReadonlySet<string>;
  /** Why KubeVela cannot render it. */
  readonly failures: readonly Problem[];
  /** Why a part cannot be rendered here, such as a definition that is not at hand. */
  readonly lacks: readonly Problem[];
  /** Whether the version was evaluated for it at all. */
  readonly isReached: boolean;
  /** A call whose result the template needs to go on, and that template without its comments. */
  readonly awaited?: { readonly call: string; readonly tokens: string };
  /** All that `check` would say. */
  readonly problems: readonly Problem[];
  readonly ignored: readonly Problem[];
}

/** `core` resolves the edited type to `stored`, or to nothing if it was removed. */
export async function renderUser(core: Core, user: User, stored: Stored | undefined): Promise<Rendering> {
  const { evaluator, environment } = core;
  const { file, application, clusterContext: known } = user;
  const rendered = await renderForFaults(core, application, { known });
  const problems = await diagnoseApplication(core, file, application);
  // A step of the user's own may deploy what no step that we know does.
  const home = placementOf(hubCluster, factsOf(application).namespace);

  const products = new Map<string, Product>();
  const makers = new Set<string>();
  let isReached = false;
  for (const group of rendered.groups) {
    const placement = rendered.placements.find(({ groups }) => groups.includes(group))?.placement ?? home;
    const maker = `${group.kind} ${group.name}`;
    makers.add(maker);
    isReached ||= group.uses.some((use) => use.stored.definition === stored?.definition);
    for (const object of [...(group.replaced ?? []), ...group.objects]) {
      const resource = withEncodedData(object.resource);
      // Of two objects with one name, either may be the one that the cluster ends up with.
      let key = identityOf({ object, placement });
      while (products.has(key)) key += " again";
      products.set(key, { maker, place: placement.id, resource });
    }
  }

  let awaited: Rendering["awaited"];
  for (const [index, { kind, entry }] of user.uses.entries()) {
    if (kind !== "workflow-step" && !(kind === "policy" && stored && isApplicationScoped(stored))) continue;
    const { value, problems: found } = await checkStep(evaluator, environment, application, kind, entry);
    problems.push(...found.filter((each) => !problems.some((other) => isRepeat(other, each))));
    isReached = true;
    if (value === undefined || value.failures.length > 0) continue;
    awaited ??= stored?.template && awaitedIn(stored.template, value.calls);
    const calls = value.calls.map((call) => ({ [call.action?.name ?? call.provider]: call.arguments }));
    const resource = {
      kind: kind === "policy" ? "Policy" : "Step",
      metadata: { name: entry.name },
      ...(calls.length > 0 && { calls }),
      ...(kind === "policy" && value.output !== undefined && { output: value.output }),
    };
    const maker = `use ${index}`;
    makers.add(maker);
    products.set(maker, { maker, resource });
  }

  return {
    products,
    makers,
    failures: rendered.problems.filter((each) => each.severity === "error" && !isLack(each)),
    lacks: [...rendered.problems.filter(isLack), ...rendered.doubts],
    isReached,
    awaited,
    problems,
    ignored: stored
      ? ignoredProperties(subjectOf(file, application, environment), stored.definition, problems)
      : [],
  };
}

function awaitedIn({ syntax, text }: Code, calls: readonly Call[]): Rendering["awaited"] {
  const call = awaitedCall(calls, syntax);
  if (call === undefined) return undefined;
  const tokens = tokenize(text).map((token) => token.text);
  return { call: callName(call), tokens: tokens.join(" ") };
}

/** An addon may well provide an unknown type. */
function isLack({ code }: Problem): boolean {
  return code === "unknown-type" || code === "missing-built-ins";
}

function isRepeat(a: Problem, b: Problem): boolean {
  return a.severity === b.severity && startTogether(a.location, b.location);
}

/** The same environment, with another catalog. */
export function withCatalog(environment: Environment, catalog: Catalog): Environment {
  const { options, version, kinds, externalPackages } = environment;
  return {
    ...catalog,
    options,
    version,
    kinds,
    externalPackages,
    revisionOf: (uri) => environment.revisionOf(uri),
    severitiesFor: (uri) => environment.severitiesFor(uri),
    addonOf: (uri) => environment.addonOf(uri),
    canonical: (uri) => environment.canonical(uri),
    isBorrowed: (uri) => environment.isBorrowed(uri),
    sourceOf: (definition) => environment.sourceOf(definition),
    file: (uri) => environment.file(uri),
    files: () => environment.files(),
  };
}
