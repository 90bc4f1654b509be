/** Live objects, revisions and step outputs as text. Secrets are hidden unless asked for, and nothing is kept. */
import { isUtf8 } from "node:buffer";
import { type Json, objectAt, stringAt, valueAt } from "../../base/json";
import type { Evaluator } from "../../cue/engine/evaluator";
import { hideSecrets } from "../../features/hide-secrets";
import { applicationOf, renderRevision } from "../../features/revision-objects";
import { cueComment, stepOutputs } from "../../features/step-outputs";
import { comment, documents } from "../../features/text";
import type { ClusterDocument, LiveName } from "../../protocol";
import { hubCluster } from "../../vela/application/placements";
import type { Resource } from "../../vela/model";
import { writeYaml } from "../../yaml/write";
import { decompressed } from "../compression";
import type { ClusterConnection } from "../connection";
import { readNamed, type Reader } from "../live/reader";
import { contextOfHub } from "../hub-context";
import { objectPath } from "../paths";
import { readIfPresent } from "../read";
import { isApplication, resourcePath, velaApiVersion } from "../resources";
import { liveNameOf, readApplication } from "./application";
import { followApplication } from "./follower";
import { findRevision } from "./history";

interface Text {
  readonly text: string;
  readonly hasSecrets: boolean;
}

type Of<Type> = Extract<ClusterDocument, { type: Type }>;

export class DocumentReader {
  constructor(
    private readonly connection: ClusterConnection,
    private readonly evaluator: Evaluator,
    private readonly reveal: boolean,
  ) {}

  read(document: ClusterDocument): Promise<Text> {
    if (document.type === "object") return this.object(document.object);
    return document.type === "outputs" ? this.outputs(document) : this.revision(document);
  }

  private async object(name: LiveName): Promise<Text> {
    const { kind, namespace, cluster, apiVersion } = name;
    const { context } = this.connection.target;
    const title = `${kind} ${namespace && `${namespace}/`}${name.name} in ${context}${cluster === hubCluster ? "" : `, on ${cluster}`}`;
    const found = await readIfPresent(this.connection, await resourcePath(this.connection, name), cluster);
    if (found === undefined) return { text: comment(`${title} does not exist.`), hasSecrets: false };

    const object = apiVersion.startsWith("core.oam.dev/") ? decompressed(found) : found;
    delete objectAt(object, "metadata")?.managedFields;
    const revision =
      kind === "ApplicationRevision"
        ? object
        : isApplication(name)
          ? await this.latestRevision(object, cluster)
          : undefined;
    const made =
      revision && (await renderRevision(this.evaluator, revision)).objects.map(({ resource }) => resource);
    const { value, hasSecrets } = this.guard(object, made);
    const decoded = this.reveal && apiVersion === "v1" && kind === "Secret" ? decodedData(object) : "";
    return {
      text: comment(`${title}.`, ...this.notice(hasSecrets)) + writeYaml(value) + decoded,
      hasSecrets,
    };
  }

  /** Rendering it tells which properties end up in a Secret. */
  private async latestRevision(application: Resource, cluster: string): Promise<Resource | undefined> {
    const name = stringAt(application, "status", "latestRevision", "name");
    if (name === undefined) return undefined;
    const namespace = stringAt(application, "metadata", "namespace");
    const path = objectPath(velaApiVersion, "applicationrevisions", namespace, name);
    const revision = await readIfPresent(this.connection, path, cluster).catch(() => undefined);
    return revision && decompressed(revision);
  }

