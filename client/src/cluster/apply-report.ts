/** The notification after an apply, with a button for each thing that may be done next. */
import * as vscode from "vscode";
import type {
  AppliedResource,
  ApplicationName,
  ApplyResult,
  ClusterTarget,
  FileRemedy,
  NextStep,
  Remedy,
} from "../../../server/src/protocol";
import { withoutIcons, withoutLinks } from "../text";
import { leftBehind, noticeOf } from "./apply-text";
import { showApplicationCommand } from "./panel";
import type { Address } from "./panel/page";
import type { Subject } from "./subject";

/** Edits the Application's file, and applies it. Gives what was applied. */
export type Redeploy = (
  uri: string,
  application: ApplicationName,
  remedy: FileRemedy,
) => Promise<AppliedResource[] | undefined>;

interface Button {
  readonly title: string;
  /** Gives true if it has set the Application going. */
  run(): Thenable<unknown>;
}

const titles: Record<Remedy, string> = {
  restart: "Restart Workflow",
  publish: "Publish…",
  autoUpdate: "Turn On autoUpdate…",
};

export async function report(target: ClusterTarget, result: ApplyResult, redeploy: Redeploy): Promise<void> {
  const { applied, nextSteps = [] } = result;
  if (applied.length === 0) return;

  function showing({ name, namespace }: ApplicationName): Button {
    const address: Address = { name, namespace, context: target.context, server: target.server };
    return {
      title: "Show Application",
      run: () => vscode.commands.executeCommand(showApplicationCommand, address),
    };
  }

  function remediesOf({ application, remedies, uri }: NextStep): Button[] {
    const subject: Subject = { target, application };
    return remedies.flatMap((remedy): Button[] => {
      const title = titles[remedy];
      if (remedy === "restart")
        return [{ title, run: () => vscode.commands.executeCommand("kubevela.restartWorkflow", subject) }];
      if (uri === undefined) return [];
      const isIt = ({ resource: { kind, name, namespace } }: AppliedResource): boolean =>
        kind === "Application" && name === application.name && namespace === application.namespace;
      return [{ title, run: async () => (await redeploy(uri, application, remedy))?.some(isIt) }];
    });
  }

  async function choose(steps: readonly NextStep[]): Promise<void> {
    const items = steps.flatMap((step) =>
      [...remediesOf(step), showing(step.application)].slice(0, step.remedies.length).map((button) => ({
        label: withoutIcons(`${step.application.namespace}/${step.application.name}: ${button.title}`),
        detail: withoutIcons(step.message),
        step,
        button,
      })),
    );
    const picked = await vscode.window.showQuickPick(items, { title: "Next Steps" });
    if (picked !== undefined) await carryOut(picked.button, picked.step, steps);
  }

  /** The step stays on offer if its remedy is cancelled or fails. */
  async function carryOut(button: Button, step: NextStep, steps: readonly NextStep[]): Promise<void> {
    const isDone = (await button.run()) === true;
    // Not the list itself again, in which a stray Enter would restart the next Application.
    const rest = steps.filter((each) => !isDone || each !== step);
    if (rest.length > 0) await offer("warning", leftBehind(rest).join(), buttonsFor(rest));
  }

  function buttonsFor(steps: readonly NextStep[]): Button[] {
    const [step, second] = steps;
    if (step === undefined) return [];
    if (second) return [{ title: "Next Steps…", run: () => choose(steps) }];
    const remedies = remediesOf(step).map((each) => ({ ...each, run: () => carryOut(each, step, steps) }));
    // A notification has room for two.
    return [...remedies, showing(step.application)].slice(0, 2);
  }

  const last = applied.findLast(({ resource }) => resource.kind === "Application");
  const { severity, text } = noticeOf(target.context, result);
  await offer(
    severity,
    text,
    last && nextSteps.length === 0 ? [showing(last.resource)] : buttonsFor(nextSteps),
  );
}

async function offer(
  severity: "error" | "warning" | "info",
  text: string,
  buttons: readonly Button[],
): Promise<void> {
  const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
  const show = { error: showErrorMessage, warning: showWarningMessage, info: showInformationMessage }[
    severity
  ];
  const answer = await show(withoutLinks(text), ...buttons.map(({ title }) => title));
  await buttons.find(({ title }) => title === answer)?.run();
}
