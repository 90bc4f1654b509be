import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { CancellationTokenSource, LSPErrorCodes, type Range } from "vscode-languageserver-protocol";
import { TextDocument } from "vscode-languageserver-textdocument";
import {
  acceptResultsRequest,
  runTestsRequest,
  testFilesRequest,
  testProgress,
} from "../../server/src/protocol";
import { folderWith } from "../support/cli";
import { type Server, startServer } from "../support/lsp";
import { shop, shopCases } from "../support/tested";

const labels = `apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata: {name: labels}
spec:
  status:
    customStatus: |
      message: *"none" | string
      if len(parameter) > 1 {
        message: "several"
      }
  schematic:
    cue:
      template: |
        patch: metadata: labels: {
          for key, value in parameter {
            if value != "" {(key): value}
          }
        }
        parameter: [string]: string
`;

const labelsCases = `version: 1
definition: labels
cases:
  - {name: none, workload: {type: shop}}
  - {name: one, workload: {type: shop}, properties: {tier: web}}
  - {name: alone, properties: {tier: db}}
`;

suite("cases as tests", function () {
  this.timeout(120_000);
  const files = {
    "shop.cue": shop,
    "shop.cases.yaml": shopCases,
    "labels.yaml": labels,
    "labels.cases.yaml": labelsCases,
  };
  const root = folderWith(files);
  const uriOf = (name: string) => pathToFileURL(path.join(root, name)).href;
  const uri = uriOf("shop.cases.yaml");
  const documentOf = (text: string) => TextDocument.create("", "", 0, text);
  const textAt = (text: string, range: Range) => documentOf(text).getText(range);
  let server: Server;
  const edited = new Set<keyof typeof files>();

  suiteSetup(async () => (server = await startServer({ root })));
  suiteTeardown(() => server.stop());
  teardown(async () => {
    for (const name of edited) await server.open(uriOf(name), files[name]);
  });

  function edit(name: keyof typeof files, text: string) {
    edited.add(name);
    return server.open(uriOf(name), text);
  }
  const list = () => server.connection.sendRequest(testFilesRequest);
  const casesOf = async (file = uri) => (await list()).find((each) => each.uri === file)!.cases;
  const targetsOf = async (file = uri) => (await casesOf(file)).map(({ id }) => ({ uri: file, id }));
  const run = async (file = uri, coverage = false) =>
    server.connection.sendRequest(runTestsRequest, { targets: await targetsOf(file), coverage });

  suite("discovery", () => {
    test("finds the cases of unopened files, with their definitions", async () => {
      const found = await list();
      assert.deepEqual(
        found.map(({ cases }) => cases.map(({ name, range }) => `${name} ${range.start.line}`)),
        [
          ["none 3", "one 4", "alone 5"],
          ["ready 4", "scaled 8", "bare 16"],
        ],
      );
      const preview = { uri: uriOf("shop.cue"), definition: "shop", case: { uri, name: "ready" } };
      assert.deepEqual(found[1].cases[0].preview, preview);
    });

    test("follows the disk", async () => {
      const added = path.join(root, "more.cases.yaml");
      const countAfter = async (type: number) => {
        const changes = [{ uri: uriOf("more.cases.yaml"), type }];
        await server.connection.sendNotification("workspace/didChangeWatchedFiles", { changes });
        return (await list()).length;
      };
      writeFileSync(added, shopCases);
      assert.equal(await countAfter(1), 3);
      rmSync(added);
      assert.equal(await countAfter(3), 2);
    });

    test("an edit changes the stamps of just the cases that it affects", async () => {
      async function affectedBy(name: keyof typeof files, from: string, to: string) {
        const all = async () => (await list()).flatMap(({ cases }) => cases);
        const before = await all();
        await edit(name, files[name].replace(from, to));
        const changed = (await all()).filter(
          ({ id, stamp }) => !before.some((each) => each.id === id && each.stamp === stamp),
        );
        await edit(name, files[name]);
        return changed.map((each) => each.name).join(" ");
      }
      assert.equal(await affectedBy("shop.cases.yaml", "by hand.", "by hand.\n\n"), "");
      assert.equal(await affectedBy("shop.cases.yaml", "replicas: 3", "replicas: 4"), "scaled");
      assert.equal(await affectedBy("labels.yaml", "several", "many"), "none one alone");
      assert.equal(await affectedBy("shop.cue", "*2", "*1"), "none one ready scaled bare");
    });

    test("namesakes are told apart, and the second is an error", async () => {
      await edit("shop.cases.yaml", shopCases.replace("name: bare", "name: ready"));
      const states = (await run()).results.map(({ state }) => state);
      assert.deepEqual(states, ["passed", "failed", "errored"]);
    });
  });

  suite("running", () => {
    test("a failure stands on its expectation, with a diff", async () => {
      const { results } = await run();
      assert.deepEqual(
        results.map(({ state }) => state),
        ["passed", "failed", "passed"],
      );
      const [{ text, location, diff }, ...others] = results[1].messages;
      assert.equal(text, "output.spec.replicas should be 5, but is 3.");
      assert.deepEqual([location.uri, textAt(shopCases, location.range), others], [uri, "5", []]);
      assert.deepEqual(diff, { expected: "replicas: 5\n", actual: "replicas: 3\n" });
    });

    test("each of several failures has a diff of its own", async () => {
      await edit("shop.cases.yaml", shopCases.replace("'Deployment'", "Job"));
      assert.deepEqual(
        (await run()).results[1].messages.map((each) => [each.location.range.start.line, each.diff]),
        [
          [12, { expected: "kind: Job\n", actual: "kind: Deployment\n" }],
          [14, { expected: "replicas: 5\n", actual: "replicas: 3\n" }],
        ],
      );
    });

    test("an unsaved definition counts, and its failing line is shown", async () => {
      await edit("shop.cue", shop.replace("paused: true", "paused: parameter.replicas + true"));
      await edit("shop.cases.yaml", shopCases.replace("{replicas: 3}", "{paused: true}"));
      const { state, messages } = (await run()).results[1];
      assert.equal(state, "failed");
      assert.deepEqual(
        messages.map(({ location }) => [location.uri, location.range.start.line]),
        [
          [uri, 8],
          [uriOf("shop.cue"), 20],
        ],
      );
    });

    test("a broken file is an error, and a case that is gone is skipped", async () => {
      const [first] = await targetsOf();
      await edit("shop.cases.yaml", "version: 1\ndefinition: shop\ncases: []\n");
      assert.match((await list())[1].error!, /no cases/);
      const { results } = await server.connection.sendRequest(runTestsRequest, { targets: [{ uri }, first] });
      assert.deepEqual(
        results.map(({ state, messages }) => `${state} ${messages.length}`),
        ["errored 1", "skipped 0"],
      );
    });

    test("results arrive one by one, and cancelling stops the rest", async () => {
      const many = Array.from({ length: 400 }, (_, n) => `  - {name: n${n}, properties: {replicas: ${n}}}\n`);
      await edit("shop.cases.yaml", shopCases + many.join(""));
      const stop = new CancellationTokenSource();
      const states: string[] = [];
      server.connection.onProgress(testProgress, "run", ({ state }) => {
        if (states.push(state) === 2) stop.cancel();
      });
      const params = { targets: await targetsOf(), partialResultToken: "run" };
      await assert.rejects(server.connection.sendRequest(runTestsRequest, params, stop.token), {
        code: LSPErrorCodes.RequestCancelled,
      });
      assert.deepEqual(states.slice(0, 2), ["passed", "failed"]);
      assert.ok(states.length < params.targets.length);
    });
  });

  suite("coverage", () => {
    async function covered(cases: string, definition: keyof typeof files) {
      const [only, ...others] = (await run(uriOf(cases), true)).coverage;
      assert.deepEqual([only.uri, others], [uriOf(definition), []]);
      return [
        ...only.blocks.map(({ label, count }) => `${label}: ${count}`),
        ...only.decisions.map(
          ({ range, branches }) =>
            `${textAt(files[definition], range)}: ${branches.map(({ count }) => count).join(" ")}`,
        ),
      ];
    }

    test("of a CUE definition", async () =>
      assert.deepEqual(await covered("shop.cases.yaml", "shop.cue"), [
        "template: 3",
        "healthPolicy: 3",
        "if context.output.status.readyReplicas != _|_: 1 2",
        "if parameter.paused: 0 3",
      ]));

    test("of a YAML definition, where a skipped loop decides nothing inside it", async () =>
      assert.deepEqual(await covered("labels.cases.yaml", "labels.yaml"), [
        "template: 3",
        "customStatus: 3",
        "if len(parameter) > 1: 0 3",
        "for key, value in parameter: 2 1",
        'if value != "": 2 0',
      ]));
  });

  suite("accepting", () => {
    async function accepted(text: string, ...names: string[]) {
      await edit("shop.cases.yaml", text);
      const cases = (await casesOf()).filter(({ name }) => names.includes(name));
      const answer = await server.connection.sendRequest(acceptResultsRequest, { uri, cases });
      return "refusal" in answer ? answer.refusal : TextDocument.applyEdits(documentOf(text), answer.edits);
    }
    const mended = shopCases.replace("replicas: 5", "replicas: 3");

    test("changes only the value that differs", async () =>
      assert.equal(await accepted(shopCases, "ready", "scaled"), mended));

    test("finds its document, and keeps a byte-order mark and line breaks", async () => {
      const framed = (text: string) =>
        `\ufeff${labelsCases}---\n${text}---\n# End\n`.replaceAll("\n", "\r\n");
      assert.equal(await accepted(framed(shopCases), "shop: scaled"), framed(mended));
    });

    test("writes an expectation where there is none, which then guards the definition", async () => {
      const text = await accepted(shopCases, "scaled", "bare");
      assert.ok(text.startsWith(`${mended}    expect:\n      output:\n`), text);
      assert.doesNotMatch(text, /oam\.dev/);
      await edit("shop.cases.yaml", text);
      assert.equal((await run()).results[2].state, "passed");
      await edit("shop.cue", shop.replace("*2", "*1"));
      assert.match((await run()).results[2].messages[0].text, /replicas should be 2, but is 1/);
    });

    test("expects the error of a case that does not render", async () =>
      assert.match(
        await accepted(shopCases.replace("{replicas: 3}", "{replicas: many}"), "scaled"),
        /many}\n {4}expect:\n {6}# as many as asked for\n {6}error: .*replicas.*\n\n {2}- name: bare/,
      ));

    test("refuses a result that the case or its definition has outdated", async () => {
      for (const [name, from, to] of [
        ["shop.cases.yaml", "replicas: 3", "replicas: 4"],
        ["shop.cue", "replicas: parameter.replicas", "replicas: 9"],
      ] as const) {
        const { id, stamp } = (await run()).results[1];
        await edit(name, files[name].replace(from, to));
        const cases = [{ id: id!, stamp }];
        assert.deepEqual(await server.connection.sendRequest(acceptResultsRequest, { uri, cases }), {
          refusal: 'The case "scaled" or its definition has changed since it ran. Run it again first.',
        });
      }
    });

    test("refuses a case that cannot run", async () =>
      assert.match(
        await accepted(shopCases.replace("definition: shop", "definition: shoq"), "scaled"),
        /^The case "scaled" cannot run\. There is no definition named shoq/,
      ));
  });
});
