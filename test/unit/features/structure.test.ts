import assert from "node:assert/strict";
import { folds } from "../../../server/src/features/folding";
import { outline, type OutlineItem } from "../../../server/src/features/outline";
import { selectionRanges } from "../../../server/src/features/selection-ranges";
import { semanticTokens } from "../../../server/src/features/semantic-tokens";
import { workspaceSymbols } from "../../../server/src/features/workspace-symbols";
import type { Options } from "../../../server/src/vela/environment";
import { projectOf } from "../../support/core";
import { application, definition, yamlDefinition } from "../../support/language";
import { requestAt } from "../../support/navigation";

function open(text: string, options?: Options) {
  const [file, , workspace] = requestAt(`${text}$0`, options);
  return [file, workspace] as const;
}

function checkOutline(text: string, expected: string, options?: Options) {
  const show = (items: readonly OutlineItem[]): string =>
    items.map(({ name, children }) => (children.length > 0 ? `${name}(${show(children)})` : name)).join(" ");
  assert.equal(show(outline(...open(text, options))), expected);
}

function checkFolds(text: string, expected: string | undefined) {
  const shown = folds(...open(text))?.map(
    ({ startLine, endLine, kind = "" }) => `${startLine}-${endLine}${kind}`,
  );
  assert.equal(shown?.join(" "), expected);
}

function checkSelections(marked: string, expected: string[]) {
  const request = requestAt(marked);
  const texts = selectionRanges(...request).map(({ start, end }) => request[0].source.text.slice(start, end));
  assert.deepEqual(texts.slice(0, expected.length), expected);
}

function checkTokens(text: string, expected: string) {
  const shown = semanticTokens(...open(text)).map(
    ({ span, type }) => `${text.slice(span.start, span.end)}:${type}`,
  );
  assert.equal(shown.join(" "), expected);
}

const inYaml = yamlDefinition(`
schematic:
  cue:
    template: |
      parameter: {
      a: int
      }
status:
  healthPolicy: "isHealth: parameter.a > 0"`);

suite("Outline", () => {
  test("shows a definition, with the fields in its status strings", () =>
    checkOutline(
      definition(
        "let n = 1\nif true {a?: [{b: 1}]}",
        "trait",
        'attributes: status: healthPolicy: "isHealth: true"',
      ),
      "web(type attributes(status(healthPolicy(isHealth)))) template(n a?(b))",
    ));
  test("shows only KubeVela's parts of YAML", () =>
    checkOutline(`kind: Pod\n---\n${inYaml}`, "web(template(parameter(a)) healthPolicy(isHealth))"));
  test("starts a block of YAML at its key", () => {
    const [{ children }] = outline(...open(inYaml));
    assert.deepEqual(
      children.map(({ span, nameSpan }) => inYaml.slice(span.start, nameSpan.end)),
      ["template", "healthPolicy"],
    );
  });
  test("shows an Application's entries", () =>
    checkOutline(
      application(
        "components: [{name: a, traits: [{type: scaler}]}]\nworkflow: {steps: [{name: s, subSteps: [{name: t}]}]}",
      ),
      "shop(a(scaler) s(t))",
    ));
  test("shows plain and broken CUE", () =>
    checkOutline('a: {\n\t"": 1\n\t[string]: b.\nc: 1', "a((unnamed) [string]) c"));
  test("leaves CUE files to the CUE extension", () => {
    checkOutline(definition(""), "", { besideCueExtension: true });
    checkOutline(application(""), "shop", { besideCueExtension: true });
  });
});

suite("Workspace symbols", () => {
  const { workspace } = projectOf({
    "a.cue": definition("parameter: {webPort: int, _w: 1}"),
    "b.yaml": application(""),
  });
  const find = (query: string) =>
    workspaceSymbols(query, workspace).map(({ container, name }) => `${container} ${name}`);

  test("start with definitions and Applications", () =>
    assert.deepEqual(find(""), ["component web", "Application shop"]));
  test("match letters in order", () => {
    assert.deepEqual(find("w"), ["component web", "web webPort"]);
    assert.deepEqual(find("WPt"), ["web webPort"]);
  });
});

suite("Folding", () => {
  test("folds imports, comments, lists and strings", () =>
    checkFolds(
      'import (\n\t"a"\n)\n// a\n// b\na: b: [{\n\tc: """\n\t\td\n\t\t"""\n}]',
      "0-1imports 3-4comment 5-8 6-7",
    ));
  test("folds regions", () => checkFolds("//#region a\na: 1\n//#endregion", "0-2region"));
  test("folds inside a status string", () =>
    checkFolds(
      definition("", "trait", 'attributes: status: details: """\n\ta: {\n\tb: 1\n\t}\n\t"""'),
      "0-6 2-5 3-4",
    ));
  test("keeps the folds of YAML around its CUE", () =>
    checkFolds(inYaml, "2-3 4-12 5-10 6-10 7-10 8-9 11-12"));
  test("leaves other YAML to the editor", () =>
    checkFolds(application("components:\n  - name: a"), undefined));
});

suite("Selection ranges", () => {
  test("grow through the syntax", () =>
    checkSelections('a: {b: p["c$0d"] + 1}', ["cd", '"cd"', 'p["cd"]', 'p["cd"] + 1', 'b: p["cd"] + 1']));
  test("grow out of a string into YAML", () =>
    checkSelections(inYaml.replace(".a", ".$0a"), [
      "a",
      "parameter.a",
      "parameter.a > 0",
      "isHealth: parameter.a > 0",
      '"isHealth: parameter.a > 0"',
      'healthPolicy: "isHealth: parameter.a > 0"',
    ]));
});

suite("Semantic tokens", () => {
  test("mark parameters, also behind a loop variable", () =>
    checkTokens(
      definition("parameter: a: [...{b: int}]\nc: [for v in parameter.a {b: v.b}]"),
      "parameter:parameter a:parameter b:parameter v:variable parameter:parameter a:parameter v:variable b:parameter",
    ));
  test("mark context, definitions, imports and functions", () =>
    checkTokens(
      `import "strings"\n${definition("#A: strings.ToUpper(context.name) + len(#A)")}`,
      "#A:type strings:namespace ToUpper:function context:variable name:property len:function #A:type",
    ));
  test("mark only the CUE in YAML", () =>
    checkTokens(inYaml, "parameter:parameter a:parameter parameter:parameter a:parameter"));
  test("take parameter and context for plain names in other CUE", () =>
    checkTokens("parameter: 1\na: context.name", ""));
});
