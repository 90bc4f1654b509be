/** What the Application panel says and offers, apart from how it is drawn. */
import type { ApplicationName, ApplicationSummary } from "../../../../server/src/protocol";
import type { ApplicationPage, Button } from "../../webview/application-page";
import { abilitiesOf, type Part } from "../abilities";
import { looks, signOf } from "../looks";
import type { Sighting } from "../sighting";
import * as words from "../wording";
import { join } from "../wording";
import { Nodes } from "./nodes";

/** What a panel is pinned to. It is stored across reloads. */
export interface Address extends ApplicationName {
  readonly context: string;
  readonly server: string;
}

export interface Situation {
  /** Absent unless the window is connected to the panel's cluster. */
  readonly sighting?: Sighting;
  /** The context that the window works with, if that is another. */
  readonly elsewhere?: string;
  /** The summary that the panel had last. */
  readonly last?: ApplicationSummary;
}

export interface Offer {
  readonly page: ApplicationPage;
  /** What a message from the page asks for, provided that the page has such a button now. */
  accept(action: unknown): { command: string; part?: Part } | undefined;
}

/** The panel carries this one out itself. */
export const connectCommand = "connect";

/** Each is offered on a part that has any of these abilities. Those that undo work come last, away from Resume. */
const commands: readonly [command: string, title: string, ...abilities: string[]][] = [
  ["kubevela.resumeWorkflow", "Resume", "can-resume"],
  ["kubevela.suspendWorkflow", "Suspend", "can-suspend"],
  ["kubevela.showLogs", "Logs", "hasPods"],
  ["kubevela.showStepOutputs", "Outputs", "step"],
  ["kubevela.openLiveObject", "Open Live Object", "application", "resource", "pod"],
  ["kubevela.previewLiveStatus", "Preview Status", "component"],
  ["kubevela.saveLiveCase", "Save as Case…", "component"],
  ["kubevela.showRevisions", "Revisions…", "application"],
  ["kubevela.rollBack", "Roll Back…", "application"],
  ["kubevela.restartWorkflow", "Restart Workflow", "can-restart"],
  ["kubevela.terminateWorkflow", "Terminate Workflow", "can-terminate"],
  ["kubevela.deleteApplication", "Delete…", "application"],
];

/** All that an Application can ever have. */
const applicationAbilities = [
  "application",
  "hasPods",
  "can-resume",
  "can-suspend",
  "can-restart",
  "can-terminate",
];

export function offerFor(address: Address, situation: Situation): Offer {
  const { sighting, last, elsewhere } = situation;
  const application = sighting?.summary ?? last;
  const isLive = sighting?.summary !== undefined && sighting.stale === undefined;
  const buttonsOf = (part: Part | undefined, reserved?: readonly string[]): Button[] =>
    isLive && part ? buttonsFor(part, reserved) : [];
  const nodes = application && new Nodes(application);
  const connect = {
    command: connectCommand,
    title: `${elsewhere ? "Switch" : "Connect"} to ${address.context}`,
  };

  const page: ApplicationPage = {
    name: address.name,
    place: join(" · ", `${address.context} / ${address.namespace}`, application?.revision),
    notice: noticeOf(address, situation),
    stale: !isLive,
    buttons: sighting ? buttonsOf(application && { application }, applicationAbilities) : [connect],
    verdict: sighting?.isAbsent ? undefined : application && verdictOf(application, isLive),
    workflow: nodes?.steps.length
      ? { ...words.workflowProgress(application?.steps ?? []), steps: nodes.steps }
      : undefined,
    graphs: nodes?.graphs ?? [],
    details: [...(nodes?.meanings ?? [])].map(([id, { account, part }]) => ({
      id,
      ...account,
      buttons: buttonsOf(part),
    })),
  };
  return {
    page,
    accept(action) {
      const { command, node } = (action ?? {}) as Record<string, unknown>;
      const details = page.details.find(({ id }) => id === node);
      const button = (node === undefined ? page : details)?.buttons.find((each) => each.command === command);
      const part = details ? nodes?.meanings.get(details.id)?.part : application && { application };
      return button && !button.disabled ? { command: button.command, part } : undefined;
    },
  };
}

/** A button for one of the `reserved` abilities keeps its place while the part lacks it. */
function buttonsFor(part: Part, reserved: readonly string[] = []): Button[] {
  const abilities = abilitiesOf(part);
  return commands.flatMap(([command, title, ...needs]) => {
    if (needs.some((need) => abilities.includes(need))) return [{ command, title }];
    return needs.some((need) => reserved.includes(need)) ? [{ command, title, disabled: true }] : [];
  });
}

function noticeOf(
  { context, namespace, name }: Address,
  { sighting, last, elsewhere }: Situation,
): string | undefined {
  const lead = (sighting?.summary ?? last) && "Out of date.";
  if (sighting === undefined)
    return join(
      " ",
      lead,
      elsewhere ? `This panel shows ${context}, but the window works with ${elsewhere}.` : "Not connected.",
    );
  if (sighting.stale) return join(" ", lead, sighting.stale);
  if (sighting.isAbsent)
    return last
      ? "Deleted. This is how it was last seen."
      : `${context} has no Application ${name} in ${namespace}.`;
  return sighting.summary ? undefined : join(" ", lead, "Connecting…");
}

function verdictOf(application: ApplicationSummary, isLive: boolean): ApplicationPage["verdict"] {
  const { health, message, controller, components, places } = application;
  const { state, mark } = looks[signOf(application)];
  const warnings = words.warningsOf(application);
  const reasons = components.flatMap((component) => {
    const name = join(" in ", component.name, places.length > 0 && words.placeName(component));
    const told = [message, ...warnings.filter((text) => text.includes(`${component.name}: `))];
    return component.reasons
      .filter((reason) => !told.some((text) => text?.includes(reason)))
      .map((reason) => `${name}: ${reason}`);
  });
  return {
    title: isLive ? health : `${health} when last seen`,
    state,
    mark,
    reasons: [...(message ? [message] : []), ...reasons],
    controller: controller && words.controllerSays(controller),
    warnings,
  };
}
