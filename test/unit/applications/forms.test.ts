import assert from "node:assert/strict";
import { applyEdits } from "../../../server/src/base/edit";
import { checkDiagnostics } from "../../support/core";
import { application } from "../../support/sources";
import { check, definitions, problemsOf } from "./support";

const plain = application(`
  components:
    - name: a
      type: web
      dependsOn: [nobody]
      properties:
        image: shop
        replicaz: 2
        cpu: lots`);

const data = {
  apiVersion: "core.oam.dev/v1beta1",
  kind: "Application",
  metadata: { name: "shop" },
  spec: {
    components: [
      {
        name: "a",
        type: "web",
        dependsOn: ["nobody"],
        properties: { image: "shop", replicaz: 2, cpu: "lots" },
      },
    ],
  },
};

const forms = {
  CRLF: plain.replaceAll("\n", "\r\n"),
  "a byte-order mark": `\ufeff${plain}`,
  "several documents": `kind: Other\n---\n${plain}---\nkind: Other\n`,
  "non-ASCII text": plain
    .replace("dependsOn", "# 商店 🛒\n      dependsOn")
    .replace(/image: shop\s+replicaz: 2\s+cpu: lots/, '{image: "🛒é", replicaz: 2, cpu: lots}'),
  "anchors and merge keys": plain.replace(
    /properties:[^]*/,
    "properties:\n        <<: [&base {image: shop, replicaz: 2}, *base]\n        cpu: &cpu lots\n",
  ),
  "flow style": JSON.stringify(data).replaceAll('"', "").replaceAll(":", ": "),
  JSON: JSON.stringify(data, null, "\t"),
};

suite("however an Application is saved", () => {
  for (const [title, text] of Object.entries(forms)) {
    test(`with ${title} it has the same faults, each on its word`, async () => {
      const { problems } = await problemsOf(text);
      const found = problems.map(
        ({ code, location: { span } }) => `${code} ${text.slice(span.start, span.end).replaceAll('"', "")}`,
      );
      assert.deepEqual(found, ["unknown-name nobody", "unknown-property replicaz", "refused-object lots"]);

      const fixed = applyEdits(text, problems[1].fixes![0].edits);
      assert.equal(fixed, text.replace("replicaz", "replicas"));
    });
  }
});

suite("a partial Application", () => {
  test("with Helm expressions has only what is written checked", () =>
    check(`
  components:
    - name: {{ .Release.Name }}
      type: web
      dependsOn: [{{ .Values.store }}, later]
      properties:
        replicas: {{ .Values.replicas }}
        ports: [{port: {{ .Values.port }} }]
        env: {{- toYaml .Values.env | nindent 10 }}
        cpuu: "1"
      # ^^^^ warning unknown-property
        {{- toYaml .Values.more | nindent 8 }}
      traits:
        - type: {{ .Values.trait }}
        - type: scale
          properties: {{ toJson .Values.scale }}
    - name: b
      type: web
      properties: {image: 1}
      #                   ^ error invalid-property
  workflow:
    steps:
      - {name: s, type: suspend, timeout: {{ .Values.timeout }} }
      - {name: t, type: suspend, if: {{ .Values.condition }} }`));

  test("takes braces in quotes for text", () =>
    check(`
  components:
    - {name: a, type: web, properties: {image: shop, replicas: "{{ .Values.replicas }}"}}
    #                                                          ^^^^^^^^^^^^^^^^^^^^^^^^ error invalid-property`));

  test("in an addon's template.yaml is not asked for what the addon adds", async () => {
    await checkDiagnostics({ ...definitions, "addon/template.yaml": application("") });
    await checkDiagnostics({
      ...definitions,
      "addon/template.yaml": application(`
  workflow:
    steps:
      - {name: s, type: apply-component, properties: {component: from-resources}, timeout: 1d}
      #                                                                                    ^^ error invalid-timeout`),
    });
  });
});
