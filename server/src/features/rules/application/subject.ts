import type { MappedText } from "../../../base/mapped-text";
import type { DocumentKind } from "../../../vela/application/document-schema";
import { type PlacementPlan, planPlacements } from "../../../vela/application/placements";
import { type PropertySite, sitesOfApplication, sitesOfReferable } from "../../../vela/application/sites";
import { type Component, componentsOf, type Entry, policiesOf } from "../../../vela/application/spec";
import { Waits, waitsOf } from "../../../vela/application/waits";
import {
  allSteps,
  type Step,
  type Workflow,
  workflowOf,
  workflowOfResource,
} from "../../../vela/application/workflow";
import type { Environment } from "../../../vela/environment";
import type { Application, Referable, VelaFile } from "../../../vela/model";
import type { YamlMap } from "../../../yaml/node";
import { type Written, writtenIn } from "./written";

/** An Application, a Policy, a Workflow or a case, with what its rules share. */
export interface Subject {
  readonly kind: DocumentKind | "Case";
  readonly node: YamlMap;
  readonly source: MappedText;
  readonly environment: Environment;
  readonly components: readonly Component[];
  readonly policies: readonly Entry[];
  /** A Policy has none. The steps may be written in another document. */
  readonly workflow?: Workflow;
  readonly waits: Waits;
  /** Only a whole Application has one. */
  readonly plan?: PlacementPlan;
  readonly sites: readonly PropertySite[];
  readonly values: readonly Written[];
  /** Helm or an addon will add to it, so what is absent may yet come. */
  readonly isPartial: boolean;
  /** It has Helm expressions. */
  readonly isTemplated: boolean;
}

export function subjectOf(file: VelaFile, item: Application | Referable, environment: Environment): Subject {
  const common = { source: file.source, environment };
  if ("form" in item) {
    const { node, templated } = item.form;
    const sites = sitesOfApplication(item);
    const workflow = workflowOf(item, environment);
    const isPartial = templated || file.source.uri.endsWith("/template.yaml");
    return {
      ...common,
      kind: "Application",
      node,
      components: componentsOf(item),
      policies: policiesOf(item),
      workflow,
      waits: waitsOf(workflow, environment, item),
      plan: isPartial ? undefined : planPlacements(item, environment).value,
      sites,
      values: writtenIn("Application", node, sites, environment),
      isTemplated: templated,
      isPartial,
    };
  }
  const { kind, node } = item;
  const sites = sitesOfReferable(item, environment);
  const workflow = kind === "Workflow" ? workflowOfResource(node) : undefined;
  return {
    ...common,
    kind,
    node,
    components: [],
    policies: [],
    workflow,
    waits: workflow ? waitsOf(workflow, environment) : new Waits([], "DAG"),
    sites,
    values: writtenIn(kind, node, sites, environment),
    isTemplated: item.templated,
    isPartial: item.templated,
  };
}

/** Those that are written out, with their sub-steps. */
export function writtenSteps({ workflow }: Subject): Step[] {
  return workflow && workflow.origin !== "generated" ? allSteps(workflow) : [];
}
