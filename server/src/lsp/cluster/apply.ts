import { isDeepStrictEqual } from "node:util";
import { stringAt } from "../../base/json";
import type { Problem } from "../../base/problem";
import { applyAll } from "../../cluster/apply";
import { failureOf } from "../../cluster/failure";
import { nameOf } from "../../cluster/resources";
import { obstaclesToPublishing, type Offer, review } from "../../cluster/review";
import { publishVersionPath } from "../../cluster/switches";
import type { Core } from "../../features/core";
import { digestOf, type Manifest, manifests } from "../../features/manifests";
import { publishEdit } from "../../features/publish-version";
import { problemsAfterApply } from "../../features/refusals";
import {
  type ApplyParams,
  type ApplyPlan,
  type ApplyPlanParams,
  applyPlanRequest,
  applyRequest,
  type ApplyResult,
  type ApplyReview,
  type ApplyReviewParams,
  applyReviewRequest,
  type OfferedDefinition,
} from "../../protocol";
import type { Resource, VelaFile } from "../../vela/model";
import { rangeOf } from "../../workspace/positions";
import type { ClusterShell } from ".";
import { Refusals } from "./refusals";
import { withFiles, withRemedy } from "./remedies";

/** A controller needs a fraction of a second for a definition. */
const patienceMs = 5000;

/** A document at one moment. */
interface Reading {
  readonly file?: VelaFile;
  readonly version?: number;
  readonly manifests: readonly Manifest[];
  readonly problems: readonly Problem[];
}

export function registerApply(shell: ClusterShell): void {
  const { connection, documents, revisions, workspace, diagnostics, facts } = shell;
  const refusals = new Refusals();
  diagnostics.addSource((file) => refusals.of(file));

  async function read(core: Core, { textDocument: { uri } }: ApplyPlanParams): Promise<Reading> {
    const [file, version] = [workspace.file(uri), documents.get(uri)?.version];
    const { value = [], problems = [] } = file ? await manifests(core, file) : {};
    return { file, version, manifests: value, problems };
  }

  async function reviewOf(core: Core, params: ApplyReviewParams): Promise<ApplyReview> {
    const reading = await read(core, params);
    const { file, version } = reading;
    const manifests = reading.manifests.map((each) => withRemedy(each, params));
    const found =
      file && (await review(shell.connect(params.target), core, file, manifests, reading.problems));
    const isToBeEdited = found && (params.pending || found.swallowed.length > 0);
    return {
      ...planOf({ ...reading, problems: found?.problems ?? [] }, params),
      version,
      obstacles: isToBeEdited
        ? await obstaclesToPublishing(
            shell.connect(params.target),
            [...found.definitions, ...manifests],
            found.swallowed,
          )
        : [],
      definitions: found?.definitions.map((each) => offeredOf(each, params)) ?? [],
      swallowed: (found?.swallowed ?? []).map(({ manifest: { node, location }, ...swallowed }) => {
        const edit = node && publishEdit(file?.source.text ?? "", node, swallowed.freshVersion);
        return {
          ...swallowed,
          edit: edit && { range: rangeOf(file, { ...location, span: edit.span }), newText: edit.text },
        };
      }),
    };
  }

  /** What to send, each with the text that it comes from, or why to send nothing. */
  async function whatToSend(
    core: Core,
    params: ApplyParams,
  ): Promise<{ sent: Manifest[]; files: VelaFile[]; inPlace: readonly Resource[] } | string> {
    const { file, manifests } = await read(core, params);
    if (file === undefined || manifests.length === 0) return "The file has nothing to apply.";
    if (params.digest !== undefined && params.digest !== digestOf(manifests))
      return "The file has changed since you confirmed. Apply it again.";
    const { definitions: agreed = [], target } = params;
    const isHeld = manifests.some(({ resource }) => stringAt(resource, ...publishVersionPath));
    const { definitions: offers = [], inPlace = [] } =
      agreed.length > 0 || isHeld ? await review(shell.connect(target), core, file, manifests, []) : {};
    const first = offers.filter((offer) =>
      agreed.some(({ resource }) => isDeepStrictEqual(resource, nameOf(offer.resource, target.namespace))),
    );
    if (first.some((offer) => !agreed.some(({ digest }) => digest === digestOf([offer]))))
      return "A definition has changed since you confirmed. Apply the file again.";
    const sent = [...first, ...manifests];
    const files = [...new Set(sent.flatMap(({ location }) => workspace.file(location.uri) ?? []))];
    return { sent, files, inPlace };
  }

  connection.onRequest(applyPlanRequest, async (params) =>
    planOf(await revisions.onNewest((core) => read(core, params)), params),
  );

  connection.onRequest(applyReviewRequest, (params) =>
    revisions
      .onNewest((core) => reviewOf(core, params))
      .catch((error: unknown) => ({
        resources: [],
        errors: [],
        digest: "",
        definitions: [],
        swallowed: [],
        failure: failureOf(error),
      })),
  );

  connection.onRequest(applyRequest, async (params): Promise<ApplyResult> => {
    const found = await revisions.onNewest((core) => whatToSend(core, params)).catch(failureOf);
    if (typeof found === "string") return { applied: [], failure: { kind: "refused", message: found } };
    if ("kind" in found) return { applied: [], failure: found };
    const { sent, files, inPlace } = found;
    const resources = sent.map(({ resource }) => resource);
    const { takeOver, storeOnly } = params;
    const result = await applyAll(shell.connect(params.target), resources, {
      takeOver,
      storeOnly,
      inPlace,
      isInPlaceOnlyIfHeld: true,
      patienceMs,
    });

    const problems = sent.flatMap((_, index) => problemsAfterApply(sent, index, result));
    for (const file of files)
      refusals.set(
        file,
        problems.filter(({ location }) => location.uri === file.source.uri),
      );
    diagnostics.refresh();
    if (sent.some(({ definition }) => definition)) facts.refresh();
    return { ...result, nextSteps: result.nextSteps && withFiles(shell, params, result.nextSteps) };
  });
}

function planOf({ manifests, problems }: Reading, { target }: ApplyPlanParams): ApplyPlan {
  return {
    resources: manifests.map(({ resource }) => nameOf(resource, target.namespace)),
    errors: errorsIn(problems),
    digest: digestOf(manifests),
  };
}

function offeredOf(offer: Offer, { target }: ApplyPlanParams): OfferedDefinition {
  const resource = nameOf(offer.resource, target.namespace);
  return { resource, state: offer.state, errors: errorsIn(offer.problems), digest: digestOf([offer]) };
}

function errorsIn(problems: readonly Problem[]): string[] {
  return problems.filter(({ severity }) => severity === "error").map(({ message }) => message);
}
