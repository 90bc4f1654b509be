import { formatPath, objectAt, stringAt, stringsAt, valueAt } from "../../../base/json";
import { nearestTo } from "../../../base/spelling";
import { dataMembersOf } from "../../../cue/shapes/members";
import { isRequired } from "../../../cue/shapes/shape";
import { isObjectName } from "../../../kubernetes/name-syntax";
import { documentSchemas } from "../../../vela/application/document-schema";
import { autoUpdateAnnotation, followsDefinitions, publishVersionAnnotation } from "../../../vela/revision";
import { locateKey, locateValue } from "../../../yaml/navigate";
import { listsField } from "../../shapes";
import { applicationExample } from "../example";
import { ignoredWiring } from "./ignored-wiring";
import { pinnedPatches } from "./pinned-patch";
import { referenceFaults } from "./referred-objects";
import { type ApplicationRule, type Remark, rewriting } from "./rule";
import type { Subject } from "./subject";

export const invalidApplication: ApplicationRule = {
  code: "invalid-application",
  severity: "error",
  summary: "The Application does not decode, or lacks a field that KubeVela needs.",
  details:
    "Mind that YAML reads a bare `no`, `on` or `1.0` as a boolean or a number. Quote it. It is a warning where " +
    "KubeVela goes on without a word: `deploy2env` deploys nothing if a component has `inputs`, `outputs` or " +
    "`scopes`, and only `apply-component` and `deploy` follow a component's `dependsOn` and `inputs`. " +
    "The `apiVersion` `core.oam.dev/v1alpha2`, which only old releases serve, is a warning too.\n\n" +
    "A `type` in an `override` cannot name a revision, such as `web@v1`. A `ref-objects` component needs " +
    "`properties`, and each of its `objects` needs a `resource` and cannot have both `name` and `labelSelector`.",
  example: applicationExample("components: [{name: no, type: example}]"),

  *check(subject) {
    if (!subject.isPartial) yield* absentFields(subject);
    yield* versionFaults(subject);
    yield* metadataFaults(subject);
    yield* ignoredWiring(subject);
    yield* pinnedPatches(subject);
    yield* referenceFaults(subject);
  },
};

function* absentFields(subject: Subject): Generator<Remark> {
  for (const { node, owner, expected, path } of subject.values) {
    if (owner || node.kind !== "map") continue;
    const strangers = Object.keys(node.value).filter((key) => !listsField(expected, key));
    for (const { name } of dataMembersOf(expected).filter(isRequired)) {
      // Resolving a type says when there is none, and a misspelt key is reported as such.
      if ((node.value[name] ?? null) !== null || name === "type" || nearestTo(name, strangers)) continue;
      yield {
        location: locateKey(subject.node, path),
        message: `${formatPath([...path, name])} is required.`,
      };
    }
  }
}

function* versionFaults(subject: Subject): Generator<Remark> {
  const { node, kind } = subject;
  if (kind === "Case") return;
  const [served] = stringsAt(documentSchemas[kind], "properties", "apiVersion", "enum");
  const written = stringAt(node.value, "apiVersion");
  if (served === undefined || written === served) return;
  const location = locateValue(node, ["apiVersion"]);
  yield {
    location,
    message: `KubeVela serves the kind ${kind} as ${served}, not as ${written}.`,
    severity: written === "core.oam.dev/v1alpha2" ? "warning" : undefined,
    fixes: rewriting(subject, location, served),
  };
}

function* metadataFaults({ node, isPartial }: Subject): Generator<Remark> {
  const metadata = objectAt(node.value, "metadata");
  const name = stringAt(metadata, "name");
  const location = locateValue(node, ["metadata", "name"]);
  if (name && !isObjectName(name))
    yield {
      location,
      message: `The name ${name} may have only lowercase letters, digits, and - or . between them.`,
    };
  const namespace = stringAt(metadata, "namespace");
  if (namespace && (!isObjectName(namespace) || namespace.includes("."))) {
    const message = `The namespace ${namespace} may have only lowercase letters, digits, and - between them.`;
    yield { location: locateValue(node, ["metadata", "namespace"]), message };
  }
  if (metadata && !isPartial && (metadata.name ?? metadata.generateName ?? "") === "")
    yield { location, message: "metadata.name is required." };

  if (followsDefinitions(node.value) && valueAt(metadata, "annotations", publishVersionAnnotation)) {
    const message = "KubeVela refuses autoUpdate together with publishVersion.";
    yield { location: locateKey(node, ["metadata", "annotations", autoUpdateAnnotation]), message };
  }
}
