/** An Application's objects, as `vela dry-run` prints them. */
import { type Json, stringAt, withValueAt } from "../../base/json";
import { distinct, type Outcome } from "../../base/problem";
import type { Evaluator } from "../../cue/engine/evaluator";
import { componentsJson } from "../application/components-json";
import { type Deployment, type Plan, planDeployments } from "../application/deployments";
import { withOneOffer } from "../application/resolve";
import { type Context, contextOf } from "../context";
import type { Application, Catalog } from "../model";
import { type Group, Renderer, type TraitStop, whyUnreadable } from "./renderer";

export type { Group };

export interface RenderedApplication {
  readonly groups: readonly Group[];
  /** False if KubeVela would fail, or a definition is not at hand. `groups` then has the parts that rendered. */
  readonly complete: boolean;
  /** Each component whose trait fails, as it is before that trait. */
  readonly remains: readonly Group[];
}

export async function renderApplication(
  evaluator: Evaluator,
  catalog: Catalog,
  application: Application,
  stop?: TraitStop,
  known?: Context,
): Promise<Outcome<RenderedApplication>> {
  const unreadable = whyUnreadable(application);
  if (unreadable) return { problems: unreadable };
  const { form } = application;
  const { value: plan, problems } = planDeployments(application, catalog);
  if (plan === undefined) return { problems: [...form.problems, ...problems] };

  const renderer = new Renderer(evaluator, catalog, application, stop);
  const groups: Group[] = [];
  for (const deployment of plan.deployments)
    groups.push(...(await renderDeployment(renderer, deployment, plan, known)));
  renderer.requireDefinitions(plan.policies, plan.steps);
  return {
    value: { groups, complete: renderer.complete, remains: renderer.remains },
    problems: withOneOffer(distinct([...form.problems, ...renderer.problems])),
  };
}

async function renderDeployment(
  renderer: Renderer,
  { title, components }: Deployment,
  { policies, steps }: Plan,
  known: Context | undefined,
): Promise<Group[]> {
  const groups: Group[] = [];
  const shared = { ...known, components: componentsJson(components) };
  for (const component of components)
    groups.push(...(await renderer.renderComponent(component, title, shared, steps)));
  const context = { ...shared, ...contextOf({ artifacts: artifactsOf(groups) }) };
  for (const policy of policies) groups.push(...(await renderer.renderPolicy(policy, title, context)));
  return groups;
}

/** `context.artifacts`, which shows a policy the components' objects. */
function artifactsOf(groups: readonly Group[]): Json {
  let artifacts: Json = {};
  for (const { name, objects } of groups) {
    for (const { key, resource } of objects) {
      const type = stringAt(resource, "metadata", "labels", "trait.oam.dev/type") ?? "";
      artifacts = withValueAt(
        artifacts,
        key === undefined ? [name, "workload"] : [name, "traits", type, key],
        resource,
      );
    }
  }
  return artifacts;
}
