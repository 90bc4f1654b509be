import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import {
  type AppliedResource,
  type ApplyFailure,
  type ApplyParams,
  applyPlanRequest,
  applyRequest,
  type ApplyResult,
  type ClusterTarget,
} from "../../../server/src/protocol";
import { confirmContext, confirmErrors, confirmTakeOver } from "./questions";
import type { TargetChoice } from "./target";
import { withoutLinks } from "../text";
import { describe, destination } from "./text";
import type { ApplicationsView } from "./view";

export class ApplyCommand {
  /** The files being applied, so that a double click writes once. */
  private readonly busy = new Set<string>();

  constructor(
    private readonly client: LanguageClient,
    private readonly choice: TargetChoice,
    private readonly view: ApplicationsView,
    private readonly memory: vscode.Memento,
  ) {}

  /** `shown` is the target that the clicked lens named. */
  async run(file: vscode.Uri, shown?: ClusterTarget): Promise<void> {
    const uri = this.client.code2ProtocolConverter.asUri(file);
    if (this.busy.has(uri)) return;
    this.busy.add(uri);
    try {
      const target = await this.choice.require();
      if (target === undefined) return;
      if (shown !== undefined && !isDeepStrictEqual(shown, target)) {
        warn(`Nothing was applied: the target has just changed to ${destination(target.context, [target])}.`);
        return;
      }
      await this.confirmAndApply({ textDocument: { uri }, target });
    } finally {
      this.busy.delete(uri);
    }
  }

  private async confirmAndApply(params: ApplyParams): Promise<void> {
    const plan = await this.client.sendRequest(applyPlanRequest, params);
    if (plan.resources.length === 0) {
      const reason = plan.errors[0] ?? "The file holds no Application or definition.";
      void vscode.window.showErrorMessage(withoutLinks(`Nothing was applied. ${reason}`));
      return;
    }
    if (!(await confirmErrors(plan)) || !(await confirmContext(params.target, plan, this.memory))) return;

    const { applied, failure } = await this.applySettlingConflicts({ ...params, digest: plan.digest });
    report(params.target.context, applied);
    if (failure !== undefined) reportFailure(failure, plan.resources.length - applied.length - 1);
    const application = applied.findLast(({ resource }) => resource.kind === "Application");
    if (application !== undefined) await this.view.reveal(application);
  }

  private async applySettlingConflicts(params: ApplyParams): Promise<ApplyResult> {
    const title = withoutLinks(`Applying to ${params.target.context}`);
    const result = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () =>
      this.client.sendRequest(applyRequest, params),
    );
    const { applied, failure } = result;
    if (failure?.kind !== "conflict" || failure.resource === undefined) return result;
    if (!(await confirmTakeOver(failure.resource, failure.message))) return result;

    const takeOver = [...(params.takeOver ?? []), failure.resource];
    const again = await this.applySettlingConflicts({ ...params, takeOver });
    // The second round finds unchanged what the first one wrote.
    return { ...again, applied: [...applied, ...again.applied.slice(applied.length)] };
  }
}

function report(context: string, applied: readonly AppliedResource[]): void {
  if (applied.length === 0) return;
  const changes = applied.map(({ resource, change }) => `${describe(resource)} ${change}`).join(", ");
  const place = destination(
    context,
    applied.map(({ resource }) => resource),
  );
  const warnings = applied.flatMap((each) => each.warnings);
  const text = `${changes} in ${place}.`;
  if (warnings.length > 0) warn([text, ...warnings].join(" "));
  else void vscode.window.showInformationMessage(withoutLinks(text));
}

function reportFailure({ kind, message, resource }: ApplyFailure, skipped: number): void {
  const subject = resource ? describe(resource) : "The file";
  // A write can succeed although its answer never comes.
  const outcome = kind === "timeout" ? "may not have been applied" : "was not applied";
  const rest = skipped > 0 ? `, and ${skipped} more ${skipped > 1 ? "were" : "was"} skipped` : "";
  void vscode.window.showErrorMessage(withoutLinks(`${subject} ${outcome}${rest}. ${message}`));
}

function warn(text: string): void {
  void vscode.window.showWarningMessage(withoutLinks(text));
}
