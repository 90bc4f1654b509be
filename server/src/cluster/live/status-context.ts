/** The `context` that the controller gives a definition's status blocks, from a component's live objects. */
import type { JsonObject } from "../../base/json";
import { auxiliaryType } from "../../vela/render/metadata";
import { splitType } from "../../vela/revision";
import { labelOf, type Member } from "./inventory";

/** What one evaluation reads. A trait has no workload. */
export interface Inputs {
  readonly workload?: Member;
  readonly outputs: readonly Member[];
}

export function withManagedWorkloads(members: readonly Member[]): Member[] {
  return members.flatMap((member) => (member.managed ? [member, member.managed] : [member]));
}

/** One for each workload: a replication policy makes several. An output that is gone could be any one's. */
export function componentInputs(members: readonly Member[]): Inputs[] {
  const replicaOf = ({ object }: Member): string | undefined => labelOf(object, "app.oam.dev/replicaKey");
  return members
    .filter(({ isWorkload }) => isWorkload)
    .map((workload) => ({
      workload,
      outputs: members.filter(
        (each) => each.trait === auxiliaryType && (!each.object || replicaOf(each) === replicaOf(workload)),
      ),
    }));
}

export function traitInputs(members: readonly Member[], type: string): Inputs {
  const { name, revision } = splitType(type);
  return {
    outputs: members.filter(
      ({ trait }) => trait === name || (revision !== undefined && trait?.startsWith(`${name}-v`)),
    ),
  };
}

export function membersRead({ workload, outputs }: Inputs): Member[] {
  return [...(workload ? [workload] : []), ...outputs];
}

/** The controller evaluates nothing while an object is missing. */
export function statusContext(
  names: { name: string; appName: string; appRevision: string },
  inputs: Inputs,
): { context: JsonObject; missing?: undefined } | { context?: undefined; missing: string } {
  const gone = membersRead(inputs).find(({ object }) => object === undefined);
  if (gone)
    return {
      missing: `The ${gone.kind} ${gone.name} ${gone.isKnown ? "does not exist" : "is not known yet"}`,
    };
  const { workload, outputs } = inputs;
  const byKey = outputs.map(
    ({ object = {} }) => [labelOf(object, "trait.oam.dev/resource") ?? "", object] as const,
  );
  return {
    context: {
      ...names,
      ...(workload?.object && { output: workload.object }),
      ...(byKey.length > 0 && { outputs: Object.fromEntries(byKey) }),
    },
  };
}
