import type { LiveInput } from "../features/live-status";
import type { Workspace } from "../workspace/workspace";

const all = new WeakMap<Workspace, Map<string, LiveInput>>();

/** By document. The cluster's handlers keep them up to date, and the status previews read them. */
export function liveInputsOf(workspace: Workspace): Map<string, LiveInput> {
  const inputs = all.get(workspace) ?? new Map<string, LiveInput>();
  all.set(workspace, inputs);
  return inputs;
}
