import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import https from "node:https";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { diffLines } from "diff";
import { TextDocument } from "vscode-languageserver-textdocument";
import { parse } from "yaml";
import {
  applyRequest,
  applyReviewRequest,
  diffRequest,
  diffRevisionsRequest,
  remedyEditRequest,
} from "../../server/src/protocol";
import { sampleClusterVersion } from "../../server/src/vela/render/sample-context";
import { folderWith, program } from "../support/cli";
import { clusterSuite, eventually, statusOf, type TestCluster } from "../support/cluster";
import { create, labelsOf, reference, running, webDefinition } from "../support/deployed";
import { type Server, startServer } from "../support/lsp";
import { useCluster } from "./fixtures";

const web = (name = "web") => `
${name}: {
  type: "component"
  attributes: workload: definition: {apiVersion: "apps/v1", kind: "Deployment"}
}
template: {
  output: {apiVersion: "apps/v1", kind: "Deployment", spec: {
    selector: matchLabels: app: parameter.app
    template: metadata: labels: app: parameter.app
    template: spec: containers: [{
      name: "web", image: parameter.image, args: [], resources: limits: cpu: "0.5"
      if context.clusterVersion.gitVersion !~ "^(${sampleClusterVersion.gitVersion})?$" {stdin: true}
      if parameter.dir != _|_ {workingDir: parameter.dir}
    }]
  }}
  outputs: secret: {apiVersion: "v1", kind: "Secret", metadata: name: context.name, stringData: word: parameter.word}
  parameter: {
    image: string
    // +immutable
    app: *"web" | string
    word: *"open-sesame" | string
    dir?: string
  }
}`;

const trait = (name: string, value = "a") =>
  `${name}: type: "trait"\ntemplate: patch: metadata: labels: ${name}: "${value}"\n`;

const app = (name: string, properties = "image: one", { type = "web", version = "", rest = "" } = {}) => `
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: ${name}${version && `\n  annotations:\n    app.oam.dev/publishVersion: ${version}`}
spec:
  components:
    - name: ${name}
      type: ${type}
      properties: {${properties}}
${rest}`;

