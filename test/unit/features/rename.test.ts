import assert from "node:assert/strict";
import path from "node:path";
import { prepareRename, rename } from "../../../server/src/features/rename";
import { uriOf } from "../../../server/src/host/disk";
import { projectOn } from "../../support/core";
import { application, definition, yamlDefinition } from "../../support/language";
import { checkRefusal, checkRename, requestAt } from "../../support/navigation";

suite("Rename", () => {
  test("changes a parameter in the template and the status, and no namesake", () =>
    checkRename(
      definition(
        "parameter: «$0image»?: string\noutput: image: parameter.«image»",
        "component",
        "attributes: status: customStatus: message: parameter.«image»",
      ),
      "picture",
    ));
  test("changes a parameter that a status block declares again", () =>
    checkRename(
      definition(
        "parameter: «$0n»: int",
        "trait",
        'attributes: status: details: "parameter: «n»: _, a: parameter.«n»"',
      ),
      "m",
    ));
  test("changes a field of a definition wherever it is filled in", () =>
    checkRename('#P: «path»: string\na: #P & {«$0path»: "/"}\nb: a.«path»\nc: path: 1', "route"));
  test("changes variables and aliases", () => {
    checkRename('a: [for «$0k», v in b {"\\(«k»)": v}]', "key");
    checkRename("let «x» = 1\na: «$0x»", "y");
    checkRename("«X»=a: 1\nb: «$0X» + a", "Y");
  });
  test("changes a hidden field inside an object", () =>
    checkRename(definition("output: {«$0_n»: 1, spec: replicas: «_n»}"), "_count"));
  test("changes a key of outputs", () =>
    checkRename(
      definition(
        'outputs: «$0svc»: kind: "Service"',
        "component",
        "attributes: status: details: a: context.outputs.«svc»",
      ),
      "service",
    ));
  test("changes all files of an addon", () =>
    checkRename(
      { "metadata.yaml": "", "parameter.cue": "parameter: «a»: int", "template.cue": "b: parameter.«$0a»" },
      "c",
    ));
  test("gives an import an alias", () =>
    checkRename('import "list"\na: $0list.Max([])', "l", 'import l "list"\na: l.Max([])'));
  test("quotes where it must", () =>
    checkRename(
      'p: $0a?: 1\nb: p.a + p["a"] + p."a"',
      "a-b",
      'p: "a-b"?: 1\nb: p["a-b"] + p["a-b"] + p."a-b"',
    ));
  test("keeps quotes, which keep a label out of scope", () =>
    checkRename('c: 1\np: {"a$0-b": 2, d: c}', "c", 'c: 1\np: {"c": 2, d: c}'));
  test("escapes quotes inside a string", () => {
    const source = (use: string, label: string) =>
      yamlDefinition(
        `status:\n  healthPolicy: "isHealth: parameter${use}"\nschematic:\n  cue:\n    template: |\n      parameter: ${label}: bool`,
      );
    checkRename(source(".a", "$0a"), "a-b", source('[\\"a-b\\"]', '"a-b"'));
  });
  test("offers a quoted name without its quotes", () =>
    assert.deepEqual(prepareRename(...requestAt('"a$0-b": 1')), { span: { start: 1, end: 4 }, name: "a-b" }));
});

