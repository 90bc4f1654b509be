/** The revision that a `type` such as `web@v1.2.0` names. Revisions are written here without their `v`. */
import { type Json, stringAt } from "../base/json";
import type { DefinitionKind } from "./model";

export const revisionKind = "DefinitionRevision";

export const revisionAnnotation = "definitionrevision.oam.dev/name";

export const autoUpdateAnnotation = "app.oam.dev/autoUpdate";

/** Any other value brings a new revision too, but the controller does not apply its objects. */
export function followsDefinitions(application: Json | undefined): boolean {
  return stringAt(application, "metadata", "annotations", autoUpdateAnnotation) === "true";
}

/** KubeVela needs the `v`. It is optional here, so that a type that lacks it still leads somewhere. */
export function splitType(type: string): { name: string; revision?: string } {
  const [, name = "", revision] = /^([^@]*)(?:@v?(.*))?$/s.exec(type) ?? [];
  return { name, revision };
}

/** By `spec.definitionType`: the kind, and the field of `spec` that holds the definition. */
const snapshotTypes = new Map<string, readonly [DefinitionKind, string]>([
  ["Component", ["component", "componentDefinition"]],
  ["Trait", ["trait", "traitDefinition"]],
  ["Policy", ["policy", "policyDefinition"]],
  ["WorkflowStep", ["workflow-step", "workflowStepDefinition"]],
]);

/** What a DefinitionRevision keeps. KubeVela finds it by its name alone, which is `NAME-vREVISION`. */
export function snapshotIn(
  resource: Json,
): { kind: DefinitionKind; field: string; name: string; revision: string } | undefined {
  const [kind, field] = snapshotTypes.get(stringAt(resource, "spec", "definitionType") ?? "") ?? [];
  if (kind === undefined || field === undefined) return undefined;
  const whole = stringAt(resource, "metadata", "name") ?? "";
  const inner = stringAt(resource, "spec", field, "metadata", "name");
  const name = inner && whole.startsWith(`${inner}-v`) ? inner : /^(.+)-v\d/.exec(whole)?.[1];
  return name === undefined ? undefined : { kind, field, name, revision: whole.slice(name.length + 2) };
}

/** The revision that applying a definition makes, if it does not leave that to a counter. */
export function declaredRevision(
  version: string | undefined,
  annotation: string | undefined,
): string | undefined {
  return version?.replace(/^v/, "") || annotation || undefined;
}

/** Puts the highest first. A release is higher than its prereleases. */
export function byNewest(a: string, b: string): number {
  const compare = (x: string, y: string): number => y.localeCompare(x, "en", { numeric: true });
  const release = (text: string): string => text.replace(/-.*/s, "");
  return (
    compare(release(a), release(b)) || Number(a.includes("-")) - Number(b.includes("-")) || compare(a, b)
  );
}

/** What `autoUpdate` makes of a revision that does not exist by that very name. */
export function newestUnder(prefix: string, revisions: readonly string[]): string | undefined {
  return revisions.filter((each) => each.startsWith(`${prefix}.`)).sort(byNewest)[0];
}

export const publishVersionAnnotation = "app.oam.dev/publishVersion";
