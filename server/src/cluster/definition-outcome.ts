/**
 * What the controller has made of a definition. Its status cannot be taken at its word: it has no
 * `observedGeneration`, a false `Synced` outlasts the fix, and `configMapRef` outlasts an error. The schema of
 * the very revision that holds the spec is the proof.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, listAt, stringAt, valueAt } from "../base/json";
import { messageOf } from "../base/problem";
import type { DefinitionOutcome, ResourceName } from "../protocol";
import type { Resource } from "../vela/model";
import { declaredRevision, revisionAnnotation, snapshotIn } from "../vela/revision";
import type { ClusterConnection } from "./connection";
import { isSameSpec } from "../vela/application/stored-spec";
import { objectPath } from "./paths";
import { readIfPresent } from "./read";
import { velaApiVersion } from "./resources";

/** Gives an object of the definition's namespace. */
export type Read = (kind: string, name: string) => Promise<Resource | undefined>;

export interface Reading {
  readonly outcome: DefinitionOutcome;
  /** The controller may still be at work, so `outcome` holds only if nothing more happens. */
  readonly isProvisional: boolean;
}

const pauseMs = 200;

export function hasRevisions(resource: Resource): boolean {
  return /^(Component|Trait|Policy|WorkflowStep)Definition$/.test(stringAt(resource, "kind") ?? "");
}

/** `before` is the definition as it was before the apply. */
export async function awaitDefinition(
  connection: ClusterConnection,
  resource: ResourceName,
  before: Resource | undefined,
  patienceMs: number,
): Promise<DefinitionOutcome> {
  const read: Read = (kind, name) => {
    const apiVersion = kind === "ConfigMap" ? "v1" : velaApiVersion;
    return readIfPresent(
      connection,
      objectPath(apiVersion, `${kind.toLowerCase()}s`, resource.namespace, name),
    );
  };
  const deadline = Date.now() + patienceMs;
  try {
    for (; ; await sleep(pauseMs)) {
      const { outcome, isProvisional } = await readOutcome(read, resource, before);
      if (!isProvisional || Date.now() >= deadline) return outcome;
    }
  } catch (error) {
    return {
      state: "unknown",
      message: `The revision of ${resource.name} cannot be read. ${messageOf(error)}`,
    };
  }
}

export async function readOutcome(
  read: Read,
  { kind, name }: Pick<ResourceName, "kind" | "name">,
  before: Resource | undefined,
): Promise<Reading> {
  const definition = await read(kind, name);
  const declared = declaredRevision(
    stringAt(definition, "spec", "version"),
    stringAt(definition, "metadata", "annotations", revisionAnnotation),
  );
  const revision = declared
    ? `${name}-v${declared}`
    : stringAt(definition, "status", "latestRevision", "name");
  const snapshot = revision === undefined ? undefined : await read("DefinitionRevision", revision);
  const kept = snapshot && valueAt(snapshot, "spec", snapshotIn(snapshot)?.field ?? "", "spec");
  const isCurrent = snapshot !== undefined && isSameSpec(pruned(kept), pruned(definition?.spec));
  const reading = (state: DefinitionOutcome["state"], message: string, isProvisional = false): Reading => ({
    outcome: { state, revision: isCurrent ? revision : undefined, message },
    isProvisional,
  });

  if (declared && snapshot && !isCurrent) {
    const advice = "Applications that name it do not get this edit. Give the definition a new version.";
    return reading("failed", `The revision ${revision} already holds another spec. ${advice}`);
  }
  if (isCurrent) {
    const schema = await read(
      "ConfigMap",
      `${kind.replace("Definition", "").toLowerCase()}-schema-${revision}`,
    );
    // One may be left from a deleted definition of the same name.
    const owner = stringAt(schema, "metadata", "ownerReferences", 0, "uid");
    if (schema && (owner === undefined || owner === stringAt(snapshot, "metadata", "uid")))
      return reading("ready", `${name} is now at revision ${revision}.`);
  }
  const complaint = complaintOf(definition);
  const isOld = isDeepStrictEqual(complaint, complaintOf(before));
  if (complaint !== undefined && (isCurrent || !isOld)) {
    const cause = (stringAt(complaint, "message") ?? "").replace(
      /^cannot store capability .*? in ConfigMap: (failed to generate OpenAPI v3 JSON schema for capability \S+: )?/,
      "",
    );
    const lead = isCurrent ? `The revision ${revision} has no schema` : `${name} has no new revision`;
    const rest = stringAt(definition, "status", "configMapRef")
      ? " The cluster keeps an earlier schema."
      : "";
    // The controller does not write the same error again, so only time tells a repeat from a leftover.
    return reading("failed", `${lead}: ${cause}.${rest}`, isOld);
  }
  const missing = isCurrent
    ? `The revision ${revision} has no schema yet`
    : `${name} has no revision for this spec`;
  return reading(
    "unknown",
    `${missing}: no controller has answered. Check that KubeVela's controller runs.`,
    true,
  );
}

function complaintOf(definition: Resource | undefined): Json | undefined {
  return listAt(definition, "status", "conditions").find(
    (each) => stringAt(each, "type") === "Synced" && stringAt(each, "status") === "False",
  );
}

/** The controller's copy has an empty struct for each one that the definition leaves out. */
function pruned(value: Json | undefined): Json | undefined {
  if (!isObject(value)) return value;
  const fields = Object.entries(value).flatMap(([key, each]): [string, Json][] => {
    const kept = pruned(each);
    return kept ? [[key, kept]] : [];
  });
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}
