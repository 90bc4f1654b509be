/** Imports manifests, and renders what comes of it. */
import assert from "node:assert/strict";
import { type Json, type JsonObject, stringifyJson } from "../../server/src/base/json";
import { MappedText } from "../../server/src/base/mapped-text";
import { diagnoseFile } from "../../server/src/features/diagnostics";
import { importManifests } from "../../server/src/features/import";
import { render } from "../../server/src/features/render";
import { projectOf } from "./core";

export function importOf(text: string, name?: string) {
  const { core } = projectOf({ "empty.yaml": "" });
  return importManifests(core, [MappedText.ofFile("file:///project/manifests.yaml", text)], name);
}

/** The definition for the manifests, and the objects and diagnostics of an Application that uses it. */
export async function roundTrip(manifests: string, component: string, properties?: Json) {
  const { value, problems: remarks } = await importOf(manifests, "imported");
  assert.ok(value, remarks[0]?.message);
  const { workspace, core, file, item } = projectOf({
    "imported.cue": value.text,
    "app.yaml": stringifyJson({
      apiVersion: "core.oam.dev/v1beta1",
      kind: "Application",
      metadata: { name: "app" },
      spec: { components: [{ name: component, type: "imported", properties }] },
    }),
  });
  const rendered = await render(core, item);
  assert.ok(rendered.value, `${rendered.problems[0]?.message}\n${value.text}`);
  const definition = workspace.file("file:///project/imported.cue")!;
  return {
    text: value.text,
    remarks,
    // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into the objects freely
    objects: rendered.value.data as any[],
    diagnose: async () => [...(await diagnoseFile(core, definition)), ...(await diagnoseFile(core, file))],
  };
}

const addedLabels = [
  ...["name", "component", "appRevision", "namespace", "resourceType"].map((key) => `app.oam.dev/${key}`),
  ...["workload.oam.dev/type", "trait.oam.dev/type", "trait.oam.dev/resource"],
];

/** Without what KubeVela adds to every object, if the Application is in `default`. */
export function bare({ metadata, ...rest }: JsonObject) {
  const { labels, annotations, namespace = "default", ...others } = metadata as Record<string, object>;
  const own = Object.entries(labels ?? {}).filter(([key]) => !addedLabels.includes(key));
  return {
    ...rest,
    metadata: { ...others, namespace, labels: Object.fromEntries(own), annotations: annotations ?? {} },
  };
}
