/** Two objects that are one and the same on their cluster, so that one overwrites the other. */
import { stringAt } from "../../base/json";
import { type Problem, problem } from "../../base/problem";
import { hubCluster } from "../../vela/application/placements";
import { type Entry, locateType } from "../../vela/application/spec";
import type { RenderedObject } from "../../vela/render/component";
import { clusterLabel, groupOfObject } from "../../vela/render/dispatch";
import type { PlacedGroup } from "../../vela/render/placements";
import { isHelmExpression } from "../../yaml/helm";

interface Made {
  readonly group: PlacedGroup;
  readonly entry: Entry;
  readonly object: RenderedObject;
}

/** `groups` are those of one placement. */
export function twinProblems(groups: readonly PlacedGroup[]): Problem[] {
  const seen = new Map<string, Made>();
  return groups.flatMap(madeBy).flatMap((later) => {
    const { resource } = later.object;
    const [namespace, name = ""] = ["namespace", "name"].map((key) => stringAt(resource, "metadata", key));
    const cluster = stringAt(resource, "metadata", "labels", clusterLabel) || hubCluster;
    const identity = JSON.stringify([cluster, groupOfObject(resource), resource.kind, namespace, name]);
    const earlier = seen.get(identity);
    seen.set(identity, later);
    if (earlier === undefined || name === "" || isHelmExpression(name) || isRepeat(earlier, later)) return [];
    const message =
      `The ${stringAt(resource, "kind")} ${name} is made by ${describeMaker(earlier)}, ` +
      `and again by ${describeMaker(later)}. One overwrites the other.`;
    const related = [{ location: locateType(earlier.entry), message: "The first that makes it" }];
    return [{ ...problem("warning", "duplicate-name", locateType(later.entry), message), related }];
  });
}

function madeBy(group: PlacedGroup): Made[] {
  // What is yet to come may be a name.
  const objects = group.isUnfinished ? [] : [...(group.replaced ?? []), ...group.objects];
  return objects.flatMap((object) => {
    const entry = group.entries[object.stage];
    return entry ? [{ group, entry, object }] : [];
  });
}

/** A component that is deployed again, or a repeated key in `outputs`, which has its own message. */
function isRepeat(a: Made, b: Made): boolean {
  return a.group.name === b.group.name && (a.group !== b.group || a.object.key === b.object.key);
}

function describeMaker({ group, entry, object }: Made): string {
  return object.stage > 0 ? `the trait ${entry.type} of ${group.name}` : `the ${group.kind} ${group.name}`;
}
