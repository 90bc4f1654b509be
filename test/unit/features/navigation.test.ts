import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { goToDefinition } from "../../../server/src/features/definition";
import { highlights } from "../../../server/src/features/highlights";
import { references } from "../../../server/src/features/references";
import { uriOf } from "../../../server/src/host/disk";
import { projectOn } from "../../support/core";
import { application, definition, properties, yamlDefinition } from "../../support/language";
import { checkDefinition, checkPlaces, checkReferences, requestAt } from "../../support/navigation";

function withStatus(template: string, status: string) {
  return definition(template, "component", `attributes: status: {\n${status}\n}`);
}

function tools(source: string) {
  return `apiVersion: cue.oam.dev/v1alpha1
kind: Package
metadata: {name: tools}
spec:
  path: ext/tools
  templates:
    a.cue: |
      ${source}
`;
}

suite("Go to definition", () => {
  test("follows selectors through a definition", () =>
    checkDefinition(definition("#P: «path»: string\nparameter: probe: #P\na: parameter.probe.pa$0th")));
  test("follows an index", () =>
    checkDefinition(definition('parameter: «"a-b"»: int\na: parameter["a$0-b"]')));
  test("follows a loop variable and a let", () =>
    checkDefinition("ports: [...{«port»: int}]\nlet all = ports\na: [for p in all {p.$0port}]"));
  test("finds the innermost variable", () => checkDefinition("p: 1\na: [for «p» in [] {$0p}]"));
  test("finds every declaration", () => checkDefinition("«a»: int\nif true {«a»: 1}\nb: $0a"));
  test("finds aliases", () => {
    checkDefinition('«X»="a-b": 1\nb: $0X');
    checkDefinition("[«N»=string]: name: $0N");
  });
  test("finds an import", () => checkDefinition('import «"strings"»\na: $0strings.ToUpper("a")'));
  test("finds the pattern that admits a field", () => checkDefinition("a: «[string]»: int\nb: a.$0c"));
  test("leads from a filled-in label to its declaration", () =>
    checkDefinition("#P: «path»: string\na: #P & {$0path: 1}"));
  test("works in a broken file", () =>
    checkDefinition(
      definition("a: parameter.\nb: {\nc: parameter.$0image\n}\nparameter: «image»: string\nd: ("),
    ));
  test("has nowhere to go in a built-in package", () =>
    checkDefinition(`import "vela/kube"\n${definition("a: kube.$0#Apply", "workflow-step")}`));

  test("leads from a status string into the template", () => {
    checkDefinition(withStatus("parameter: «n»: int", 'healthPolicy: "isHealth: context.parameter.$0n > 0"'));
    checkDefinition(
      withStatus("outputs: «svc»: {}", 'customStatus: #"""\nmessage: context.outputs.$0svc\n"""#'),
    );
    checkDefinition(withStatus("«output»: {}", "customStatus: message: context.$0output.kind"));
  });
  test("leads from one status block into the details", () =>
    checkDefinition(
      withStatus("", "details: «ready»: 1\nhealthPolicy: isHealth: context.status.details.$0ready"),
    ));

  test("leads into a Package of the workspace", () => {
    const use = (code: string) => `import "ext/tools"\n${definition(code)}`;
    checkDefinition({ "p.yaml": tools("«#Ping»: {}"), "a.cue": use("a: tools.$0#Ping") });
    checkDefinition({ "p.yaml": tools("#Ping: «url»: string"), "a.cue": use("a: tools.#Ping & {$0url: 1}") });
    checkDefinition({ "p.yaml": tools("«»#Ping: {}"), "a.cue": use("").replace("ext/", "ext$0/") });
  });

  test("leads from an Application's type", () =>
    checkDefinition({
      "a.cue": definition("").replace("web", "«web»"),
      "b.yaml": application("components:\n  - type: w$0eb"),
    }));
  test("leads from a property to the alternative that it is in", () =>
    checkDefinition({
      "a.cue": definition('parameter: v: [...{type: "a", size: int} | {type: "b", «size»: string}]'),
      "b.yaml": properties("v:\n  - type: b\n    si$0ze: x"),
    }));
});

suite("References", () => {
  test("cross the blocks of the YAML form", () =>
    checkReferences(
      yamlDefinition(`
status:
  healthPolicy: |
    isHealth: parameter.«n» > context.parameter[«"n"»]
schematic:
  cue:
    template: |
      parameter: «$0n»: int
      output: n: parameter.«n»`),
    ));
  test("join the labels that are unified", () =>
    checkReferences("#P: «$0a»: int\nb: «a»: 1\nc: b & #P\nd: a: 2\ne: [...#P] & [{«a»: 3}]"));
  test("know a context field by its path", () =>
    checkReferences(definition("a: context.«$0name»\nname: context.«name»\nb: a.name")));
  test("list an import once", () =>
    checkReferences(`import «"strings"»\n${definition("a: «$0strings».ToUpper(«strings».x)")}`));
  test("reach all who import a Package", () =>
    checkReferences({
      "p.yaml": tools("«$0#Ping»: {}"),
      "a.cue": `import "ext/tools"\n${definition("a: tools.«#Ping»")}`,
      "b.cue": `import t "ext/tools"\n${definition("a: t.«#Ping»", "trait")}`,
    }));
  test("can leave out the declarations", () => {
    const source = "$0a: 1\nb: «a»";
    checkPlaces(source, references(...requestAt(source), false));
  });
  test("leave to the CUE extension what it finds itself", () => {
    const source = withStatus(
      "parameter: $0n: int\na: parameter.n",
      'healthPolicy: "isHealth: parameter.«n»"',
    );
    checkReferences(source, { besideCueExtension: true });
    checkDefinition("a: 1\nb: $0a", { besideCueExtension: true });
  });
  test("are highlighted as read or written", () => {
    const found = highlights(...requestAt("a: int\nb: $0a\na: 1"));
    assert.deepEqual(
      found.map(({ access }) => access),
      ["write", "read", "write"],
    );
  });
});

suite("Navigation in an addon", () => {
  const metadata = { "metadata.yaml": "name: shop" };

  test("shares the parameters among all files", () =>
    checkReferences({
      ...metadata,
      "parameter.cue": "parameter: «image»: string",
      "template.cue": "package main\na: parameter.«$0image»",
      "resources/web.cue": "output: image: parameter.«image»",
    }));
  test("shares top-level fields within package main only", () =>
    checkReferences({
      ...metadata,
      "template.cue": "package main\noutput: components: [«$0web»]",
      "resources/web.cue": "package main\n«web»: {}",
      "resources/more.cue": "package main\n«web»: name: 1",
      "resources/alone.cue": "web: {}",
    }));

  test("finds the rest of the addon from a folder inside it", async () => {
    const root = mkdtempSync(path.join(tmpdir(), "addon-"));
    try {
      const web = path.join(root, "resources", "web.cue");
      mkdirSync(path.dirname(web));
      writeFileSync(path.join(root, "metadata.yaml"), "name: shop");
      writeFileSync(path.join(root, "parameter.cue"), "parameter: image: string");
      writeFileSync(web, "a: parameter.image");
      for (const opened of [root, path.dirname(web), web]) {
        const { workspace } = await projectOn([opened]);
        assert.deepEqual(goToDefinition(workspace.file(uriOf(web))!, 15, workspace), [
          { uri: uriOf(path.join(root, "parameter.cue")), span: { start: 11, end: 16 } },
        ]);
      }
    } finally {
      rmSync(root, { recursive: true });
    }
  });
});
