import type { MappedText } from "../../../base/mapped-text";
import type { DocumentKind } from "../../../vela/application/document-schema";
import { type PropertySite, sitesOfApplication, sitesOfReferable } from "../../../vela/application/sites";
import { type Component, componentsOf, type Entry, policiesOf } from "../../../vela/application/spec";
import { type Workflow, workflowOf, workflowOfResource } from "../../../vela/application/workflow";
import type { Environment } from "../../../vela/environment";
import type { Application, Referable, VelaFile } from "../../../vela/model";
import type { YamlMap } from "../../../yaml/node";
import { type Written, writtenIn } from "./written";

/** An Application, a Policy or a Workflow, with what its rules share. */
export interface Subject {
  readonly kind: DocumentKind;
  readonly node: YamlMap;
  readonly source: MappedText;
  readonly environment: Environment;
  readonly components: readonly Component[];
  readonly policies: readonly Entry[];
  /** A Policy has none. The steps may be written in another document. */
  readonly workflow?: Workflow;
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
    return {
      ...common,
      kind: "Application",
      node,
      components: componentsOf(item),
      policies: policiesOf(item),
      workflow: workflowOf(item, environment),
      sites,
      values: writtenIn("Application", node, sites, environment),
      isTemplated: templated,
      isPartial: templated || file.source.uri.endsWith("/template.yaml"),
    };
  }
  const { kind, node } = item;
  const sites = sitesOfReferable(item, environment);
  return {
    ...common,
    kind,
    node,
    components: [],
    policies: [],
    workflow: kind === "Workflow" ? workflowOfResource(node) : undefined,
    sites,
    values: writtenIn(kind, node, sites, environment),
    isTemplated: item.templated,
    isPartial: item.templated,
  };
}
