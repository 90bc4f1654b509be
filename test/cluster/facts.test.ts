import assert from "node:assert/strict";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { listKeys } from "../../scripts/list-keys";
import { readCrds, readPackages, readVersion } from "../../server/src/cluster/facts";
import type { ClusterConnection } from "../../server/src/cluster/connection";
import { readDefinitions } from "../../server/src/cluster/facts-definitions";
import { builtInsIn } from "../../server/src/host/built-in-kinds";
import { unwatchRequest, watchApplicationsRequest } from "../../server/src/protocol";
import { yamlComponent } from "../support/charts";
import { clusterSuite, eventually, type TestCluster } from "../support/cluster";
import { dist } from "../support/engine";
import { startServer } from "../support/lsp";
import { application } from "../support/sources";
import { component, crd } from "../unit/kubernetes/support";
import { connect, useCluster } from "./fixtures";

const packageCrd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "packages.cue.oam.dev" },
  spec: {
    group: "cue.oam.dev",
    scope: "Namespaced",
    names: { kind: "Package", plural: "packages" },
    versions: [
      {
        name: "v1alpha1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      },
    ],
  },
};

const glaze = {
  apiVersion: "cue.oam.dev/v1alpha1",
  kind: "Package",
  metadata: { name: "glaze", namespace: "vela-system" },
  spec: { path: "ext/glaze", templates: { "glaze.cue": "package glaze" } },
};

const labels = { "controller.oam.dev/name": "vela-core" };
const controller = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "vela-core", namespace: "vela-system", labels },
  spec: {
    selector: { matchLabels: labels },
    template: {
      metadata: { labels },
      spec: { containers: [{ name: "core", image: "registry:5000/vela-core:v1.10.3" }] },
    },
  },
};

const readFacts = async (connection: ClusterConnection) => ({
  crds: await readCrds(connection),
  packages: await readPackages(connection),
  version: await readVersion(connection),
});

