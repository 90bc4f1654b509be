import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { CodeLensRequest, InlayHintRequest } from "vscode-languageserver-protocol";
import { parse } from "yaml";
import { applyEdits } from "../../server/src/base/edit";
import {
  addCaseRequest,
  type CaseChoice,
  caseOffersRequest,
  chooseCaseRequest,
  originsRequest,
  previewRequest,
  type PreviewView,
  proposeCaseRequest,
  type ProposeCaseParams,
  skippedBranchesRequest,
  writeCaseRequest,
} from "../../server/src/protocol";
import { type Server, startServer } from "../support/lsp";

const web = `web: {
	type: "component"
	attributes: status: customStatus: #"""
		message: "\\(context.output.status.readyReplicas) ready"
		"""#
}
template: {
	output: {
		apiVersion: "apps/v1"
		kind:       "Deployment"
		spec: replicas: parameter.replicas
		if parameter.paused {
			spec: paused: true
		}
	}
	parameter: {
		replicas: *1 | int
		paused:   *false | bool
	}
}
`;

const scale = `scale: type: "trait"
template: {
	patch: spec: minReadySeconds: parameter.seconds
	outputs: note: {apiVersion: "v1", kind: "ConfigMap", data: app: context.appName}
	parameter: seconds: int
}
`;

const cases = `version: 1
definition: web
cases:
  - name: three
    properties: {replicas: 3, paused: true}
    live: {output: {status: {readyReplicas: 2}}}
    expect: {message: 2 ready}
  - name: refused
    properties: {replicas: many}
    expect: {error: replicas}
`;

const application = `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: shop, namespace: prod}
spec:
  components:
    - name: front
      type: web
      properties: {replicas: 9007199254740993}
      traits:
        - type: scale
          properties: {seconds: 5}
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: other}
spec:
  components: [{name: a, type: unheard-of}]
`;

