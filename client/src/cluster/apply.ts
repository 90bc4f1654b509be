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
  type ApplyReviewParams,
  applyReviewRequest,
  type ClusterTarget,
  type RemedyEdit,
  type RemedyEditParams,
  remedyEditRequest,
  type ResourceName,
} from "../../../server/src/protocol";
import { showError, showProgress, showWarning } from "../notify";
import { outcomeOf } from "../actions/requests";
import { report } from "./apply-report";
import { diffCommand, liveBaseline } from "./diff";
import {
  chooseDefinitions,
  choosePublishing,
  chooseTakeOver,
  confirmContext,
  confirmErrors,
  confirmRemedy,
} from "./questions";
import type { TargetChoice } from "./target";
import { describe, destination } from "./text";
import type { ApplicationsView } from "./view";

type PendingRemedy = RemedyEdit & Pick<RemedyEditParams, "application" | "remedy">;

type ConfirmTakeOver = (resource: ResourceName, conflicts: string) => Promise<boolean>;

export class ApplyCommand {
  /** The files being applied, so that a double click writes once. */
  private readonly busy = new Set<string>();

  constructor(
    private readonly client: LanguageClient,
    private readonly choice: TargetChoice,
    private readonly view: ApplicationsView,
    private readonly memory: vscode.Memento,
  ) {}

  /**
   * Gives what was applied, if it came to that. `shown` is the target that the clicked lens or notification named.
   * A `remedy` is written into the file, after the last question.
   */
  async run(
    file: vscode.Uri,
    shown?: ClusterTarget,
    remedy?: Pick<RemedyEditParams, "application" | "remedy">,
  ): Promise<AppliedResource[] | undefined> {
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
      const params = { textDocument: { uri }, target };
      const pending = remedy && (await this.agreeOnRemedy(file, { ...params, ...remedy }));
      return !remedy || pending ? await this.confirmAndApply(file, params, pending) : undefined;
    } finally {
      this.busy.delete(uri);
    }
  }

  private async confirmAndApply(
    file: vscode.Uri,
    params: ApplyParams,
    pending?: PendingRemedy,
  ): Promise<AppliedResource[] | undefined> {
    const { target } = params;
    let review = await this.review({ ...params, pending });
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
    // A version that was chosen since takes the remedy's place.
    if (pending && !edits.some(({ range }) => isDeepStrictEqual(range, pending.edit.range)))
      edits.push(pending.edit);
    const resources = [...definitions.map(({ resource }) => resource), ...review.resources];
    const agreement = hasOffer ? chosen : await confirmContext(target, resources, this.memory);
    if (agreement === undefined) return;
    const confirmTakeOver = takeOverQuestion(file, review.resources);
    const takeOver = edits.length > 0 ? await settleObstacles(review, resources, confirmTakeOver) : [];
    if (takeOver === undefined) return;
    await agreement.consent?.remember();
    if (edits.length > 0) {
      if (!(await this.edit(file, pending?.version ?? review.version, edits))) return;
      review = await this.review(params);
      if (review === undefined) return;
    }

    const result = await this.applySettlingConflicts(
      { ...params, digest: review.digest, definitions, storeOnly, takeOver },
      confirmTakeOver,
    );
    void report(target, result, (uri, { name, namespace }, remedy) =>
      this.run(this.client.protocol2CodeConverter.asUri(uri), target, {
        application: { name, namespace },
        remedy,
      }),
    );
    const { applied, failure } = result;
    if (failure !== undefined) reportFailure(failure, resources.length - applied.length - 1);
    const application = applied.findLast(({ resource }) => resource.kind === "Application");
    if (application !== undefined) await this.view.reveal(application);
    return applied;
  }

  private async agreeOnRemedy(
    file: vscode.Uri,
    params: RemedyEditParams,
  ): Promise<PendingRemedy | undefined> {
    // All of the file will be applied, so the user gets to see it.
    const { document } = await vscode.window.showTextDocument(file);
    const found = await outcomeOf(
      `Comparing with ${params.target.context}`,
      this.client.sendRequest(remedyEditRequest, params),
    );
    const state = { name: vscode.workspace.asRelativePath(file), isDirty: document.isDirty };
    const agrees = found && (await confirmRemedy(params, found.value, state));
    return agrees ? { ...found, application: params.application, remedy: params.remedy } : undefined;
  }

  /** Gives nothing after saying why there is nothing to apply. */
  private async review(params: ApplyReviewParams): Promise<ApplyReview | undefined> {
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
    if ((version ?? document.version) !== document.version || !(await vscode.workspace.applyEdit(change))) {
      showWarning("Nothing was applied: the file has changed, or cannot be edited.");
      return false;
    }
    if (wasSaved) await document.save();
    return true;
  }

  private async applySettlingConflicts(
    params: ApplyParams,
    confirmTakeOver: ConfirmTakeOver,
  ): Promise<ApplyResult> {
    const result = await showProgress(
      `Applying to ${params.target.context}`,
      this.client.sendRequest(applyRequest, params),
    );
    const { applied, failure } = result;
    if (failure?.kind !== "conflict" || failure.resource === undefined) return result;
    if (!(await confirmTakeOver(failure.resource, failure.message))) return result;

    const takeOver = [...(params.takeOver ?? []), failure.resource];
    const again = await this.applySettlingConflicts({ ...params, takeOver }, confirmTakeOver);
    // The second round finds unchanged what the first one wrote.
    const isNew = ({ resource }: AppliedResource): boolean =>
      !applied.some((each) => isDeepStrictEqual(each.resource, resource));
    return { ...again, applied: [...applied, ...again.applied.filter(isNew)] };
  }
}

/** The diff shows only `own`, the file's resources. Asking for it ends the apply, since a dialog would cover it. */
function takeOverQuestion(file: vscode.Uri, own: readonly ResourceName[]): ConfirmTakeOver {
  return async (resource, conflicts) => {
    const isOwn = own.some((each) => isDeepStrictEqual(each, resource));
    const choice = await chooseTakeOver(resource, conflicts, isOwn);
    if (choice === "diff") void vscode.commands.executeCommand(diffCommand, file, liveBaseline);
    return choice === "takeOver";
  };
}

/** Gives the resources to take over, or nothing if the apply is off. */
async function settleObstacles(
  { obstacles = [] }: ApplyReview,
  resources: readonly ResourceName[],
  confirmTakeOver: ConfirmTakeOver,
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

function reportFailure({ kind, message, resource }: ApplyFailure, skipped: number): void {
  const subject = resource ? describe(resource) : "The file";
  // A write can succeed although its answer never comes.
  const outcome =
    kind === "timeout" || kind === "unreachable" ? "may not have been applied" : "was not applied";
  const rest = skipped > 0 ? `, and ${skipped} more ${skipped > 1 ? "were" : "was"} skipped` : "";
  showError(`${subject} ${outcome}${rest}. ${message}`);
}
