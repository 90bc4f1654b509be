import assert from "node:assert/strict";
import { diagnoseFile } from "../../server/src/features/diagnostics";
import { applyApplicationRules } from "../../server/src/features/rules/application";
import { subjectOf } from "../../server/src/features/rules/application/subject";
import { uriOf } from "../../server/src/host/disk";
import { findDefinition } from "../../server/src/vela/application/resolve";
import { sitesOfApplication } from "../../server/src/vela/application/sites";
import type { Application, Catalog } from "../../server/src/vela/model";
import { readVelaFile } from "../../server/src/vela/read";
import { nodeAt } from "../../server/src/yaml/navigate";
import type { YamlEntry, YamlNode } from "../../server/src/yaml/node";
import { projectOn } from "../support/core";
import { corpusPath, corpusRows, corpusSuite } from "../support/corpus";

/** Each was read against its definition, or is one that KubeVela or an API server refuses. */
const realFaults = {
  "1.11": [
    "doc-apply-application removed-api-version",
    "doc-apply-component removed-api-version",
    "doc-apply-object unknown-name",
    "doc-check-metrics unguarded-optional",
    "doc-check-metrics unknown-property",
    "doc-check-metrics unused-component",
    "doc-create-config invalid-application",
    "doc-daemon inapplicable-trait",
    "doc-depends-on-app removed-api-version",
    "doc-depends-on-app unused-component",
    "doc-export-service missing-property",
    "doc-k8s-update-strategy-2 inapplicable-trait",
    "doc-k8s-update-strategy-2 refused-object",
    "doc-notification invalid-property",
    "doc-notification removed-api-version",
    "doc-read-config invalid-application",
    "doc-service-binding invalid-property",
    "doc-topologyspreadconstraints refused-object",
    "e2e-gateway duplicate-name",
    "e2e-hpa unknown-property",
    "e2e-nocalhost duplicate-name",
    "e2e-pure-ingress removed-api-version",
    "e2e-read-config unused-component",
    "e2e-read-object unused-component",
    "multicluster-bad-resource invalid-application",
    "multicluster-example-vela-cli-tool-test-app invalid-application",
    "multicluster-gc-policy-change invalid-application",
    "multicluster-with-env-and-storage invalid-application",
  ],
  "1.1": ["multi-cluster-health-policy unknown-property"],
  terraform: ["doc-generate-jdbc-connection invalid-output", "doc-generate-jdbc-connection unused-component"],
  pipeline: [
    "context refused-object",
    "errs-raised refused-by-definition",
    "override broad-override",
    "patch-outputs refused-object",
    "scalars yaml-surprise",
  ],
};

interface Schema {
  properties?: Record<string, Schema>;
  items?: Schema;
}

let schemas: Map<string, Schema> | undefined;

/** The written properties that are in the schema which KubeVela itself made of their definition. */
function declaredIn(application: Application, catalog: Catalog) {
  schemas ??= new Map(corpusRows("schemas").map((row) => [uriOf(corpusPath(row.definition)), row.schema]));
  return sitesOfApplication(application).flatMap(({ kind, node, targets }) => {
    const definition = targets[0] && findDefinition(catalog, kind, targets[0]).value;
    return entriesIn(nodeAt(node, "properties"), definition && schemas!.get(definition.location.uri));
  });
}

function entriesIn(node?: YamlNode, schema?: Schema): YamlEntry[] {
  if (node?.kind === "list") return node.items.flatMap((item) => entriesIn(item, schema?.items));
  return (node?.kind === "map" ? node.entries : []).flatMap((entry) => {
    const field = schema?.properties?.[entry.key];
    return field ? [entry, ...entriesIn(entry.node, field)] : [];
  });
}

corpusSuite("the corpus's Applications", function () {
  this.timeout(240_000);
  for (const [set, expected] of Object.entries(realFaults)) {
    const folder = corpusPath("applications", set);
    const open = () => projectOn([folder], [corpusPath("definitions", set), corpusPath("definitions/1.11")]);

    test(`${set}: there is no false alarm`, async () => {
      const { core, workspace } = await open();
      const found = new Set();
      for (const file of workspace.filesWithin(uriOf(folder)))
        for (const { severity, code } of await diagnoseFile(core, file))
          if (severity === "error" || severity === "warning")
            found.add(`${/([^/]+)\.yaml$/.exec(file.source.uri)![1]} ${code}`);
      assert.deepEqual(found, new Set(expected));
    });

    test(`${set}: a doubled letter in any declared property is flagged`, async () => {
      const { workspace } = await open();
      const missed = [];
      let tried = 0;
      for (const file of workspace.filesWithin(uriOf(folder))) {
        const { uri, text } = file.source;
        for (const entry of file.applications.flatMap((each) => declaredIn(each, workspace))) {
          const { start, end } = entry.keyLocation.span;
          const at = start + 1 + (tried++ % (end - start - 1));
          const damaged = readVelaFile(uri, text.slice(0, at) + text[at] + text.slice(at), "yaml");
          const found = damaged.applications.flatMap((each) =>
            applyApplicationRules(subjectOf(damaged, each, workspace)),
          );
          if (
            !found.some(
              ({ code, severity, location }) =>
                code === "unknown-property" && severity === "warning" && location.span.start === start,
            )
          )
            missed.push(`${uri.split("/").at(-1)} ${entry.key}`);
        }
      }
      assert.ok(tried > 0);
      if (process.env.VELA_RUNS) console.log(`${tried} names`);
      assert.deepEqual(missed, []);
    });
  }
});
