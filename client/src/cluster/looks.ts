import type { ApplicationSummary, ComponentSummary, GraphState, Health } from "../../../server/src/protocol";

interface Look {
  /** A codicon. */
  readonly icon: string;
  /** For where only text can go. */
  readonly mark: string;
  readonly colour: string;
  readonly state: GraphState;
}

const warning = "editorWarning.foreground";
const quiet = "descriptionForeground";

/** Each health has a shape of its own, so that colour is never the only sign. */
export const looks: Readonly<Record<Health, Look>> = {
  healthy: { icon: "pass-filled", mark: "✓", colour: "charts.green", state: "ok" },
  unhealthy: { icon: "warning", mark: "!", colour: warning, state: "warning" },
  progressing: { icon: "sync", mark: "↻", colour: "editorInfo.foreground", state: "busy" },
  suspended: { icon: "debug-pause", mark: "‖", colour: warning, state: "waiting" },
  terminated: { icon: "debug-stop", mark: "■", colour: quiet, state: "waiting" },
  failed: { icon: "error", mark: "✕", colour: "errorForeground", state: "error" },
  deleting: { icon: "trash", mark: "−", colour: quiet, state: "waiting" },
  undeployed: { icon: "pinned", mark: "≠", colour: warning, state: "warning" },
  unreachable: { icon: "debug-disconnect", mark: "⊘", colour: warning, state: "warning" },
  unknown: { icon: "circle-large-outline", mark: "○", colour: quiet, state: "waiting" },
};

/** The health to draw. What fails, and is healthy only for want of a `healthPolicy`, must not be green, nor grey because the workflow was stopped. */
export function signOf(part: ApplicationSummary | ComponentSummary): Health {
  const components = "components" in part ? part.components : [part];
  if (part.health === "terminated" && components.some(({ health }) => health === "unhealthy"))
    return "unhealthy";
  return part.health === "healthy" && components.some((each) => each.warning) ? "unhealthy" : part.health;
}

const gravestFirst: readonly Health[] = [
  "failed",
  "terminated",
  "unhealthy",
  "unreachable",
  "undeployed",
  "deleting",
  "suspended",
  "progressing",
  "unknown",
  "healthy",
];

export function byGravity<Part extends { health: Health }>(parts: readonly Part[]): Part[] {
  return parts.toSorted((a, b) => gravestFirst.indexOf(a.health) - gravestFirst.indexOf(b.health));
}
