/** The sentences that both shells say about an impact. */
import { type ImpactVerdict, impactVerdicts } from "../../protocol";
import type { Effect, ObjectChange } from "./verdict";

const outcomes: Readonly<Record<ImpactVerdict, string>> = {
  breaks: "would break",
  restarts: "would restart pods",
  changes: "would change",
  warned: "unchanged with a warning",
  unchecked: "cannot be checked here",
  alreadyBroken: "already broken",
  unchanged: "unchanged",
};

export function summaryOf(effects: readonly Effect[]): string {
  if (effects.length === 0) return "No Application uses it.";
  const counts = impactVerdicts.flatMap((verdict) => {
    const { length } = effects.filter((each) => each.verdict === verdict);
    return length > 0 ? [`${length} ${outcomes[verdict]}`] : [];
  });
  return `${effects.length} ${effects.length === 1 ? "Application uses" : "Applications use"} it: ${counts.join(", ")}.`;
}

export function describeObject({ kind, name, place, change, restartsPods }: ObjectChange): string {
  const verb = change === "changed" ? "changes" : `is ${change}`;
  const pods = !restartsPods ? "" : change === "removed" ? ", and its pods end" : ", and its pods restart";
  return `${kind} ${name}${place ? ` in ${place}` : ""} ${verb}${pods}.`;
}
