/** A `deploy` step makes a path of each key of `outputs`. One that is none spoils every `valueFrom` of the component. */
import { type Problem, problem } from "../../base/problem";
import { isCuePath } from "../../vela/application/parameter-key";
import { locateType } from "../../vela/application/spec";
import type { PlacedGroup } from "../../vela/render/placements";
import { itemsAt, locateValue } from "../../yaml/navigate";

export function unreadableOutputs({ delivery, entries, objects }: PlacedGroup): Problem[] {
  const [output] = itemsAt(entries[0]?.nodes[0], "outputs");
  const culprit = objects.find(({ key }) => key && !isCuePath(`outputs.${key}`));
  const maker = culprit && entries[culprit.stage];
  if (delivery?.step.type !== "deploy" || !output || !maker) return [];
  const message =
    `A deploy step that has to wait fails on any valueFrom here, because ${maker.type} names an object ${culprit.key}, ` +
    "which is no identifier. Use apply-component for this component.";
  const related = [{ location: locateType(maker), message: `This makes ${culprit.key}` }];
  return [{ ...problem("warning", "invalid-output", locateValue(output, ["valueFrom"]), message), related }];
}
