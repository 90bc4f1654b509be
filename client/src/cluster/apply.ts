import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { LanguageClient, TextEdit } from "vscode-languageclient/node";
import {
  type AppliedResource,
  type ApplyFailure,
  type ApplyParams,
  applyRequest,
  type ApplyResult,
  type ApplyReview,
  applyReviewRequest,
  type ClusterTarget,
  type ResourceName,
} from "../../../server/src/protocol";
import { showError, showProgress, showWarning } from "../notify";
import { showApplicationCommand } from "./panel";
import type { Address } from "./panel/page";
import {
  chooseDefinitions,
  choosePublishing,
  confirmContext,
  confirmErrors,
  confirmTakeOver,
} from "./questions";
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
        showWarning(
          `Nothing was applied: the target has just changed to ${destination(target.context, [target])}.`,
        );
        return;
      }
      await this.confirmAndApply(file, { textDocument: { uri }, target });
    } finally {
      this.busy.delete(uri);
    }
  }

  private async confirmAndApply(file: vscode.Uri, params: ApplyParams): Promise<void> {
    const { target } = params;
    let review = await this.review(params);
    if (review === undefined || !(await confirmErrors(review.errors))) return;
    const hasOffer = review.definitions.length > 0;
    const chosen = hasOffer ? await chooseDefinitions(target, review, this.memory) : { definitions: [] };
    if (chosen === undefined) return;
    const { definitions } = chosen;
    for (const { resource, errors } of definitions)
      if (!(await confirmErrors(errors, describe(resource)))) return;

    const edits: TextEdit[] = [];
    for (const swallowed of review.swallowed) {
      const choice = await choosePublishing(swallowed);
      if (choice === undefined) return;
      if (choice === "publish" && swallowed.edit) edits.push(swallowed.edit);
    }
    const storeOnly = edits.length < review.swallowed.length;
    const resources = [...definitions.map(({ resource }) => resource), ...review.resources];
    const agreement = hasOffer ? chosen : await confirmContext(target, resources, this.memory);
    if (agreement === undefined) return;
    const takeOver = edits.length > 0 ? await settleObstacles(review, resources) : [];
    if (takeOver === undefined) return;
    await agreement.consent?.remember();
    if (edits.length > 0) {
      if (!(await this.edit(file, review.version, edits)))
        return showWarning("Nothing was applied: the file has changed, or cannot be edited.");
      review = await this.review(params);
      if (review === undefined) return;
    }

    const { applied, failure } = await this.applySettlingConflicts({
      ...params,
      digest: review.digest,
      definitions,
      storeOnly,
      takeOver,
    });
    report(target, applied);
    if (failure !== undefined) reportFailure(failure, resources.length - applied.length - 1);
    const application = applied.findLast(({ resource }) => resource.kind === "Application");
    if (application !== undefined) await this.view.reveal(application);
  }

  /** Gives nothing after saying why there is nothing to apply. */
  private async review(params: ApplyParams): Promise<ApplyReview | undefined> {
    const review = await showProgress(
      `Comparing with ${params.target.context}`,
      this.client.sendRequest(applyReviewRequest, params),
    );
    if (review.resources.length > 0) return review;
    const reason =
      review.failure?.message ?? review.errors[0] ?? "The file holds no Application or definition.";
    showError(`Nothing was applied. ${reason}`);
    return undefined;
  }

  /** A file that was saved stays so, lest the version on disk fall behind the cluster's. */
  private async edit(file: vscode.Uri, version: number | undefined, edits: TextEdit[]): Promise<boolean> {
    const document = await vscode.workspace.openTextDocument(file);
    const change = new vscode.WorkspaceEdit();
    change.set(file, await this.client.protocol2CodeConverter.asTextEdits(edits));
    const wasSaved = !document.isDirty;
    if ((version ?? document.version) !== document.version || !(await vscode.workspace.applyEdit(change)))
      return false;
    if (wasSaved) await document.save();
    return true;
  }

  private async applySettlingConflicts(params: ApplyParams): Promise<ApplyResult> {
    const result = await showProgress(
      `Applying to ${params.target.context}`,
      this.client.sendRequest(applyRequest, params),
    );
    const { applied, failure } = result;
    if (failure?.kind !== "conflict" || failure.resource === undefined) return result;
    if (!(await confirmTakeOver(failure.resource, failure.message))) return result;

    const takeOver = [...(params.takeOver ?? []), failure.resource];
    const again = await this.applySettlingConflicts({ ...params, takeOver });
    // The second round finds unchanged what the first one wrote.
    const isNew = ({ resource }: AppliedResource): boolean =>
      !applied.some((each) => isDeepStrictEqual(each.resource, resource));
    return { ...again, applied: [...applied, ...again.applied.filter(isNew)] };
  }
}

/** Gives the resources to take over, or nothing if the apply is off. */
async function settleObstacles(
  { obstacles = [] }: ApplyReview,
  resources: readonly ResourceName[],
): Promise<ResourceName[] | undefined> {
  const takeOver: ResourceName[] = [];
  for (const obstacle of obstacles) {
    const resource = resources.find((each) => isDeepStrictEqual(each, obstacle.resource));
    if (resource === undefined) continue;
    if (obstacle.kind !== "conflict" || !(await confirmTakeOver(resource, obstacle.message))) {
      reportFailure(obstacle, resources.length - 1);
      return undefined;
    }
    takeOver.push(resource);
  }
  return takeOver;
}

function report({ context, server }: ClusterTarget, applied: readonly AppliedResource[]): void {
  if (applied.length === 0) return;
  const changes = applied.map(({ resource, change }, index) => {
    const endsRun = applied[index + 1]?.resource.namespace !== resource.namespace;
    return `${describe(resource)} ${change}${endsRun ? ` in ${destination(context, [resource])}` : ""}`;
  });
  const isIdle = applied.every(({ change }) => change === "unchanged");
  const outcomes = applied.flatMap(({ definition }) => definition ?? []);
  const warnings = applied.flatMap(({ warnings, outdated }) =>
    outdated ? [...warnings, outdated.message] : warnings,
  );
  // A notification shows only its start.
  const text = [
    ...warnings,
    `${changes.join(", ")}.`,
    ...(isIdle ? ["Nothing was written."] : []),
    ...outcomes.map(({ message }) => message),
  ].join(" ");
  if (outcomes.some(({ state }) => state === "failed")) showError(text);
  else if (warnings.length > 0 || outcomes.some(({ state }) => state === "unknown")) showWarning(text);
  else {
    const application = applied.findLast(({ resource }) => resource.kind === "Application")?.resource;
    void offerToShow(text, application && { ...application, context, server });
  }
}

async function offerToShow(text: string, application: Address | undefined): Promise<void> {
  const buttons = application ? ["Show Application"] : [];
  if (await vscode.window.showInformationMessage(withoutLinks(text), ...buttons))
    await vscode.commands.executeCommand(showApplicationCommand, application);
}

function reportFailure({ kind, message, resource }: ApplyFailure, skipped: number): void {
  const subject = resource ? describe(resource) : "The file";
  // A write can succeed although its answer never comes.
  const outcome =
    kind === "timeout" || kind === "unreachable" ? "may not have been applied" : "was not applied";
  const rest = skipped > 0 ? `, and ${skipped} more ${skipped > 1 ? "were" : "was"} skipped` : "";
  showError(`${subject} ${outcome}${rest}. ${message}`);
}
