import type { Location } from "../base/span";
import { flatten } from "../cluster/summary-steps";
import type { Manifest } from "../features/manifests";
import type { ApplicationSummary, Health } from "../protocol";
import { itemsAt, nodeAt } from "../yaml/navigate";
import type { YamlNode } from "../yaml/node";

/** The step or component that keeps the Application from being healthy, or else its name. */
export function locateCulprit(
  { node, location }: Manifest,
  summary: ApplicationSummary | undefined,
): Location {
  const steps = flatten(summary?.steps ?? []).filter(({ subSteps }) => subSteps.length === 0);
  const having = (
    parts: readonly { name: string; health: Health }[],
    ...healths: Health[]
  ): string | undefined => parts.find(({ health }) => healths.includes(health))?.name;
  const named = (items: readonly YamlNode[], name: string | undefined): YamlNode | undefined =>
    items.map((item) => nodeAt(item, "name")).find((each) => each && each.value === name);
  const components = itemsAt(node, "spec", "components");
  const declared = itemsAt(node, "spec", "workflow", "steps").flatMap((step) => [
    step,
    ...itemsAt(step, "subSteps"),
  ]);
  // Without a workflow, each component has a step of its name.
  const written = declared.length > 0 ? declared : components;
  const culprit =
    named(written, having(steps, "failed", "unhealthy", "suspended")) ??
    named(components, having(summary?.components ?? [], "unhealthy")) ??
    named(components, having(summary?.components ?? [], "progressing")) ??
    named(written, having(steps, "progressing"));
  return culprit?.location ?? location;
}