suite("Rename refuses", () => {
  test("a name that is taken", () => {
    checkRefusal("$0a: 1\nb: 2", "b", /already a field b/);
    checkRefusal("#P: $0a: 1\nc: #P & {b: 2}", "b", /already a field b/);
    checkRefusal("a: [for k, $0v in b {}]", "k", /already declared/);
    checkRefusal("let $0x = 1\na: {b: 2, c: 3}", "b", /already declared/);
    checkRefusal("p: $0a: 1\nif p.b != _|_ {}", "b", /already reads b/);
  });
  test("a capture, in either direction", () => {
    checkRefusal("$0a: 1\nb: {c: 2, d: a}", "c", /hide the other/);
    checkRefusal("a: 1\nb: [for $0v in [] {a}]", "a", /hide the other/);
    checkRefusal("$0a: string", "string", /hide the other/);
    checkRefusal(
      definition("parameter: $0image: string\nparameter: {image: _, b: context.name}"),
      "context",
      /hide/,
    );
  });
  test("a capture across the files of an addon", () =>
    checkRefusal(
      {
        "metadata.yaml": "",
        "template.cue": "package main\n$0a: 1",
        "resources/b.cue": "package main\nb: len([])",
      },
      "len",
      /already reads len/,
    ));
  test("what cannot be written", () => {
    checkRefusal("let $0x = 1", "a-b", /no identifier/);
    checkRefusal("$0a: 1\nb: a", "a-b", /bare name/);
    checkRefusal("$0a: 1", "", /at least one/);
  });
  test("another kind of field", () => {
    checkRefusal("$0a: 1", "_a", /would hide it/);
    checkRefusal("$0#A: 1", "A", /must start with #/);
  });
  test("the names of KubeVela", () => {
    checkRefusal(definition("$0parameter: {}"), "p", /KubeVela fixes/);
    checkRefusal(definition("a: context.$0name"), "n", /not declared/);
    checkRefusal(definition("context: $0name: string"), "n", /field of context/);
    checkRefusal(definition("$0a: {}"), "output", /meaning of its own/);
    checkRefusal(
      definition("", "trait", 'attributes: status: healthPolicy: "$0isHealth: true"'),
      "ok",
      /fixes/,
    );
    checkRefusal(definition("", "trait", "$0description: 1"), "d", /metadata/);
  });
  test("the fields of an object, however they get there", () => {
    checkRefusal(definition("output: spec: $0replicas: 1"), "n", /rendered object/);
    checkRefusal(definition("outputs: a: $0kind: 1"), "n", /rendered object/);
    checkRefusal(
      definition("parameter: env: [...{$0name: string}]\npatch: env: parameter.env"),
      "n",
      /rendered/,
    );
  });
  test("a name that is used as data", () => {
    checkRefusal("p: $0a: 1\nb: [for k, v in p {k}]", "n", /key k of a loop/);
    checkRefusal("p: $0a: 1\nb: p[c]", "n", /computed name/);
    checkRefusal('import "encoding/json"\np: q: $0a: 1\nb: json.Marshal(p)', "n", /passed to json.Marshal/);
  });
  test("a field that a helper reads from an input without a type", () => {
    for (const type of ["_", "{...}"])
      checkRefusal(
        `p: $0a: 1\n_h: {given: ${type}, out: given.a}\nb: (_h & {given: p}).out`,
        "n",
        /read in given.a/,
      );
  });
  test("a field of a value that a helper hands on whole", () => {
    for (const helper of [
      "given: _, out: given",
      "given: {...}, out: [for k, _ in given {k}]",
      "given: [..._], out: given",
    ])
      checkRefusal(
        `p: $0a: 1\n_h: {${helper}}\nb: (_h & {given: ${helper.includes("[..._]") ? "[p]" : "p"}}).out`,
        "n",
        /read in given,/,
      );
    checkRename("p: a: 1\n_h: {«$0given»: _, out: «given»}\nb: (_h & {«given»: p}).out", "n");
  });
  test("a field that keys from outside the code may set", () => {
    const setBy = (code: string) =>
      checkRefusal(definition(`${code}\nparameter: over: {...}`), "n", /may be set by/);
    setBy("c: {$0a: *1 | int} & parameter.over");
    setBy("c: {$0a: *1 | int, parameter.over}");
    setBy("c: $0a: *1 | int\nc: parameter.over");
    setBy("c: {$0name: string} & context");
    checkRename(definition("c: {«$0a»: int} & parameter.over\nparameter: over: {«a»: 1, ...}"), "n");
  });
  test("a field that a computed label or a pattern may mean", () => {
    checkRefusal('c: {$0a: *1 | int, ("a"): 2}', "n", /by the label \("a"\)/);
    checkRefusal("c: [N=string]: name: N\nc: $0a: {}", "n", /by the label/);
    checkRefusal('c: {[=~"^a"]: 1, $0a: _}', "n", /by the label/);
    checkRename('c: {«$0a»: {}, ("b"): {}, [string]: {}}', "n");
  });
  test("a field of a value that is compared", () =>
    checkRefusal("p: [{$0a: 1}]\nb: p == [{a: 1}]", "n", /compared/));
  test("a name that KubeVela's rewrites would spoil", () => {
    checkRefusal(definition("$0a: 1\nb: a"), "error", /in quotes/);
    checkRefusal(definition("$0a: 1\nb: [1] + [2]"), "list", /package list/);
    checkRename(definition("«$0a»: 1"), "list");
  });
  test("a property that the controller reads itself", () =>
    checkRefusal(
      'override: type: "policy"\ntemplate: parameter: $0selector?: [...string]',
      "n",
      /controller/,
    ));
  test("a field that another file of a plain package may share", () =>
    checkRefusal({ "a.cue": "package p\n$0a: 1", "b.cue": "package p\nb: a" }, "c", /also occurs in b.cue/));
  test("a definition from outside the workspace", async () => {
    const folder = path.resolve(__dirname, "../../editor/workspace");
    const { workspace } = await projectOn([], [folder]);
    const text = definition("let a = 1");
    const file = workspace.open(uriOf(path.join(folder, "web.cue")), text, "cue");
    assert.match(
      JSON.stringify(prepareRename(file, text.indexOf("a = 1"), workspace)),
      /outside the workspace/,
    );
  });
  test("what a package declares or reads", () => {
    const step = (code: string) => `import "vela/kube"\n${definition(code, "workflow-step")}`;
    checkRefusal(step("a: kube.#Apply & {$0$params: {}}"), "n", /outside the workspace/);
    checkRefusal(step("a: kube.#Apply & {$params: value: $0spec: 1}"), "n", /provider/);
  });
});

suite("Renaming a key of outputs", () => {
  const named = (name: string, kind: string, template: string) =>
    `${name}: type: "${kind}"\ntemplate: {\n${template}\n}`;
  const web = named("web", "component", 'output: {}\noutputs: «$0svc»: kind: "Service"');
  const cases = (name: string, rest: string) =>
    `version: 1\ndefinition: ${name}\ncases: [{name: a, ${rest}}]`;
  const noticeOf = (files: Record<string, string>) => {
    const result = rename(...requestAt({ "web.cue": web, ...files }), "door");
    assert.ok(result && "edits" in result);
    return result.notice;
  };

  test("changes the definition's cases, and no other's", () => {
    const files = {
      "other.cue": named("other", "component", "outputs: svc: {}"),
      "other.cases.yaml": cases("other", "expect: {outputs: {svc: {}}}"),
      "web.cases.yaml": cases("web", "live: {outputs: {«svc»: {}}}, expect: {outputs: {«svc»: {svc: 1}}}"),
    };
    checkRename({ "web.cue": web, ...files }, "door");
    assert.equal(noticeOf(files), undefined);
  });

  test("leaves what may mean another definition's key, and lists it", () => {
    const using = (type: string, from: string) =>
      application(`components: [{type: ${type}, outputs: [{valueFrom: '${from}'}]}]`);
    const files = {
      "reads.cue": named("reads", "trait", "patch: svc: 1\npatch: a: context.outputs.svc.kind"),
      "patches.cue": named("patches", "trait", "if true {patchOutputs: svc: {}}"),
      "own.cue": named("own", "trait", "outputs: svc: a: context.outputs.b.svc"),
      "followed.yaml": using("web", "outputs.«svc».kind"),
      "shadowed.yaml": using("web, traits: [{type: own}]", 'outputs["svc"].kind'),
      "longer.yaml": using("web", "outputs.svc2.kind"),
      "stranger.yaml": using("other", "outputs.svc.kind"),
    };
    checkRename({ "web.cue": web, ...files }, "door");
    assert.match(noticeOf(files) ?? "", /not changed: patches.cue:3, reads.cue:4, shadowed.yaml:\d+\.$/);
  });
});

suite("Renaming a type", () => {
  const app = application("components: [{type: w$0eb}]");

  test("says where the definition has its name", () => {
    const files = { "web.cue": 'web: type: "component"\ntemplate: output: {}', "app.yaml": app };
    checkRefusal(files, "site", /change the name in web.cue:1/);
    assert.deepEqual(prepareRename(...requestAt(files)), rename(...requestAt(files), "site"));
  });
  test("also on that name", () => {
    const source = 'w$0eb: type: "component"\ntemplate: output: {}';
    checkRefusal(source, "site", /makes a new definition/);
    assert.deepEqual(prepareRename(...requestAt(source)), rename(...requestAt(source), "site"));
  });
  test("or that it is none of the user's", () => checkRefusal(app, "site", /no definition of the workspace/));
});
