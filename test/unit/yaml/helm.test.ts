import assert from "node:assert/strict";
import { nodeAt } from "../../../server/src/yaml/navigate";
import { isHelmExpression } from "../../../server/src/yaml/read";
import { read, rootOf, textAt } from "./support";

function check(text: string, value: unknown, templated = true) {
  assert.deepEqual(rootOf(text).value, value);
  assert.equal(read(text)[0].templated, templated);
}

suite("Helm expressions", () => {
  test("become strings that hold their own text", () =>
    check('a: {{ include "x: #" . }}\nb: [v{{.V}}, 1]', { a: '{{ include "x: #" . }}', b: ["v{{.V}}", 1] }));

  test("may hold quotes inside quotes", () =>
    check('a: "{{ include "x" . }}"', { a: '{{ include "x" . }}' }));

  test("keep the first branch of a condition", () =>
    check(
      "{{- if .A }}\na: 1\n  {{- if .B }}\nb: 1\n  {{- else }}\nb: 2\n  {{- end }}\n{{ else if .C }}\na: 2\n{{ else }}\na: 3\n{{ end }}\nc: 1",
      { a: 1, b: 1, c: 1 },
    ));

  test("vanish from the middle of a block, which still maps to the file", () => {
    const text = "a: |\n  one\n{{- if .A }}\n  two\n{{ else }}\n  other\n  {{ end }}\n  last {{ x }}\n";
    check(text, { a: "one\ntwo\nlast {{ x }}\n" });
    const node = nodeAt(rootOf(text), "a");
    assert.ok(node?.kind === "scalar");
    assert.equal(textAt(text, node.content().locate({ start: 8, end: 12 })), "last");
  });

  test("vanish as comments and assignments", () => check("{{/* a:\n'b */}}\n{{- $x := 1 }}\na: 1", { a: 1 }));

  test("vanish where they add lines to others", () =>
    check(
      "a:\n  {{- toYaml .A | nindent 2 }}\n  b: 1\nc: {{- toYaml .C | nindent 2 }}\n  d: 1\n  {{ .E }}\n",
      {
        a: { b: 1 },
        c: { d: 1 },
      },
    ));

  test("are the value of a key that has nothing else", () =>
    check("a:\n  {{ toYaml .A }}\nb: 1", { a: "{{ toYaml .A }}", b: 1 }));

  test("are plain text in quotes, comments and blocks", () =>
    check(
      '# {{ a }}\na: "{{ .A }}"\nb: \'{{ .B }}\'\nc: |\n  {{ if .C }}\n  x: {{a: 1}}\n  {{ end }}\nd: ["{{", "}}"]',
      { a: "{{ .A }}", b: "{{ .B }}", c: "{{ if .C }}\nx: {{a: 1}}\n{{ end }}\n", d: ["{{", "}}"] },
      false,
    ));

  test("are plain text inside an unquoted string, and leave the rest of the file alone", () =>
    check(
      "a: Host {{ $labels.host }} is down\nb: pod-{{pod}} {{ .Labels.Values }}\nc: |\n  {{ range .Alerts }}\n  x\n  {{ end }}\n",
      {
        a: "Host {{ $labels.host }} is down",
        b: "pod-{{pod}} {{ .Labels.Values }}",
        c: "{{ range .Alerts }}\nx\n{{ end }}\n",
      },
      false,
    ));

  test("are plain text on a line that goes on with such a string", () =>
    check("a: The value is\n  {{ $value }}\nb: 1\n", { a: "The value is {{ $value }}", b: 1 }, false));

  test("count there if a quoted one uses Helm's words", () =>
    check('a: v{{ template "a" . }}\nb: "{{ .Values.b }}"', {
      a: 'v{{ template "a" . }}',
      b: "{{ .Values.b }}",
    }));

  test("count there if they use Helm's words, or would not be YAML", () => {
    for (const text of [
      "v{{ .Values.a }}",
      "v{{$.Release.Name}}",
      'v{{ include "a" . }}',
      'v{{ f "a: b" }}',
      "{{ a }}",
    ])
      check(`a: ${text}`, { a: text });
    check("a: [v{{ b }}]", { a: ["v{{ b }}"] });
  });

  test("mark only their own document", () =>
    assert.deepEqual(
      read("a: 1\n---\nb: {{ .B }}\n---\nc: 1\n---\n{{ if .D }}\nd: 1\n{{ end }}\n").map(
        (each) => each.templated,
      ),
      [false, true, false, true],
    ));

  test("are recognised in a value", () =>
    assert.deepEqual(["{{ .A }}", "v{{.A}}", "{a}", "{{"].map(isHelmExpression), [true, true, false, false]));
});