suite("cases as the input of previews", function () {
  this.timeout(120_000);
  let root: string;
  let server: Server;
  const uriOf = (name: string) => pathToFileURL(path.join(root, name)).href;
  const documentOf = (name: string) => ({ uri: uriOf(name) });
  const definition = () => documentOf("definitions/web.cue");
  const caseFile = () => uriOf("checks/web.cases.yaml");
  const saved = (name: string) => ({ uri: caseFile(), name });
  const preview = (choice?: CaseChoice, view: PreviewView = "output") =>
    server.connection.sendRequest(previewRequest, { textDocument: definition(), view, case: choice });
  const textOf = async (choice?: CaseChoice, view?: PreviewView) => (await preview(choice, view)).text;

  suiteSetup(async () => {
    root = realpathSync(mkdtempSync(path.join(tmpdir(), "case-inputs-")));
    const files = {
      "definitions/web.cue": web,
      "definitions/scale.cue": scale,
      "checks/web.cases.yaml": cases,
      "app.yaml": application,
      "one/definitions/twin.cue": web.replace("web:", "twin:"),
      "two/definitions/twin.cue": web.replace("web:", "twin:"),
    };
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
      writeFileSync(path.join(root, name), text);
    }
    cpSync(
      path.join(__dirname, "../../examples/definitions/announce.cue"),
      path.join(root, "definitions/announce.cue"),
    );
    server = await startServer({ root });
    await server.open(definition().uri, web);
  });
  setup(() => server.open(caseFile(), cases));
  suiteTeardown(async () => {
    await server.stop();
    rmSync(root, { recursive: true });
  });

  test("the output follows a case and its unsaved edits, and says whether it passes", async () => {
    assert.match(
      await textOf(saved("three")),
      /^# CASE "three", in web.cases.yaml.\n# It passes[^]*\n {2}replicas: 3/,
    );
    await server.open(caseFile(), cases.replace("replicas: 3", "replicas: 4").replace("2 ready", "none"));
    assert.match(await textOf(saved("three")), /It FAILS: message should be "none"[^]*\n {2}replicas: 4/);
    assert.match(await textOf(), /^# The component web[^]*\n {2}replicas: 1/);
  });

  test("the status has the case's own state before the usual ones", async () =>
    assert.match(
      await textOf(saved("three"), "status"),
      /this case:\n.*\n {2}message: 2 ready\n---[^]*message: 3 ready/,
    ));

  test("hints, dimming and lenses follow the document's case, and go back to the sample", async () => {
    const textDocument = definition();
    const range = { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } };
    const drawn = async (choice?: CaseChoice) => {
      const { connection } = server;
      await connection.sendRequest(chooseCaseRequest, { textDocument, case: choice });
      return [
        (await connection.sendRequest(InlayHintRequest.type, { textDocument, range }))?.map(
          ({ label }) => label,
        ),
        (await connection.sendRequest(skippedBranchesRequest, { textDocument }))?.ranges.length,
        (await connection.sendRequest(CodeLensRequest.type, { textDocument }))?.some(
          ({ command }) => command?.title === 'this case: "2 ready"',
        ),
      ];
    };
    assert.deepEqual(await drawn(saved("three")), [['→ "2 ready"', "→ 3", "→ true"], 0, true]);
    assert.deepEqual(await drawn(), [['→ "1 ready"', "→ 1", "→ false"], 1, false]);
  });

  test("a field of the preview leads to the case", async () => {
    const text = await textOf(saved("three"));
    const origins = await server.connection.sendRequest(originsRequest, {
      preview: { textDocument: definition(), case: saved("three") },
      text,
      position: { line: text.split("\n").indexOf("  replicas: 3"), character: 4 },
    });
    assert.deepEqual(
      origins?.locations.map(({ uri, range }) => [uri, range.start.line]),
      [[caseFile(), 4]],
    );
  });

  test("a renamed case is followed, a broken file keeps the last result, and a removed case is named", async () => {
    await preview(saved("three"));
    await server.open(caseFile(), cases.replace("name: three", "name: trio"));
    assert.match(await textOf(saved("three")), /CASE "trio"[^]*\n {2}replicas: 3/);
    await server.open(caseFile(), cases.replace("paused: true}", "paused: [}"));
    const broken = await preview(saved("three"));
    assert.ok(broken.stale);
    assert.match(broken.text, /web.cases.yaml:\d[^]*\n {2}replicas: 3/);
    await server.open(caseFile(), cases.replace(/ {2}- name: three[^]*?(?= {2}- name)/, ""));
    assert.match(await textOf(saved("three")), /^# The case "three" is no longer in[^]*\n {2}replicas: 1/);
  });

  test("a failure shows as such, and never as another case's result", async () => {
    await preview(saved("three"));
    assert.match(await textOf(saved("refused")), /It passes[^]*As the case expects, it gives an error/);
    const draft = await preview({ yaml: "properties: {paused: 1}" });
    assert.match(draft.text, /^# DRAFT.*\n# +properties: \{paused: 1\}\n[^]*web.cue:\d+: .*paused/);
    assert.doesNotMatch(draft.text, /Deployment/);
    await assert.rejects(preview({ name: "three" } as CaseChoice), /case must have/);
  });

  test("a definition, a case file and an Application say what they offer", async () => {
    const offers = (uri: string) =>
      server.connection.sendRequest(caseOffersRequest, { textDocument: { uri } });
    assert.deepEqual((await offers(definition().uri)).definitions[0]?.cases, [
      saved("three"),
      saved("refused"),
    ]);
    assert.equal((await offers(caseFile())).cases[1]?.preview.uri, definition().uri);
    assert.deepEqual(
      (await offers(uriOf("app.yaml"))).entries.map(({ type }) => type),
      ["web", "scale"],
    );
  });

  /** Adds the proposal to its file, as the client would, and sees that it passes. */
  async function save(params: ProposeCaseParams, text = "") {
    const { value: proposal, refusal } = await server.connection.sendRequest(proposeCaseRequest, params);
    assert.ok(proposal, refusal);
    const added = await server.connection.sendRequest(addCaseRequest, { ...proposal, text });
    assert.ok(added.value, added.refusal);
    const after = applyEdits(text, added.value.edits);
    assert.ok(after.startsWith(text));
    await server.open(proposal.file, after);
    const shown = await server.connection.sendRequest(previewRequest, {
      textDocument: { uri: proposal.uri },
      case: { uri: proposal.file, name: proposal.name },
    });
    assert.match(shown.text, /# It passes\./);
    return { ...proposal, item: parse(after, { intAsBigInt: true }).cases.at(-1) };
  }

  test("a saved preview joins the definition's cases, under a name of its own", async () => {
    const { file, item } = await save({ textDocument: definition(), case: saved("three") }, cases);
    assert.equal(file, caseFile());
    assert.equal(item.name, "three 2");
    assert.deepEqual(item.expect, {
      output: {
        apiVersion: "apps/v1",
        kind: "Deployment",
        metadata: { name: "my-component", namespace: "default" },
        spec: { replicas: 3n, paused: true },
      },
      healthy: true,
      message: "2 ready",
    });
  });

  test("a failing draft expects its error, and says so", async () => {
    const { item, notes } = await save(
      { textDocument: definition(), case: { yaml: "properties: {paused: 1}" } },
      cases,
    );
    assert.match(item.expect.error, /paused/);
    assert.match(notes.join(), /expects that error/);
  });

  test("a component keeps its context and its numbers", async () => {
    const { item } = await save(
      { textDocument: documentOf("app.yaml"), position: { line: 6, character: 8 } },
      cases,
    );
    assert.equal(item.name, "front in shop");
    assert.deepEqual(item.context, { name: "front", appName: "shop", namespace: "prod" });
    assert.equal(item.properties.replicas, 9007199254740993n);
  });

  test("a trait names its workload, expects only its own work, and starts a file in vela-tests", async () => {
    const { file, item } = await save({
      textDocument: documentOf("app.yaml"),
      position: { line: 9, character: 12 },
    });
    assert.equal(file, uriOf("vela-tests/scale.cases.yaml"));
    assert.equal(item.workload.type, "web");
    assert.deepEqual(item.expect.output, { spec: { minReadySeconds: 5n } });
    assert.deepEqual(item.expect.outputs.note.data, { app: "shop" });
  });

  test("a step expects its calls", async () => {
    const { item } = await save({ textDocument: documentOf("definitions/announce.cue") });
    assert.ok(item.expect.calls.length > 0);
  });

  test("of two definitions with one name, the case goes where it tests the right one", async () => {
    const { file } = await save({ textDocument: documentOf("two/definitions/twin.cue") });
    assert.equal(file, uriOf("two/vela-tests/twin.cases.yaml"));
  });

  test("a file on disk is made or amended, keeps its encoding, and is left alone on a refusal", async () => {
    const write = (file: string, name: string) =>
      server.connection.sendRequest(writeCaseRequest, {
        file: uriOf(file),
        definition: "other",
        name,
        case: { yaml: "{}" },
      });
    const file = "new/vela-tests/other.cases.yaml";
    assert.equal((await write(file, "a")).value, 3);
    const wide = Buffer.from(`\uFEFF${readFileSync(path.join(root, file), "utf8")}`, "utf16le");
    writeFileSync(path.join(root, file), wide);
    assert.match((await write(file, "a")).refusal ?? "", /already/);
    assert.equal((await write(file, "b")).value, 4);
    assert.deepEqual(
      readFileSync(path.join(root, file)),
      Buffer.concat([wide, Buffer.from("  - name: b\n", "utf16le")]),
    );
    assert.match((await write("app.yaml", "a")).refusal ?? "", /no case file/);
  });

  test("there is nothing to save outside a part of an Application", async () => {
    const params = { textDocument: documentOf("app.yaml"), position: { line: 0, character: 0 } };
    assert.match(
      (await server.connection.sendRequest(proposeCaseRequest, params)).refusal ?? "",
      /Put the cursor/,
    );
  });
});