  private async revision({ application, revision, part }: Of<"revision">): Promise<Text> {
    const { resource } = await findRevision(this.connection, application, revision);
    const { objects, notes } = await renderRevision(
      this.evaluator,
      resource,
      await contextOfHub(this.connection),
    );
    const [recorded, made] = [applicationOf(resource), objects.map((each) => each.resource)];
    if (part === "application") {
      const { name = "", namespace = "", labels, annotations } = objectAt(recorded, "metadata") ?? {};
      const written = Object.entries(objectAt(annotations) ?? {}).filter(
        ([key]) => !key.endsWith("/last-applied-configuration"),
      );
      const metadata = {
        name,
        namespace,
        ...(labels && { labels }),
        ...(written.length > 0 && { annotations: Object.fromEntries(written) }),
      };
      const { value, hasSecrets } = this.guard({ ...recorded, metadata }, made);
      return {
        text: comment(`The Application in ${revision}.`, ...this.notice(hasSecrets)) + writeYaml(value),
        hasSecrets,
      };
    }
    const { value, hasSecrets } = this.guard({ made, notes: [...notes] }, recorded);
    const heading = comment(
      `What ${revision} renders, with the definitions that it recorded.`,
      ...notes.map((_, index) => stringAt(value, "notes", index) ?? ""),
      ...this.notice(hasSecrets),
    );
    const texts = objects.map(({ placement: { cluster } }, index) => {
      const place =
        cluster === hubCluster
          ? ""
          : comment(typeof cluster === "string" ? `On ${cluster}` : "On each selected cluster");
      return place + writeYaml(valueAt(value, "made", index) ?? null, { sortKeys: true });
    });
    return { text: heading + documents(texts), hasSecrets };
  }

  private async outputs({ application: identity, step }: Of<"outputs">): Promise<Text> {
    const application = await readApplication(this.connection, identity);
    const backend = contextBackendOf(application);
    const store =
      backend &&
      (await readIfPresent(this.connection, objectPath("v1", "configmaps", backend.namespace, backend.name)));
    // The spec may have been edited since, and may only refer to its Workflow.
    const revision = await this.latestRevision(application, hubCluster);
    const spec = objectAt(revision, "spec", "application", "spec") ?? objectAt(application, "spec");
    const workflow = stringAt(spec, "workflow", "ref")
      ? valueAt(revision, "spec", "workflow")
      : spec?.workflow;
    const { text, hasSecrets } = stepOutputs(
      stringAt(store, "data", "vars") ?? "",
      { ...spec, workflow: workflow ?? null },
      { step, reveal: this.reveal },
    );
    const title = `The outputs of ${step === undefined ? "the steps" : `the step ${step}`} of ${identity.name}.`;
    return { text: `${cueComment(title, ...this.notice(hasSecrets))}\n${text}`, hasSecrets };
  }

  private guard(value: Json, related?: Json): { value: Json; hasSecrets: boolean } {
    const hidden = hideSecrets(value, related);
    return this.reveal ? { ...hidden, value } : hidden;
  }

  private notice(hasSecrets: boolean): string[] {
    if (!hasSecrets) return [];
    return [this.reveal ? "Secret values are SHOWN." : "Values that may be secret are hidden."];
  }
}

/** A Secret's values as text. It is a comment, so that the document stays what the cluster has. */
function decodedData(secret: Resource): string {
  const entries = Object.keys(objectAt(secret, "data") ?? {}).map((key): [string, string] => {
    const bytes = Buffer.from(stringAt(secret, "data", key) ?? "", "base64");
    return [key, isUtf8(bytes) ? bytes.toString() : `(${bytes.length} bytes, not text)`];
  });
  if (entries.length === 0) return "";
  return comment("The data, decoded:", ...writeYaml(Object.fromEntries(entries)).trimEnd().split("\n"));
}

/** Reads what the document is made from, so that a change of that is noticed. */
export function watchDocument(document: ClusterDocument, reader: Reader): void {
  if (document.type === "object") {
    readNamed(reader, document.object);
  } else if (document.type === "revision") {
    readNamed(reader, {
      ...liveNameOf(document.application),
      kind: "ApplicationRevision",
      name: document.revision,
    });
  } else {
    const { application } = followApplication(reader, document.application);
    const backend = application && contextBackendOf(application);
    if (backend) readNamed(reader, backend);
  }
}

function contextBackendOf({ metadata, status }: Resource): LiveName | undefined {
  const name = stringAt(status, "workflow", "contextBackend", "name");
  const namespace = stringAt(metadata, "namespace") ?? "";
  return name ? { cluster: hubCluster, apiVersion: "v1", kind: "ConfigMap", namespace, name } : undefined;
}