clusterSuite("what a real API server tells of its kinds", function () {
  this.timeout(180_000);
  let cluster: TestCluster;
  useCluster((started) => (cluster = started));

  suiteSetup(async () => {
    for (const object of [parse(crd), packageCrd, glaze, controller])
      await eventually(() =>
        cluster.kubectl(["apply", "--server-side", "--force-conflicts", "-f", "-"], object),
      );
  });

  test("its CRDs, packages and version of KubeVela are read", async () => {
    const { crds, packages, version } = await readFacts(connect(cluster));
    assert.ok(JSON.stringify(crds).includes("kilns.pottery.example"));
    assert.deepEqual(
      packages.map(({ spec }) => spec),
      [glaze.spec],
    );
    assert.equal(version, "1.10.3");
  });

  test("what is forbidden is empty", async () => {
    assert.deepEqual(await readFacts(connect(cluster, "guest")), {
      crds: [],
      packages: [],
      version: undefined,
    });
  });

  test("a custom kind is checked while connected, and only then", async () => {
    const server = await startServer({ env: cluster.env });
    const uri = pathToFileURL(path.join(cluster.home, "kiln.cue")).href;
    const isFlagged = (flagged: boolean) =>
      server.diagnostics(
        uri,
        (all) => all.some(({ code }) => code === "unknown-kubernetes-field") === flagged,
      );
    const watch = (context: string) =>
      server.connection.sendRequest(watchApplicationsRequest, {
        id: 1,
        target: connect(cluster, context).target,
      });
    try {
      await server.open(
        uri,
        component(`output: {apiVersion: "pottery.example/v1", kind: "Kiln", spec: degree: 1}`),
      );
      await isFlagged(false);
      await watch("test");
      assert.match(JSON.stringify(await isFlagged(true)), /Did you mean degrees/);
      await watch("guest");
      await isFlagged(false);
      await watch("test");
      await isFlagged(true);
      await server.connection.sendRequest(unwatchRequest, { id: 1 });
      await isFlagged(false);
    } finally {
      await server.stop();
    }
  });

  test("its definitions and revisions answer, and still do without it", async () => {
    const old = parse(yamlComponent("kiln", "first"));
    const spec = { definitionType: "Component", revision: 1, revisionHash: "a", componentDefinition: old };
    const revision = {
      ...old,
      kind: "DefinitionRevision",
      metadata: { ...old.metadata, name: "kiln-v1" },
      spec,
    };
    for (const object of [parse(yamlComponent("kiln", "second")), revision])
      await cluster.kubectl(["apply", "-f", "-"], object);
    assert.equal(await readDefinitions(connect(cluster, "guest")), undefined);

    const { target } = connect(cluster);
    const uri = pathToFileURL(path.join(cluster.home, "app.yaml")).href;
    const app = application("\n  components: [{name: a, type: kiln}, {name: b, type: kiln@v1}]");
    for (const isOnline of [true, false]) {
      const env = { ...cluster.env, XDG_CACHE_HOME: cluster.home };
      const server = await startServer({ env, settings: isOnline ? {} : { lastCluster: target } });
      try {
        await server.open(uri, app);
        if (isOnline) await server.connection.sendRequest(watchApplicationsRequest, { id: 1, target });
        await server.diagnostics(uri, (all) => all.length === 0);
        const preview = await server.connection.sendRequest("kubevela/preview", { textDocument: { uri } });
        assert.match((preview as { text: string }).text, /mark: second.*mark: first/s);
      } finally {
        await server.stop();
      }
    }
  });

  test("the built-in kinds have its fields, types, enums and list keys", async () => {
    const { definitions } = JSON.parse(await cluster.kubectl(["get", "--raw", "/openapi/v2"]));
    const { kinds, types } = builtInsIn(dist)();
    const differences: string[] = [];
    const compared = new Set<string>();
    const keyed = new Set<string>();

    // eslint-disable-next-line @typescript-eslint/no-explicit-any -- schemas are walked freely
    function compare(ours: any, theirs: any, place: string) {
      if (ours === undefined) return void differences.push(`${place} is missing`);
      const key = ours["x-kubernetes-patch-merge-key"];
      if (key) keyed.add(place);
      if (
        key &&
        key !== (theirs["x-kubernetes-patch-merge-key"] ?? theirs["x-kubernetes-list-map-keys"]?.[0])
      )
        differences.push(`${place} is not keyed by ${key}`);
      if (ours.$ref) {
        if (compared.has(ours.$ref)) return;
        compared.add(ours.$ref);
        return compare(types[ours.$ref], theirs, ours.$ref);
      }
      if (theirs.$ref) return compare(ours, definitions[theirs.$ref.split("/").at(-1)], place);
      if (ours.type && ours.type !== theirs.type) differences.push(`${place} is ${theirs.type}`);
      for (const value of (ours.enum && theirs.enum) ?? [])
        if (!ours.enum.includes(value)) differences.push(`${place} lacks ${value}`);
      for (const part of ["items", "additionalProperties"])
        if (ours[part]) compare(ours[part], theirs[part], place);
      for (const [name, each] of Object.entries(theirs.properties ?? {}))
        compare(ours.properties?.[name], each, `${place}.${name}`);
    }

    for (const name of Object.keys(definitions)) {
      const [served] = definitions[name]["x-kubernetes-group-version-kind"] ?? [];
      const apiVersion = served?.group ? `${served.group}/${served.version}` : served?.version;
      const ours = kinds.find((each) => each.apiVersion === apiVersion && each.kind === served.kind);
      if (ours) compare(ours.schema, { $ref: name }, name);
    }
    assert.deepEqual(differences, []);
    assert.ok(compared.size > 500, `Only ${compared.size} types were compared.`);
    const listed = Object.entries(listKeys).flatMap(([type, keys]) =>
      Object.keys(keys).map((name) => `${type}.${name}`),
    );
    assert.deepEqual([...keyed].sort(), listed.sort());
  });
});
