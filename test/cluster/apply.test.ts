import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { planRollback, rollBack } from "../../server/src/cluster/actions/rollback";
import { applyAll } from "../../server/src/cluster/apply";
import { swallowedEdit } from "../../server/src/cluster/publish-version";
import { clusterSuite, eventually, statusOf, type TestCluster } from "../support/cluster";
import { application, connect, connectAs, useCluster } from "./fixtures";

clusterSuite("applying to a real API server", () => {
  let cluster: TestCluster;
  useCluster((started) => (cluster = started));

  async function apply(manifest, { connection = connect(cluster), takeOver = [] } = {}) {
    const { applied, failure } = await applyAll(connection, [manifest], { takeOver });
    assert.equal(failure, undefined);
    return applied[0];
  }

  async function refusal(manifest, connection = connect(cluster)) {
    const { failure } = await applyAll(connection, [manifest]);
    assert.ok(failure);
    return failure;
  }

  /** Writes as the `vela` command does: not server-side, and under its own name. */
  const createAs = (manager: string, manifest: object) =>
    cluster.kubectl(["create", `--field-manager=${manager}`, "-f", "-"], manifest);

  /** Keeps a revision as the controller would, and makes it the current one. */
  async function keep(manifest, number: number, recorded = {}) {
    const { name } = manifest.metadata;
    await cluster.api("POST", "/apis/core.oam.dev/v1beta1/namespaces/default/applicationrevisions", {
      apiVersion: "core.oam.dev/v1beta1",
      kind: "ApplicationRevision",
      metadata: { ...manifest.metadata, name: `${name}-v${number}`, labels: { "app.oam.dev/name": name } },
      spec: { application: manifest, ...recorded },
    });
    await cluster.patchStatus(name, statusOf(`${name}-v${number}`, [{ name: "web", healthy: true }]));
  }

  /** A connection that notes each request which could change something. */
  function recording() {
    const connection = connect(cluster);
    const send = connection.send.bind(connection);
    const writes: string[] = [];
    connection.send = (request) => {
      if ((request.patch ?? request.write) && !request.query?.dryRun) writes.push(request.path);
      return send(request);
    };
    return { connection, writes };
  }

  test("tells created, unchanged and changed apart", async () => {
    assert.equal((await apply(application("shop"))).change, "created");
    await cluster.patchStatus("shop", statusOf("shop-v1", [{ name: "web", healthy: true }]));
    const before = await cluster.get("application", "shop");
    assert.equal((await apply(application("shop"))).change, "unchanged");
    assert.deepEqual(await cluster.get("application", "shop"), before);

    const { change, uid, generation } = await apply(application("shop", { image: "shop:2" }));
    assert.deepEqual([change, uid, generation], ["changed", before.metadata.uid, 2]);
    const labelled = application("shop", { image: "shop:2", metadata: { labels: { team: "a" } } });
    assert.equal((await apply(labelled)).change, "changed");
  });

  test("puts a definition in vela-system, an Application in the context's namespace", async () => {
    const team = { apiVersion: "v1", kind: "Namespace", metadata: { name: "team" } };
    const trait = {
      apiVersion: "core.oam.dev/v1beta1",
      kind: "TraitDefinition",
      metadata: { name: "owner" },
    };
    const manifests = [
      team,
      trait,
      application("a"),
      application("b", { metadata: { namespace: "default" } }),
    ];
    assert.equal((await applyAll(connect(cluster, "test", "team"), manifests)).failure, undefined);
    await cluster.get("traitdefinition", "owner", "vela-system");
    await cluster.get("application", "a", "team");
    await cluster.get("application", "b", "default");
  });

  test("drops no field and rounds no number", async () => {
    const spec = { podSelector: {}, ingress: [{ from: [{ podSelector: { matchLabels: { app: "a" } } }] }] };
    await apply({ apiVersion: "networking.k8s.io/v1", kind: "NetworkPolicy", metadata: { name: "a" }, spec });
    assert.deepEqual((await cluster.get("networkpolicy", "a")).spec.ingress, spec.ingress);

    const components = [
      { name: "web", type: "webservice", properties: { id: 9007199254740993n, on: "yes" } },
    ];
    await apply(application("exact", { spec: { components } }));
    const stored = await cluster.kubectl(["get", "application", "exact", "-o=jsonpath={..properties}"]);
    assert.match(stored, /{"id":9007199254740993,"on":"yes"}/);
  });

  test("removes a field that was removed from the file", async () => {
    await apply(application("shrinks", { spec: { policies: [{ name: "debug", type: "debug" }] } }));
    await apply(application("shrinks"));
    assert.deepEqual((await cluster.get("application", "shrinks")).spec, application("shrinks").spec);
  });

  test("sends no write for what is unchanged, whoever made it", async () => {
    const { connection, writes } = recording();
    const service = {
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: "same" },
      spec: { ports: [{ port: 80 }] },
    };
    await createAs("argocd", service);
    await createAs("vela", application("same", { metadata: { labels: { "oam.dev/render-hash": "1" } } }));
    for (const manifest of [service, application("same"), application("same", { spec: { policies: [] } })])
      assert.equal((await apply(manifest, { connection })).change, "unchanged");
    assert.deepEqual(writes, []);
    await apply(application("same", { spec: { workflow: {} } }), { connection });
    assert.notDeepEqual(writes, []);
  });

  suite("after vela up", () => {
    const made = (name: string) =>
      application(name, {
        spec: {
          policies: [{ name: "debug", type: "debug" }],
          workflow: { steps: [{ name: "a", type: "suspend" }] },
        },
        metadata: {
          labels: { team: "a", "oam.dev/render-hash": "1" },
          annotations: { "app.oam.dev/publishVersion": "alpha" },
        },
      });

    test("removes what the file omits, without a question", async () => {
      await createAs("vela", made("upped"));
      await cluster.kubectl(["label", "application", "upped", "bystander=yes"]);
      assert.equal((await apply(application("upped"))).change, "changed");
      const { metadata, spec } = await cluster.get("application", "upped");
      // With its hash left, vela up would take the old file for applied.
      assert.deepEqual(
        [spec, metadata.labels, metadata.annotations],
        [application("upped").spec, { bystander: "yes" }, undefined],
      );
    });

    test("removes what the controller has come to own by writing it back", async () => {
      await createAs(
        "kubevela",
        application("rewritten", {
          spec: { policies: [{ name: "debug", type: "debug" }] },
          metadata: { annotations: { note: "its own" } },
        }),
      );
      await apply(application("rewritten", { image: "shop:2" }));
      const { metadata, spec } = await cluster.get("application", "rewritten");
      assert.deepEqual(
        [spec, metadata.annotations],
        [application("", { image: "shop:2" }).spec, { note: "its own" }],
      );
    });

    test("removes a definition's nested field", async () => {
      const trait = (status: object) => ({
        apiVersion: "core.oam.dev/v1beta1",
        kind: "TraitDefinition",
        metadata: { name: "nested", namespace: "vela-system" },
        spec: { status },
      });
      await createAs("vela", trait({ healthPolicy: "isHealth: true", customStatus: 'message: "a"' }));
      await apply(trait({ healthPolicy: "isHealth: true" }));
      const { spec } = await cluster.get("traitdefinition", "nested", "vela-system");
      assert.deepEqual(spec.status, { healthPolicy: "isHealth: true" });
    });

    test("still asks about another manager's edit, and adopts nothing when it is refused", async () => {
      await createAs("vela", made("mixed"));
      await cluster.kubectl([
        "patch",
        "application",
        "mixed",
        "--type=merge",
        "-p",
        '{"spec":{"components":[]}}',
      ]);
      const { connection, writes } = recording();
      assert.equal(
        (await refusal(application("mixed"), connection)).message,
        '"kubectl-patch" has set spec.components to another value.',
      );
      assert.equal(
        (await refusal(application("mixed", { spec: { polices: [] } }), connection)).kind,
        "refused",
      );
      assert.deepEqual(writes, []);
    });
  });

  test("catches an edit that an unchanged publishVersion would swallow, before it writes anything", async () => {
    const published = (version: string, image: string) =>
      application("pinned", { image, metadata: { annotations: { "app.oam.dev/publishVersion": version } } });
    await apply(published("alpha", "shop:1"));
    const { connection, writes } = recording();
    const { failure } = await applyAll(connection, [application("earlier"), published("alpha", "shop:2")]);
    assert.deepEqual([failure?.kind, failure?.resource?.name, writes], ["swallowed", "pinned", []]);

    const { applied } = await applyAll(connection, [published("alpha", "shop:2")], { storeOnly: true });
    assert.match(applied[0].warnings.join(), /does not deploy.*"alpha"/);
    assert.deepEqual((await apply(published("beta", "shop:3"))).warnings, []);
  });

  test("offers a fresh publishVersion for one that an earlier revision has for another spec", async () => {
    const published = (version: string, image: string) =>
      application("reused", { image, metadata: { annotations: { "app.oam.dev/publishVersion": version } } });
    for (const [index, version] of ["v2", "v3"].entries()) {
      await apply(published(version, version));
      await keep(published(version, version), index + 1);
    }
    const { message, freshVersion } = (await swallowedEdit(connect(cluster), published("v2", "edited")))!;
    assert.deepEqual([/reused-v1 already has/.test(message), freshVersion], [true, "v4"]);
    assert.equal((await refusal(published("v2", "edited"))).kind, "swallowed");
    assert.equal((await apply(published("v2", "v2"))).change, "changed");
  });

  test("says that an Application under autoUpdate is outdated by a definition that it follows", async () => {
    const definition = (version: string) => ({
      apiVersion: "core.oam.dev/v1beta1",
      kind: "ComponentDefinition",
      metadata: { name: "auto", namespace: "vela-system" },
      spec: { version, workload: { type: "autodetects.core.oam.dev" } },
    });
    const metadata = { annotations: { "app.oam.dev/autoUpdate": "true" } };
    for (const [name, type, outdating] of [
      ["latest", "auto", ["1.1.0", "2.0.0"]],
      ["ranged", "auto@v1", ["1.1.0"]],
      ["exact", "auto@v1.0.0", []],
    ] as const) {
      const manifest = application(name, { metadata, spec: { components: [{ name: "web", type }] } });
      await apply(manifest);
      await keep(manifest, 1, { componentDefinitions: { auto: definition("1.0.0") } });
      const found: string[] = [];
      for (const version of ["1.0.0", "1.1.0", "2.0.0"])
        if ((await applyAll(connect(cluster), [definition(version), manifest])).applied[1].outdated)
          found.push(version);
      assert.deepEqual(found, outdating, type);
    }
  });

  test("reads the revision of a failed Application once for its next steps", async () => {
    const definition = (podSpecPath: string) => ({
      apiVersion: "core.oam.dev/v1beta1",
      kind: "ComponentDefinition",
      metadata: { name: "once", namespace: "vela-system" },
      spec: { podSpecPath, workload: { type: "autodetects.core.oam.dev" } },
    });
    const metadata = { annotations: { "app.oam.dev/publishVersion": "v1" } };
    const spec = { components: [{ name: "web", type: "once" }] };
    const manifest = application("ended", { metadata, spec });
    await applyAll(connect(cluster), [definition("b"), manifest]);
    await keep(manifest, 1, { componentDefinitions: { once: definition("a") } });
    await cluster.patchStatus("ended", { status: "workflowFailed", workflow: { appRevision: "v1" } });

    const connection = connect(cluster);
    const send = connection.send.bind(connection);
    let reads = 0;
    connection.send = (request) => {
      if (request.path.endsWith("/ended-v1")) reads++;
      return send(request);
    };
    const { nextSteps } = await applyAll(connection, [definition("a"), manifest]);
    assert.deepEqual([nextSteps?.map(({ remedies }) => remedies), reads], [[["restart"]], 1]);
  });

  test("refuses the same resource twice, before it writes anything", async () => {
    const { connection, writes } = recording();
    const again = application("double", { image: "shop:2", metadata: { namespace: "default" } });
    const { failure } = await applyAll(connection, [application("double"), again]);
    assert.deepEqual([failure?.message, writes], ["The file has Application double twice. Remove one.", []]);
  });

  test("stops at the first failure", async () => {
    const manifests = [application("first"), application("Bad_Name"), application("third")];
    const { applied, failure } = await applyAll(connect(cluster), manifests);
    assert.deepEqual([applied.length, failure?.resource?.name], [1, "Bad_Name"]);
    await assert.rejects(cluster.get("application", "third"), /NotFound/);
  });

  suite("conflicts", () => {
    const extras = {
      spec: {
        policies: [{ name: "debug", type: "debug" }],
        workflow: { steps: [{ name: "wait", type: "suspend" }] },
      },
      metadata: { annotations: { "app.oam.dev/publishVersion": "alpha" }, finalizers: ["example.com/keep"] },
    };

    test("are explained, and nothing is written", async () => {
      await createAs("argocd", application("theirs"));
      const before = await cluster.get("application", "theirs");
      const { kind, message } = await refusal(application("theirs", { image: "shop:2" }));
      assert.deepEqual([kind, message], ["conflict", '"argocd" has set spec.components to another value.']);
      assert.deepEqual(await cluster.get("application", "theirs"), before);
    });

    test("are found before an earlier resource is written", async () => {
      await createAs("argocd", application("later"));
      const { connection, writes } = recording();
      const manifests = [application("sooner"), application("later", { image: "shop:2" })];
      const { failure } = await applyAll(connection, manifests);
      assert.deepEqual([failure?.kind, failure?.resource?.name, writes], ["conflict", "later", []]);
    });

    test("include a label that kubectl apply set and the file omits", async () => {
      await cluster.kubectl(
        ["apply", "-f", "-"],
        application("marked", { metadata: { labels: { x: "1" } } }),
      );
      await cluster.kubectl(["label", "application", "marked", "bystander=yes"]);
      const { resource, message } = await refusal(application("marked"));
      assert.match(message, /metadata.labels.x, which this file omits/);
      assert.equal((await apply(application("marked"), { takeOver: [resource] })).change, "changed");
      assert.deepEqual((await cluster.get("application", "marked")).metadata.labels, { bystander: "yes" });
    });

    test("do not include a rollback, which is undone with a warning", async () => {
      await apply(application("undone", { image: "shop:2" }));
      await keep(application("undone"), 1);
      const identity = {
        name: "undone",
        namespace: "default",
        uid: (await cluster.get("application", "undone")).metadata.uid,
      };
      const { digest } = await planRollback(connect(cluster), identity, "undone-v1");
      await rollBack(connect(cluster), identity, "undone-v1", digest);
      const { warnings } = await apply(application("undone", { image: "shop:2" }));
      assert.deepEqual(warnings, ["undone had been rolled back, and this apply undoes that."]);
      assert.deepEqual((await apply(application("undone", { image: "shop:3" }))).warnings, []);
    });

    test("include what the file omits and an apply would leave behind", async () => {
      await createAs("argocd", application("left", extras));
      const { kind, message } = await refusal(application("left"));
      assert.equal(kind, "conflict");
      assert.match(message, /"argocd" has set spec.policies, which this file omits/);
      assert.match(message, /publishVersion/);
    });

    test("are taken over on request, so that omitted fields go and finalizers stay", async () => {
      await createAs("argocd", application("taken", extras));
      await cluster.patchStatus("taken", { status: "running" });
      await cluster.kubectl(["label", "application", "taken", "bystander=yes"]);
      const mine = application("taken", { image: "shop:2" });
      const { resource } = await refusal(mine);
      assert.equal((await apply(mine, { takeOver: [resource] })).change, "changed");

      const { metadata, spec, status } = await cluster.get("application", "taken");
      assert.deepEqual(spec, mine.spec);
      assert.equal(metadata.annotations, undefined);
      assert.deepEqual([metadata.finalizers, metadata.labels], [["example.com/keep"], { bystander: "yes" }]);
      assert.equal(status.status, "running");
      assert.equal((await apply(application("taken", { image: "shop:3" }))).change, "changed");
    });

    test("are taken back after someone edits what we applied", async () => {
      await apply(application("edited", { metadata: { labels: { dropped: "soon" } } }));
      const patch = JSON.stringify({ spec: application("edited", { image: "hotfix" }).spec });
      await cluster.kubectl(["patch", "application", "edited", "--type=merge", "-p", patch]);
      const { resource } = await refusal(application("edited"));
      await apply(application("edited"), { takeOver: [resource] });
      const { metadata, spec } = await cluster.get("application", "edited");
      assert.deepEqual([metadata.labels, spec], [undefined, application("edited").spec]);
    });

    test("are not taken over by consent for another resource", async () => {
      await createAs("argocd", application("other"));
      const mine = application("other", { image: "shop:2" });
      const { resource } = await refusal(mine);
      const { failure } = await applyAll(connect(cluster), [mine], {
        takeOver: [{ ...resource!, namespace: "team" }],
      });
      assert.equal(failure?.kind, "conflict");
    });
  });

  suite("refusals", () => {
    test("name a misspelt field", async () =>
      assert.equal(
        (await refusal(application("typo", { spec: { polices: [] } }))).message,
        "test refused: .spec.polices: field not declared in schema",
      ));

    test("name a missing namespace", async () =>
      assert.equal(
        (await refusal(application("lost", { metadata: { namespace: "nowhere" } }))).message,
        'test has no namespace "nowhere". Create it, or name another.',
      ));

    test("suggest the API version that is served", async () =>
      assert.equal(
        (await refusal({ ...application("old"), apiVersion: "core.oam.dev/v1alpha2" })).message,
        "test has no Application in core.oam.dev/v1alpha2. Use core.oam.dev/v1beta1.",
      ));

    test("say which right is lacking", async () => {
      const { kind, message } = await refusal(application("shop"), connect(cluster, "guest"));
      assert.equal(kind, "forbidden");
      assert.match(message, /^guest does not allow this: .*User "guest" cannot get/);
    });

    test("ask for a new login, without quoting the token", async () =>
      assert.equal(
        (await refusal(application("shop"), connectAs(cluster, { token: "expired" }))).message,
        "other does not accept your credentials. Log in to it again.",
      ));
  });

  test("asks a login plugin again once its token is turned down", async () => {
    const file = path.join(cluster.home, "issued");
    const issue = (token: string) =>
      writeFileSync(file, JSON.stringify({ status: { token, expirationTimestamp: "2999-01-01T00:00:00Z" } }));
    const args = ["-p", "fs.readFileSync(process.argv[1], 'utf8')", file];
    const connection = connectAs(cluster, { exec: { command: process.execPath, args } });
    issue("revoked");
    assert.equal((await refusal(application("plugin"), connection)).kind, "credentials");
    issue(cluster.tokens.admin);
    assert.equal((await eventually(() => apply(application("plugin"), { connection }))).change, "created");
  });
});
