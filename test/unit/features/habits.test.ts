import assert from "node:assert/strict";
import { applyEdits } from "../../../server/src/base/edit";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { projectOf } from "../../support/core";
import { definition } from "../../support/sources";

const template = (code: string) => `output: {apiVersion: "example.com/v1", kind: "Note"}\n${code}`;
const forms = {
  "a.cue": (code: string) => definition("component", "a", template(code)),
  "a.yaml": (code: string) =>
    "apiVersion: core.oam.dev/v1beta1\nkind: ComponentDefinition\nmetadata: {name: a}\n" +
    `spec:\n  schematic:\n    cue:\n      template: |\n${template(code).replace(/^/gm, "        ")}\n`,
};

async function errorsIn(name: string, text: string) {
  const { core, file } = projectOf({ [name]: text });
  return (await diagnoseFile(core, file)).filter(({ severity }) => severity === "error");
}

suite("CUE that is written as another language is", () => {
  for (const [code, marked, words, mended] of [
    ["# one, two", "#", "starts with //", "// one, two"],
    ["a: 1 ## it's one", "##", "starts with //", "a: 1 // it's one"],
    ["a: {\n/* one */\nb: 1\n}", "/*", "starts with //"],
    ["my-key?: 1", "my-key", "needs quotes", '"my-key"?: 1'],
    ['a: {b: "#", app.io/c: 1}', "app.io/c", "needs quotes", 'a: {b: "#", "app.io/c": 1}'],
    ["cpu: 100m // a tenth", "100m", "needs quotes", 'cpu: "100m" // a tenth'],
    ["paths: [/data]", "/data", "needs quotes", 'paths: ["/data"]'],
    ["if true {a: 1} else {a: 2}", "else", "no else"],
    ["if true {a: 1}\nelse {a: 2}", "else", "no else"],
    ["a: true ? 1 : 2", "?", "two ifs"],
    ["a = 1", "a", 'Write "a: …"'],
    ["image: nginx", "nginx", "put it in quotes", 'image: "nginx"'],
    ["a: [bitnami/redis]", "bitnami/redis", "put it in quotes", 'a: ["bitnami/redis"]'],
    ["namespace: my-namespace", "my-namespace", "put it in quotes", 'namespace: "my-namespace"'],
    ['a: "b # c" d', "d", "Expected ','"],
    ["nginx.conf: 1", "nginx.conf", "needs quotes", '"nginx.conf": 1'],
    ["metadata.name: 1", "metadata.name", "nested fields", "metadata: name: 1"],
    ["a: 1.2.3", "1.2.3", "needs quotes", 'a: "1.2.3"'],
    ["parameter: a: boolean", "boolean", "Did you mean bool?", "parameter: a: bool"],
    ["a: context.name == nil", "nil", "Did you mean null?", "a: context.name == null"],
    ["offset: 1, a: offset-ofset", "ofset", "Did you mean offset?", "offset: 1, a: offset-offset"],
    ["if true and false {}", "and", "write &&", "if true && false {}"],
    ["if not true {}", "not", "write !", "if ! true {}"],
    ['if context.name = "a" {}', "=", "write ==", 'if context.name == "a" {}'],
    ["parameter: a: []string", "[]string", "[...string]", "parameter: a: [...string]"],
    ['env:\n- name: "A"', "-", "stands in brackets"],
    ["a: {{ .Values.tag }}", "{{ .V", "has no {{ }}"],
    ['a: context.name | default "b"', "default", "a star"],
    ["args:\n- sh", "sh", "stands in brackets"],
    ["{{- end }}", "end", "has no {{ }}"],
    ["clusterIP: None", "None", "put it in quotes", 'clusterIP: "None"'],
    ["a: *5 | in", "in", "Did you mean int?", "a: *5 | int"],
    ["a: 0755", "0755", "octal"],
    ["if context.name: {}", ":", "Expected '{'"],
    ['a: """\n  # echo \\$HOME\n  """', "\\", "escape"],
    ["a: [1, 2] b", "b", "Expected ','"],
  ] as const)
    test(JSON.stringify(code), async () => {
      for (const [name, form] of Object.entries(forms)) {
        const text = form(code);
        const [{ location, message, fixes }, ...others] = await errorsIn(name, text);
        assert.deepEqual([text.slice(location.span.start, location.span.end), others], [marked, []]);
        assert.ok(message.includes(words), message);
        assert.equal(fixes && applyEdits(text, fixes[0].edits), mended && form(mended));
      }
    });

  test("a definition's type without quotes", async () => {
    for (const type of ["trait", "workflow-step"]) {
      const text = `a: type: ${type}\ntemplate: parameter: {}`;
      const [{ fixes }] = await errorsIn("a.cue", text);
      assert.equal(applyEdits(text, fixes![0].edits), text.replace(type, `"${type}"`));
    }
  });

  test("a slip about a package is one error", async () => {
    const missing = forms["a.cue"]('a: strings.ToLower("A"), b: strings.ToUpper("a")');
    const misspelt = `import "strings"${forms["a.cue"]('a: stings.ToLower("A"), b: stings.ToUpper("a")')}`;
    for (const [text, words] of [
      [missing, /not imported/],
      [misspelt, /Did you mean strings/],
    ] as const) {
      const [{ message }, ...others] = await errorsIn("a.cue", text);
      assert.match(message, words);
      assert.deepEqual(others, []);
    }
  });

  test("an import inside the template", async () => {
    const [{ message }] = await errorsIn("a.cue", forms["a.cue"]('import s "strings"'));
    assert.match(message, /belongs at the top/);
  });
});
