/** The definitions that an Application needs on its cluster. */
import { valueAt } from "../base/json";
import { loadedPolicies } from "../vela/application/deploy-step";
import { findDefinition } from "../vela/application/resolve";
import { patchesOf } from "../vela/application/sites";
import { componentsOf, type Entry, entryOf } from "../vela/application/spec";
import { allSteps, workflowOf } from "../vela/application/workflow";
import { internalPolicies, internalSteps } from "../vela/built-in";
import type { Application, Catalog, DefinitionKind } from "../vela/model";
import { itemsAt } from "../yaml/navigate";

export interface TypeUse {
  readonly kind: DefinitionKind;
  readonly entry: Entry;
}

/** Also those of overrides, of steps that the controller makes up, and of the Policies and Workflow referred to. */
export function typesUsedBy(application: Application, catalog: Catalog): TypeUse[] {
  const workflow = workflowOf(application, catalog);
  const policies = loadedPolicies(application, catalog, workflow);
  const components = [
    ...componentsOf(application).map(({ nodes }) => nodes[0]),
    ...policies.flatMap(({ nodes }) => patchesOf(nodes[0])),
  ];
  const traits = components
    .flatMap((node) => itemsAt(node, "traits"))
    .filter(({ value }) => valueAt(value, "disable") !== true);
  const groups: [DefinitionKind, readonly Entry[]][] = [
    ["component", components.map(entryOf)],
    ["trait", traits.map(entryOf)],
    ["policy", policies.filter(({ type }) => !internalPolicies.has(type))],
    ["workflow-step", allSteps(workflow).filter(({ type }) => !internalSteps.has(type))],
  ];
  return groups.flatMap(([kind, entries]) =>
    entries.filter(({ type }) => type !== "").map((entry) => ({ kind, entry })),
  );
}

export function templatesUsedBy(application: Application, catalog: Catalog): string[] {
  return typesUsedBy(application, catalog).flatMap(
    ({ kind, entry }) => findDefinition(catalog, kind, entry).value?.template?.text ?? [],
  );
}
