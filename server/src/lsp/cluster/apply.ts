import { createHash } from "node:crypto";
import { stringAt, stringifyJson } from "../../base/json";
import type { Outcome } from "../../base/problem";
import { applyAll } from "../../cluster/apply";
import { nameOf } from "../../cluster/resources";
import { manifests } from "../../features/manifests";
import { applyPlanRequest, applyRequest, type ApplyResult } from "../../protocol";
import type { Resource } from "../../vela/model";
import type { ClusterShell } from ".";

export function registerApply(shell: ClusterShell): void {
  const { connection, revisions, workspace, facts } = shell;

  /** The resources to apply for the newest text of a document, with the problems found locally. */
  function manifestsOf(uri: string): Promise<Outcome<Resource[]>> {
    return revisions.onNewest(async (core) => {
      const file = workspace.file(uri);
      return file ? manifests(core, file) : { problems: [] };
    });
  }

  connection.onRequest(applyPlanRequest, async ({ textDocument, target }) => {
    const { value = [], problems } = await manifestsOf(textDocument.uri);
    return {
      resources: value.map((manifest) => nameOf(manifest, target.namespace)),
      errors: problems.filter((each) => each.severity === "error").map((each) => each.message),
      digest: digestOf(value),
    };
  });

  connection.onRequest(applyRequest, async ({ textDocument, target, takeOver, digest }) => {
    const { value = [] } = await manifestsOf(textDocument.uri);
    if (value.length === 0) return refusal("The file has nothing to apply.");
    if (digest !== undefined && digest !== digestOf(value))
      return refusal("The file has changed since you confirmed. Apply it again.");
    const result = await applyAll(shell.connect(target), value, takeOver);
    if (value.some((manifest) => stringAt(manifest, "kind")?.endsWith("Definition"))) facts.refresh();
    return result;
  });
}

function digestOf(manifests: readonly Resource[]): string {
  return createHash("sha256").update(stringifyJson(manifests)).digest("hex");
}

function refusal(message: string): ApplyResult {
  return { applied: [], failure: { kind: "refused", message } };
}
