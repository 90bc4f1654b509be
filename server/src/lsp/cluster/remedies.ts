/** Leads from an Application on the cluster to its file, and to the edit that has it deployed again. */
import { URI, Utils } from "vscode-uri";
import { withValueAt } from "../../base/json";
import { ClusterError } from "../../cluster/failure";
import { remedyEdit } from "../../cluster/remedy-edit";
import { nameOf } from "../../cluster/resources";
import { candidatesIn } from "../../features/impact/users";
import type { Manifest } from "../../features/manifests";
import {
  type ApplicationName,
  type ApplyPlanParams,
  type ApplyReviewParams,
  type ClusterTarget,
  type NextStep,
  type RemedyEdit,
  type RemedyEditParams,
  remedyEditRequest,
} from "../../protocol";
import type { Application, Resource } from "../../vela/model";
import { autoUpdateAnnotation, publishVersionAnnotation } from "../../vela/revision";
import { rangeOf } from "../../workspace/positions";
import type { ClusterShell } from ".";
import { attempt } from "./attempt";

export function registerRemedies(shell: ClusterShell): void {
  const { connection, documents, workspace } = shell;

  async function editFor({
    textDocument: { uri },
    target,
    application,
    remedy,
  }: RemedyEditParams): Promise<RemedyEdit> {
    const [file, version] = [workspace.file(uri), documents.get(uri)?.version];
    const node = file?.applications.find((each) => isNamed(each, application, target))?.form.node;
    const found =
      file && node
        ? await remedyEdit(shell.connect(target), application, remedy, file.source.text, node)
        : "it is no longer in that file";
    if (typeof found === "string") {
      const advice =
        remedy === "publish" ? "a new app.oam.dev/publishVersion" : 'app.oam.dev/autoUpdate: "true"';
      throw new ClusterError(
        "refused",
        `${application.name} cannot be edited in ${Utils.basename(URI.parse(uri))}: ${found}. Apply it with the annotation ${advice}.`,
      );
    }
    const {
      edit: { span, text },
      value,
    } = found;
    return { edit: { range: rangeOf(file, { uri, span }), newText: text }, value, version };
  }

  connection.onRequest(remedyEditRequest, (params) => attempt(() => editFor(params)));
}

/** The manifest as the pending remedy would leave it. */
export function withRemedy(manifest: Manifest, { pending, target }: ApplyReviewParams): Manifest {
  if (!pending || !manifest.application || !isNamed(manifest.application, pending.application, target))
    return manifest;
  const annotation = pending.remedy === "publish" ? publishVersionAnnotation : autoUpdateAnnotation;
  const resource = withValueAt(manifest.resource, ["metadata", "annotations", annotation], pending.value);
  return { ...manifest, resource: resource as Resource };
}

/** An Application's file is the one that was applied, or else the only one of the workspace that has it. */
export function withFiles(
  { workspace }: ClusterShell,
  { textDocument: { uri }, target }: ApplyPlanParams,
  steps: readonly NextStep[],
): NextStep[] {
  const applied = workspace.file(uri)?.applications ?? [];
  const all = candidatesIn(workspace);
  return steps.map((step) => {
    const isIt = (each: Application): boolean => isNamed(each, step.application, target);
    if (applied.some(isIt)) return { ...step, uri };
    const [only, ...others] = all.filter(({ application }) => isIt(application));
    return only && others.length === 0 ? { ...step, uri: only.file.source.uri } : step;
  });
}

function isNamed({ form }: Application, wanted: ApplicationName, target: ClusterTarget): boolean {
  const { name, namespace } = nameOf(form.node.value, target.namespace);
  return name === wanted.name && namespace === wanted.namespace;
}