clusterSuite("applying and comparing, from the shells", function () {
  this.timeout(180_000);
  let cluster: TestCluster;
  useCluster((started) => (cluster = started));

  /** The built command, in a folder of its own. */
  function velaLs(cwd: string, ...args: string[]) {
    return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) =>
      execFile(
        process.execPath,
        [program, ...args],
        { cwd, env: { ...process.env, ...cluster.env } },
        (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
      ),
    );
  }

  suiteSetup(async () => {
    const { status, stdout, stderr } = await velaLs(folderWith({ "web.cue": web() }), "apply", "web.cue");
    assert.deepEqual([status, stdout], [0, "ComponentDefinition web created in vela-system.\n"]);
    assert.match(stderr, /no controller has answered/);
  });

  /** Keeps the stored Application as the controller would, compressed, and gives what it renders. */
  async function record(name: string, number: number, more = {}) {
    const application = await cluster.get("application", name);
    const componentDefinitions = { web: await cluster.get("componentdefinition", "web", "vela-system") };
    const data = gzipSync(JSON.stringify({ application, componentDefinitions, ...more })).toString("base64");
    await cluster.kubectl(["create", "-f", "-"], {
      apiVersion: "core.oam.dev/v1beta1",
      kind: "ApplicationRevision",
      metadata: { name: `${name}-v${number}`, labels: { "app.oam.dev/name": name } },
      spec: { application: { spec: { components: [] } }, compression: { type: "gzip", data } },
    });
    await cluster.patchStatus(name, statusOf(`${name}-v${number}`, [{ name, healthy: true }]));
  }

  suite("the server", () => {
    let server: Server;
    let folder: string;
    suiteSetup(async () => {
      const files = {
        "work/web.cue": web(),
        "work/patched.cue": trait("patched"),
        "work/unused.cue": trait("unused"),
        "work/hello.cue": 'hello: type: "workflow-step"\ntemplate: parameter: {}\n',
        "work/.vela-ls.yaml": "definitions:\n  paths: [../lent]\n",
        "lent/lent.cue": trait("lent"),
        "work/shared.yaml": `
apiVersion: core.oam.dev/v1alpha1
kind: Policy
metadata: {name: more}
type: override
properties: {components: [{traits: [{type: patched}, {type: lent}]}]}
---
apiVersion: core.oam.dev/v1alpha1
kind: Workflow
metadata: {name: flow}
steps:
  - {name: a, type: deploy, properties: {policies: [more]}}
  - {name: b, type: step-group, subSteps: [{name: c, type: hello}]}`,
      };
      folder = path.join(folderWith(files), "work");
      server = await startServer({ root: folder, env: cluster.env });
    });
    suiteTeardown(() => server.stop());

    async function open(name: string, text: string) {
      const uri = pathToFileURL(path.join(folder, name)).href;
      await server.open(uri, text);
      return {
        textDocument: { uri },
        target: { context: "test", server: cluster.server, namespace: "default" },
      };
    }
    const apply = async (text: string) =>
      server.connection.sendRequest(applyRequest, await open("app.yaml", text));

    /** The lines that only one side has. */
    async function diff(name: string, text: string, revision?) {
      const result = await server.connection.sendRequest(diffRequest, {
        ...(await open(name, text)),
        revision,
      });
      assert.ok(!("failure" in result), JSON.stringify(result));
      const changes = diffLines(result.before, result.after).flatMap(({ value, added, removed }) =>
        added || removed
          ? value
              .trim()
              .split("\n")
              .map((line) => `${added ? "+" : "-"} ${line.trim().replace(/hidden \w+/, "hidden")}`)
          : [],
      );
      return { ...result, changes };
    }

    test("offers the workspace's used definitions that differ, and applies those agreed to", async () => {
      const params = await open("app.yaml", app("offers", "image: one", { rest: "  workflow: {ref: flow}" }));
      const review = () => server.connection.sendRequest(applyReviewRequest, params);
      const offered = async () =>
        (await review()).definitions.map(({ resource, state }) => `${resource.name} ${state}`);
      assert.deepEqual(await offered(), ["patched absent", "hello absent"]);

      const { definitions } = await review();
      await open("patched.cue", trait("patched", "b"));
      const late = await server.connection.sendRequest(applyRequest, { ...params, definitions });
      assert.deepEqual(
        [late.applied, late.failure?.message],
        [[], "A definition has changed since you confirmed. Apply the file again."],
      );

      const { applied } = await server.connection.sendRequest(applyRequest, {
        ...params,
        definitions: (await review()).definitions,
      });
      assert.deepEqual(
        applied.map(({ resource }) => resource.name),
        ["patched", "hello", "offers"],
      );
      assert.deepEqual(await offered(), []);
      await open("patched.cue", trait("patched", "c"));
      assert.deepEqual(await offered(), ["patched different"]);
      assert.deepEqual((await diff("patched.cue", trait("patched", "c"))).changes, [
        '- patch: metadata: labels: patched: "b"',
        '+ patch: metadata: labels: patched: "c"',
      ]);
    });

    test("offers a publishVersion that no kept revision has, also for an edit that is stored already", async () => {
      for (const [index, version] of ["r2", "r1"].entries()) {
        await apply(app("pinned", `image: ${version}`, { version }));
        await record("pinned", index + 1);
      }
      const text = app("pinned", "image: three", { version: "r1" });
      const params = await open("app.yaml", text);
      await server.connection.sendRequest(applyRequest, { ...params, storeOnly: true });
      const [{ edit }] = (await server.connection.sendRequest(applyReviewRequest, params)).swallowed;
      const published = TextDocument.applyEdits(TextDocument.create("", "yaml", 1, text), [edit!]);
      assert.equal(published, app("pinned", "image: three", { version: "r3" }));
      // Going back to what runs swallows nothing.
      assert.equal((await apply(app("pinned", "image: r1", { version: "r1" }))).failure, undefined);
    });

    test("compares with live objects and with a revision, without noise or Secret values", async () => {
      const first = app("shop", "image: one, app: a, dir: /a");
      await apply(first);
      await record("shop", 1);
      writeFileSync(path.join(folder, "first.yml"), first);
      const { result } = JSON.parse(
        (await velaLs(folder, "render", "--placements", "--json", "first.yml", "--defs", "web.cue")).stdout,
      );
      for (const object of result[0].resources) await cluster.kubectl(["create", "-f", "-"], object);
      // Only a render that knows the cluster's version sets this.
      assert.deepEqual((await diff("app.yaml", first)).changes, ["+ stdin: true"]);
      const patch = { spec: { template: { spec: { containers: [{ name: "web", stdin: true }] } } } };
      await cluster.kubectl(["patch", "deployment", "shop", "-p", JSON.stringify(patch)]);
      assert.deepEqual((await diff("app.yaml", first)).changes, []);

      const second = app("shop", "image: one, app: b, word: swordfish");
      const [revision] = await server.connection.sendRequest(
        diffRevisionsRequest,
        await open("app.yaml", second),
      );
      for (const baseline of [undefined, revision]) {
        const { before, after, changes, immutable } = await diff("app.yaml", second, baseline);
        assert.deepEqual(immutable, [
          "Application shop: spec.components[0].properties.app is immutable.",
          "Deployment shop in local/default: spec.selector is immutable.",
        ]);
        for (const line of [
          "- workingDir: /a",
          "- word: (hidden)",
          "+ word: (hidden)",
          "+ # IMMUTABLE: the cluster refuses a change to spec.selector.",
        ])
          assert.ok(changes.includes(line), `${line} is not among\n${changes.join("\n")}`);
        for (const secret of ["open-sesame", "swordfish"].flatMap((word) => [word, btoa(word)]))
          assert.ok(!(before + after).includes(secret));
      }

      await cluster.kubectl(["set", "image", "deployment/shop", "web=drifted"]);
      assert.deepEqual((await diff("app.yaml", first)).changes, ["- image: drifted", "+ image: one"]);
      const renamed = await diff("app.yaml", first.replace("- name: shop", "- name: other"));
      assert.match(renamed.after, /# Deployment shop in local\/default\n# It does not exist/);

      const labelled = await diff("app.yaml", first.replace("metadata:", "metadata:\n  labels: {team: a}"));
      assert.match(labelled.after, /^# Labels and annotations start no new revision/);
      assert.doesNotMatch(renamed.after, /Labels and annotations/);
      const policy = (type: string, properties: string) =>
        `  policies: [{name: keep, type: ${type}, properties: {${properties}}}]`;
      const legacy = policy("garbage-collect", "keepLegacyResource: true");
      const once = policy("apply-once", "enable: true, rules: [{strategy: {path: [spec]}}]");
      const noteOn = async (text: string) =>
        /^# The (\S+) policy keep/m.exec((await diff("app.yaml", text)).after)?.[1];
      assert.equal(await noteOn(first.replace("- name: shop", "- name: other") + legacy), "garbage-collect");
      assert.equal(await noteOn(first + legacy), undefined);
      assert.equal(await noteOn(first + once), "apply-once");
      assert.equal(await noteOn(first + policy("apply-once", "enable: true")), undefined);
    });

    test("shows what an apply removes from a plain resource, and not what others have added", async () => {
      const plain = (more: string) => `
apiVersion: apps/v1
kind: Deployment
metadata: {name: plain}
spec:
  strategy: {}
  selector: {matchLabels: {app: plain}}
  template:
    metadata: {labels: {app: plain}}
    spec: {containers: [{name: a, image: a${more}}]}
---${app("beside")}`;
      const whole = plain(", workingDir: /a, env: [{name: A, value: b}]");
      await apply(whole);
      await cluster.kubectl(["label", "deployment", "plain", "theirs=1"]);
      const ofPlain = async (text: string) => (await diff("app.yaml", text)).before.split("\n---\n")[0];
      assert.doesNotMatch(await ofPlain(whole), /theirs|imagePullPolicy|rollingUpdate/);
      assert.equal(await ofPlain(plain("")), await ofPlain(whole));
      const refused = await diff("app.yaml", plain(", workingDirr: /a"));
      assert.match(
        refused.after,
        /^# What an apply would remove from Deployment plain is left out.*workingDirr/s,
      );
      assert.equal(refused.complete, false);
      assert.match(await ofPlain(plain("")), /value: b\n.*workingDir: \/a/s);
    });

    test("leads from a changed definition to its users' files, and to the edits that deploy them", async () => {
      const applyTrait = async (value: string) =>
        server.connection.sendRequest(applyRequest, await open("moved.cue", trait("moved", value)));
      await applyTrait("a");
      const rest = "      traits: [{type: moved}]";
      const texts = {
        free: app("free", "image: one", { rest }),
        tied: app("tied", "image: one", { rest, version: "v1" }),
      };
      for (const [name, text] of Object.entries(texts)) {
        await server.connection.sendRequest(applyRequest, await open(`${name}.yaml`, text));
        await record(name, 1);
      }
      await cluster.patchStatus("tied", { workflow: { appRevision: "v1" } });
      const { nextSteps } = await applyTrait("b");
      assert.deepEqual(
        nextSteps!.map(({ uri, remedies }) => [path.basename(uri!), ...remedies]),
        [
          ["free.yaml", "autoUpdate"],
          ["tied.yaml", "publish"],
        ],
      );

      async function edited(name: string, remedy) {
        const params = {
          ...(await open(`${name}.yaml`, texts[name])),
          remedy,
          application: { name, namespace: "default" },
        };
        const { value, failure } = await server.connection.sendRequest(remedyEditRequest, params);
        const document = TextDocument.create("", "yaml", 1, texts[name]);
        return (
          failure?.message ?? parse(TextDocument.applyEdits(document, [value!.edit])).metadata.annotations
        );
      }
      assert.deepEqual(await edited("free", "autoUpdate"), { "app.oam.dev/autoUpdate": "true" });
      assert.deepEqual(await edited("tied", "publish"), { "app.oam.dev/publishVersion": "v2" });
      assert.match(
        await edited("free", "publish"),
        /^free cannot be edited in free.yaml: it has no publishVersion/,
      );
      assert.match(await edited("tied", "autoUpdate"), /rules out autoUpdate/);
      texts.free = texts.free.replace("name: free", "name: free\n  labels: &all {a: b}\n  annotations: *all");
      assert.match(await edited("free", "autoUpdate"), /its metadata has a YAML anchor or alias/);
    });

    test("offers to publish a definition that an earlier apply has sent", async () => {
      const send = async (name: string, text: string) => {
        const { nextSteps = [], failure } = await server.connection.sendRequest(
          applyRequest,
          await open(name, text),
        );
        assert.equal(failure, undefined);
        return nextSteps.flatMap(({ remedies }) => remedies);
      };
      const rest = "      traits: [{type: early}]";
      const kept = app("kept", "image: one", { rest, version: "r1" });
      const loose = app("loose", "image: one", { rest });
      await send("early.cue", trait("early", "a"));
      const traitDefinitions = { early: await cluster.get("traitdefinition", "early", "vela-system") };
      await send("kept.yaml", `${kept}\n---${loose}`);
      for (const name of ["kept", "loose"]) await record(name, 1, { traitDefinitions });
      assert.deepEqual(await send("kept.yaml", kept), []);

      await send("early.cue", trait("early", "b"));
      // The new annotation deploys the other one.
      const following = loose.replace(
        "name: loose",
        'name: loose\n  annotations: {app.oam.dev/autoUpdate: "true"}',
      );
      assert.deepEqual(await send("kept.yaml", `${kept}\n---${following}`), ["publish"]);
      assert.deepEqual(await send("kept.yaml", kept.replace("r1", "r2")), []);
    });

    test("takes what an input supplies for no change", async () => {
      writeFileSync(path.join(folder, "fed.yml"), app("fed", "image: one, app: a, dir: /a, word: b"));
      const { result } = JSON.parse(
        (await velaLs(folder, "render", "--placements", "--json", "fed.yml", "--defs", "web.cue")).stdout,
      );
      result[0].resources[0].spec.template.spec.containers[0].stdin = true;
      for (const object of result[0].resources) await cluster.kubectl(["create", "-f", "-"], object);
      const fed = (dir: string) =>
        app("fed", `app: a, dir: ${dir}, word: b`, {
          rest: "      inputs: [{from: x, parameterKey: image}]",
        });
      const text = fed("/a");
      await apply(text);
      await record("fed", 1);
      const same = await diff("app.yaml", text);
      assert.deepEqual([same.changes, same.immutable, same.complete], [[], [], true]);

      const { changes } = await diff("app.yaml", fed("/b"));
      assert.deepEqual(
        changes.filter((line) => /workingDir|image:|unknown/.test(line)),
        ["- workingDir: /a", "+ workingDir: /b"],
      );
    });

    test("shows refusals on their lines, until the next apply", async () => {
      const webhook = https.createServer(cluster.tls, (request, response) => {
        void json(request).then(({ request: { uid, object } }) => {
          const allowed = object.spec.components[0].properties.image !== "banned";
          const message = `\n  1) "spec.components[0].properties[image]": immutable field cannot be changed. (requestUID=${uid})`;
          response.setHeader("Content-Type", "application/json");
          response.end(
            JSON.stringify({
              apiVersion: "admission.k8s.io/v1",
              kind: "AdmissionReview",
              response: { uid, allowed, status: { code: 403, message } },
            }),
          );
        });
      });
      await once(webhook.listen(0, "127.0.0.1"), "listening");
      const configuration = {
        apiVersion: "admissionregistration.k8s.io/v1",
        kind: "ValidatingWebhookConfiguration",
        metadata: { name: "test" },
        webhooks: [
          {
            name: "validating.example.com",
            admissionReviewVersions: ["v1"],
            sideEffects: "None",
            clientConfig: {
              url: `https://127.0.0.1:${(webhook.address() as AddressInfo).port}`,
              caBundle: btoa(String(cluster.tls.cert)),
            },
            rules: [
              {
                apiGroups: ["core.oam.dev"],
                apiVersions: ["*"],
                operations: ["CREATE", "UPDATE"],
                resources: ["applications"],
              },
            ],
          },
        ],
      };
      await cluster.kubectl(["create", "-f", "-"], configuration);
      const uri = pathToFileURL(path.join(folder, "app.yaml")).href;
      const refusals = (all) => all.filter(({ code }) => code === "cluster-refusal");
      async function marked(text: string) {
        assert.equal((await apply(text)).failure?.kind, "refused");
        const [{ range }] = refusals(await server.diagnostics(uri, (all) => refusals(all).length > 0));
        return TextDocument.create("", "yaml", 1, text).getText(range);
      }
      try {
        await eventually(() =>
          assert.rejects(
            cluster.kubectl(["create", "--dry-run=server", "-f", "-"], parse(app("hooked", "image: banned"))),
          ),
        );
        assert.equal(await marked(app("hooked", "image: banned")), "banned");
      } finally {
        await cluster.kubectl(["delete", "-f", "-"], configuration);
        webhook.close().closeAllConnections();
      }
      await eventually(async () =>
        assert.equal((await apply(app("hooked", "image: banned"))).failure, undefined),
      );
      await server.diagnostics(uri, (all) => refusals(all).length === 0);
      assert.equal(await marked(app("Bad_Name")), "Bad_Name");
      assert.equal(await marked(app("typo", "image: one", { rest: "  polices: []" })), "polices");
    });
  });

  suite("vela-ls apply", () => {
    const run = (text: string, ...flags: string[]) =>
      velaLs(folderWith({ "app.yaml": text }), "apply", "app.yaml", ...flags);

    test("is not held up by definitions that only the cluster has", async () => {
      const { status, stdout } = await run(app("plain"), "--json");
      const { file, name, result, diagnostics } = JSON.parse(stdout);
      assert.deepEqual(
        [status, file, name, result.change, diagnostics],
        [0, "app.yaml", "plain", "created", []],
      );
      assert.equal((await run(app("plain"))).stdout, "Application plain unchanged in default.\n");
    });

    test("says that an unchanged Application's workflow stays failed", async () => {
      await run(app("stuck"));
      await record("stuck", 1);
      assert.doesNotMatch((await run(app("stuck"))).stderr, /stays/);
      await cluster.patchStatus("stuck", { status: "workflowFailed" });
      const { status, stderr } = await run(app("stuck"));
      assert.equal(status, 0);
      assert.match((await run(app("stuck"), "--wait")).stderr, /stuck has failed/);
      assert.match(
        stderr,
        /stuck stays failed .*vela workflow restart stuck -n default` in the context test/,
      );
      assert.doesNotMatch((await run(app("stuck", "image: two"))).stderr, /stays/);
    });

    test("stops at errors unless told to ignore them", async () => {
      const text = app("faulty", "", { type: "nowhere" });
      const { status, stderr } = await run(text);
      assert.equal(status, 1);
      assert.match(stderr, /unknown-type.*--ignore-errors/s);
      await assert.rejects(cluster.get("application", "faulty"), /NotFound/);
      assert.equal((await run(text, "--ignore-errors")).status, 0);
    });

    test("stops at a slip that hides a used definition from --with-definitions", async () => {
      const slipped = (name: string) => web(name).replace('"component"', '"componnet"');
      const apply = (name: string) =>
        velaLs(
          folderWith({ "app.yaml": app("slip"), "defs/a.cue": slipped(name) }),
          ...["apply", "app.yaml", "--with-definitions", "defs"],
        );
      const { status, stderr } = await apply("web");
      assert.equal(status, 1);
      assert.match(stderr, /Did you mean component\?.*Nothing was applied/s);
      assert.equal((await apply("unused")).status, 0);
    });

    test("warns on each run of a component's definition that is applied but not deployed", async () => {
      const folder = folderWith({
        "app.yaml": app("lags", "image: one", { type: "lag" }),
        "defs/lag.cue": web("lag"),
      });
      const apply = async () =>
        (await velaLs(folder, "apply", "app.yaml", "--with-definitions", "defs")).stderr;
      await apply();
      await record("lags", 1, {
        componentDefinitions: { lag: await cluster.get("componentdefinition", "lag", "vela-system") },
      });
      assert.doesNotMatch(await apply(), /gets the changed/);
      writeFileSync(path.join(folder, "defs/lag.cue"), web("lag").replace("0.5", "1"));
      for (let round = 0; round < 2; round++)
        assert.match(await apply(), /lags gets the changed lag when its spec/);
    });

    test("ends a wait at a Job that has given up, on its component's line", async () => {
      await cluster.kubectl(["create", "-f", "-"], {
        ...webDefinition,
        metadata: { name: "once", namespace: "vela-system" },
      });
      const text = app("web", "replicas: 1", { type: "once" });
      await run(text);
      const pod = { spec: { restartPolicy: "Never", containers: [{ name: "a", image: "a" }] } };
      const now = "2025-01-01T00:00:00Z";
      const job = {
        apiVersion: "batch/v1",
        kind: "Job",
        metadata: { name: "web", namespace: "default", labels: labelsOf("web") },
        spec: { template: pod },
        status: {
          startTime: now,
          conditions: ["FailureTarget", "Failed"].map((type) => ({
            type,
            status: "True",
            message: "No more tries",
          })),
        },
      };
      await create(cluster, job);
      const { status } = running([reference(job)], "web");
      await cluster.patchStatus("web", {
        ...status,
        status: "runningWorkflow",
        workflow: { ...status.workflow, finished: false },
        services: [{ ...status.services[0], healthy: false }],
      });
      const { stderr } = await run(text, "--wait", "--timeout", "60s");
      assert.match(stderr, /app.yaml:8:13: error\[not-healthy\]: web is unhealthy.*No more tries/);
    });

    test("puts a definition in the namespace that -n names, not among everyone's", async () => {
      const folder = folderWith({ "mine.cue": trait("mine") });
      assert.equal((await velaLs(folder, "apply", "mine.cue", "-n", "default")).status, 0);
      assert.equal((await cluster.get("traitdefinition", "mine", "default")).metadata.name, "mine");
      await assert.rejects(cluster.get("traitdefinition", "mine", "vela-system"), /NotFound/);
    });

    test("refuses an Application that is being deleted", async () => {
      const text = app("going").replace("metadata:", "metadata:\n  finalizers: [example.com/hold]");
      const folder = folderWith({ "app.yaml": text });
      await velaLs(folder, "apply", "app.yaml", "--ignore-errors");
      await cluster.kubectl(["delete", "application", "going", "--wait=false"]);
      const { status, stderr } = await velaLs(folder, "apply", "app.yaml", "--ignore-errors");
      assert.equal(status, 1);
      assert.match(stderr, /going is being deleted/);
    });

    test("exits with 2 for a wrong call", async () => {
      const placed = app("a").replace("name: a", "name: a\n  namespace: one");
      for (const flags of [
        ["--wait", "--timeout", "soon"],
        ["--context", "none"],
        ["-n", "two"],
      ])
        assert.equal((await run(placed, ...flags)).status, 2);
    });

    test("takes over, publishes and applies definitions only when told to", async () => {
      await cluster.kubectl(
        ["create", "--field-manager=argocd", "-f", "-"],
        parse(app("told", "image: one", { version: "v1" })),
      );
      const folder = folderWith({
        "app.yaml": app("told", "image: two", { type: "fresh", version: "v1" }),
        "defs/fresh.cue": web("fresh"),
      });
      const apply = (...flags: string[]) => velaLs(folder, "apply", "app.yaml", ...flags);
      assert.match((await apply("--defs", "defs")).stderr, /still "v1".*--publish/);
      const written = () => readFileSync(path.join(folder, "app.yaml"), "utf8");
      const refused = await apply("--with-definitions", "defs", "--publish");
      assert.match(refused.stderr, /"argocd" has set.*--take-over/);
      assert.match(written(), /publishVersion: v1/);
      const { status, stdout } = await apply("--with-definitions", "defs", "--publish", "--take-over");
      assert.match(written(), /publishVersion: v2/);
      assert.deepEqual(
        [status, stdout],
        [0, "ComponentDefinition fresh created in vela-system.\nApplication told changed in default.\n"],
      );
    });

    const withWorkflow = (name: string, step: string, version = "") =>
      `${app(name, "image: one", { version, rest: `  workflow: {ref: ${name}}` })}
---
apiVersion: core.oam.dev/v1alpha1
kind: Workflow
metadata: {name: ${name}}
steps: [{name: ${step}, type: suspend}]`;
    const recordFlow = async (name: string, number: number) =>
      record(name, number, { workflow: await cluster.get("workflows.core.oam.dev", name) });

    test("applies a Workflow before its Application, and waits for the revision that has it", async () => {
      assert.equal(
        (await run(withWorkflow("flows", "a"))).stdout,
        "Workflow flows created in default.\nApplication flows created in default.\n",
      );
      await recordFlow("flows", 1);
      const edited = withWorkflow("flows", "b");
      assert.match((await run(edited)).stderr, /not deployed yet with the changed Workflow flows/);
      const late = await run(edited, "--wait", "--timeout", "2s");
      assert.equal(late.status, 1);
      assert.match(late.stderr, /It still runs flows-v1/);
      await recordFlow("flows", 2);
      assert.equal((await run(edited, "--wait")).status, 0);
    });

    test("does not wait for a Workflow that a publishVersion holds back", async () => {
      await run(withWorkflow("held", "a", "v1"));
      await recordFlow("held", 1);
      const { status, stderr } = await run(withWorkflow("held", "b", "v1"), "--wait");
      assert.equal(status, 1);
      assert.match(stderr, /needs a new publishVersion/);
    });

    test("publishes such a Workflow when told to, and only once", async () => {
      await run(withWorkflow("freed", "a", "v1"));
      await recordFlow("freed", 1);
      const folder = folderWith({ "app.yaml": withWorkflow("freed", "b", "v1") });
      const { status, stdout, stderr } = await velaLs(folder, "apply", "app.yaml", "--publish");
      assert.deepEqual(
        [status, stdout],
        [0, "Workflow freed changed in default.\nApplication freed changed in default.\n"],
      );
      assert.doesNotMatch(stderr, /needs a new/);
      await recordFlow("freed", 2);
      await velaLs(folder, "apply", "app.yaml", "--publish");
      assert.equal(readFileSync(path.join(folder, "app.yaml"), "utf8"), withWorkflow("freed", "b", "v2"));
    });

    test("publishes a definition that an earlier apply has sent", async () => {
      const text = (version: string) =>
        app("again", "image: one", { version, rest: "      traits: [{type: late}]" });
      const folder = folderWith({ "app.yaml": text("v1"), "defs/late.cue": trait("late") });
      const apply = (...flags: string[]) =>
        velaLs(folder, "apply", "app.yaml", "--with-definitions", "defs", ...flags);
      await apply();
      await record("again", 1, {
        traitDefinitions: { late: await cluster.get("traitdefinition", "late", "vela-system") },
      });
      writeFileSync(path.join(folder, "defs/late.cue"), trait("late", "b"));
      for (let round = 0; round < 2; round++)
        assert.match((await apply()).stderr, /not deployed yet with the changed TraitDefinition late/);

      const { stdout, stderr } = await apply("--publish");
      assert.equal(stdout, "Application again changed in default.\n");
      assert.match(stderr, /is now v2, for the changed TraitDefinition late\./);
      assert.equal(readFileSync(path.join(folder, "app.yaml"), "utf8"), text("v2"));
    });

    test("publishes no shared definition that one beside the Application shadows", async () => {
      const text = app("shaded", "image: one", { version: "v1", rest: "      traits: [{type: shade}]" });
      await run(text, "--ignore-errors");
      const shade = {
        metadata: { name: "shade", namespace: "default" },
        spec: { schematic: { cue: { template: "patch: {}" } } },
      };
      await record("shaded", 1, { traitDefinitions: { shade } });
      const shared = `
apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata: {name: shade, namespace: vela-system}
spec: {schematic: {cue: {template: "patch: metadata: labels: a: \\"b\\""}}}
---`;
      const published = async (before: string) => {
        const folder = folderWith({ "app.yaml": before + text });
        assert.equal((await velaLs(folder, "apply", "app.yaml", "--publish")).status, 0);
        return /publishVersion: (.*)/.exec(readFileSync(path.join(folder, "app.yaml"), "utf8"))![1];
      };
      assert.equal(await published(shared), "v1");
      assert.equal(await published(shared.replace("vela-system", "default")), "v2");
    });

    test("says that a newer version in the range of an autoUpdate is not deployed yet", async () => {
      const ranged = (version: string) => ({
        apiVersion: "core.oam.dev/v1beta1",
        kind: "TraitDefinition",
        metadata: { name: "ranged", namespace: "vela-system" },
        spec: { version, schematic: { cue: { template: "patch: {}" } } },
      });
      const text = app("follower", "image: one", { rest: "      traits: [{type: ranged@v1}]" }).replace(
        "name: follower",
        'name: follower\n  annotations: {app.oam.dev/autoUpdate: "true"}',
      );
      const withVersion = async (version: string) => {
        const { status, stderr } = await run(`${JSON.stringify(ranged(version))}\n---${text}`);
        assert.equal(status, 0, stderr);
        return stderr;
      };
      await withVersion("1.0.0");
      await record("follower", 1, { traitDefinitions: { ranged: ranged("1.0.0") } });
      assert.doesNotMatch(await withVersion("2.0.0"), /not deployed yet/);
      assert.match(await withVersion("1.1.0"), /not deployed yet with the changed TraitDefinition ranged/);
    });

    test("names the step that is being retried when time runs out", async () => {
      await run(app("retried"));
      const status = statusOf("retried-v1", [{ name: "retried", healthy: false }]);
      Object.assign(status.workflow.steps[0], { phase: "failed", reason: "Execute", message: "no quota" });
      await cluster.patchStatus("retried", status);
      const { stderr } = await run(app("retried"), "--wait", "--timeout", "3s");
      assert.match(stderr, /did not become healthy in time.*Retrying step retried: no quota/);
    });

    test("does not wait for components that a finished workflow has not applied", async () => {
      await run(app("idle"));
      await cluster.patchStatus("idle", statusOf("idle-v1", []));
      assert.equal((await run(app("idle"), "--wait", "--timeout", "20s")).status, 0);
    });

    test("waits for its own version, and not for the previous one's status", async () => {
      const healthy = (revision: string) => statusOf(revision, [{ name: "awaited", healthy: true }]);
      async function waitWith(image: string, generation: number, status: object) {
        const waiting = run(app("awaited", `image: ${image}`), "--wait", "--json");
        await eventually(async () =>
          assert.equal((await cluster.get("application", "awaited")).metadata.generation, generation),
        );
        await cluster.patchStatus("awaited", status);
        const { status: code, stdout } = await waiting;
        return [code, JSON.parse(stdout).result.healthy, JSON.parse(stdout).result.revision];
      }
      assert.deepEqual(await waitWith("one", 1, healthy("awaited-v1")), [0, true, "awaited-v1"]);
      const late = await run(app("awaited", "image: two"), "--wait", "--timeout", "2s");
      assert.equal(late.status, 1);
      assert.match(late.stderr, /did not become healthy in time/);
      assert.deepEqual(await waitWith("three", 3, { ...healthy("awaited-v3"), status: "workflowFailed" }), [
        1,
        false,
        "awaited-v3",
      ]);
    });
  });
});
