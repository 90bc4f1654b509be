import assert from "node:assert/strict";
import { Abandoned } from "../../../server/src/cue/engine/engine";
import { ruleProblemsInTurns } from "../../../server/src/features/rules";
import { unitsOf } from "../../../server/src/vela/analysis/unit";
import { checkDiagnostics, projectOf } from "../../support/core";
import { application, definition, pod } from "../../support/sources";

const checkComponent = (template: string, attributes = "") =>
  checkDiagnostics({ "a.cue": definition("component", "a", template, { attributes }) });

const checkApplication = (spec: string, more: Record<string, string> = {}) =>
  checkDiagnostics({ "pod.cue": pod, ...more, "app.yaml": application(spec) });

const resource = (spec: string) =>
  `apiVersion: core.oam.dev/v1beta1\nkind: ComponentDefinition\nmetadata: {name: a}\nspec:${spec}\n`;

suite("diagnostics in a definition", () => {
  test("a sound one has none", () => checkDiagnostics({ "pod.cue": pod }));

  test("a parameter that does not exist", () =>
    checkComponent(`
      output: {kind: "é😀", image: parameter.imgae}
      //                                     ^^^^^ error unknown-parameter: Did you mean image?
      parameter: image: string`));

  test("what follows from a misplaced block is not reported again", () =>
    checkComponent(`
      output: {
        apiVersion: "v1", kind: "ConfigMap"
        parameter: size: int
     // ^^^^^^^^^ error misplaced-block
      }`));

  test("a field named list spoils the rewrite of +", () =>
    checkComponent(`
      output: {kind: "A", list: ["a"] + ["b"]}
      //                        ^^^^^^^^^^^^^ error unsupported-syntax: list means something else`));

  test("also below other imports", async () => {
    const template = `
      output: {kind: strings.ToUpper("a"), list: ["a"] + ["b"]}
      //                                         ^^^^^^^^^^^^^ error unsupported-syntax`;
    for (const imports of ['import "strings"', 'import (\n\t"strings"\n)'])
      await checkDiagnostics({ "a.cue": definition("component", "a", template, { imports }) });
  });

  test("even in quotes, which a CUE file loses", () =>
    checkComponent(`
      output: {kind: "A", "list": ["a"] + ["b"]}
      //                          ^^^^^^^^^^^^^ error unsupported-syntax: Use list.Concat`));

  test("unless the label has an alias", () =>
    checkComponent(`
      output: {kind: "A", X="list": 1, c: X, b: ["a"] + ["b"]}
      //                                        ^^^^^^^^^^^^^ warning outdated-syntax`));

  test("every unresolved reference", () =>
    checkComponent(`
      output: {kind: one, b: two}
      //             ^^^ error evaluation-error: reference "one" not found
      //                     ^^^ error evaluation-error: reference "two" not found`));

  test("a misspelt reference gets the name that is in scope, and no other remark", () =>
    checkComponent(`
      labels: a: "b"
      output: {kind: paramter.kind, a: lables, size: sizes}
      //             ^^^^^^^^ error evaluation-error: not found. Did you mean parameter?
      //                               ^^^^^^ error evaluation-error: not found. Did you mean labels?
      //                                             ^^^^^ error evaluation-error: not found
      parameter: kind: strng
      //               ^^^^^ error evaluation-error: not found. Did you mean string?`));

  test("two imports on one line, whose comma KubeVela's formatter loses", () =>
    checkDiagnostics({
      "a.cue": `import ("list", "strings")
//              ^^^^^^^^^ error unsupported-syntax: Give each import a line of its own
${definition("component", "a", 'output: kind: strings.Join(list.Repeat(["A"], 1), "")')}`,
    }));

  test("outdated syntax does not hide an error inside it", () =>
    checkComponent(`
      output: {kind: "A", args: [typo] + ["b"]}
      //                        ^^^^^^^^^^^^^^ warning outdated-syntax
      //                         ^^^^ error evaluation-error: not found`));

  test("a kind that depends on a made-up property is not missed", async () => {
    const chosen = 'output: {apiVersion: "v1", if parameter.kind == "secret" {kind: "Secret"}}';
    await checkComponent(`${chosen}\nparameter: kind: string`);
    for (const type of ['*"map" | string', '"map" | "secret"'])
      await checkComponent(`
      ${chosen}
    //^^^^^^ error missing-kind
      parameter: kind: ${type}`);
  });

  test("a conflict keeps its place though the text is simplified and rewritten", () =>
    checkComponent(`
      "output": {
        "kind": "A"
        "spec": {
          "args": ["a"] + ["b"] // vela-ls: outdated-syntax
        }
        "size":    1 & 2
        //         ^ error evaluation-error: output.size: conflicting values
      }`));

  test("alternatives that all fail are one error, at the value", () =>
    checkComponent(`
      #Size: *"small" | "large" | int & >9
      output: {kind: "A", size: #Size & "huge", count: int & "two"}
      //                                ^^^^^^ error evaluation-error: output.size: expected "small", "large" or int, found "huge"
      //                                                     ^^^^^ error evaluation-error: output.count: expected int, found "two"`));

  test("also where a string reads the value", () =>
    checkComponent(`
      _choice: ({t: "a"} | {t: "b"}) & {t: "c"}
      //                                   ^^^ error evaluation-error: expected "a" or "b", found "c"
      output: {kind: "A", text: "\\(_choice.t)"}`));

  test("an error with only a path is put on its field", () =>
    checkComponent(`
      output: {kind: "A", metadata: {
        labels: _
     // ^^^^^^ error evaluation-error: nothing gives it a value
      }}`));

  test("an object without a kind", () =>
    checkComponent(`
      output: apiVersion: "v1"
   // ^^^^^^ error missing-kind: output has no kind`));

  test("a label that is no string", () =>
    checkComponent(`
      output: {kind: "A", metadata: labels: size: 1}
   // ^^^^^^ warning non-string-label: drops all labels`));

  test("an attribute that KubeVela refuses", () =>
    checkComponent(
      'output: kind: "A"',
      `
      podDisruptive: true
   // ^^^^^^^^^^^^^ error invalid-metadata: has no field "podDisruptive"
    `,
    ));

  test("a misspelt type", () =>
    checkDiagnostics({
      "a.cue":
        'a: type: "componnet"\n//       ^^^^^^^^^^^ error invalid-metadata: Did you mean component?\ntemplate: output: {}',
    }));

  test("a second top-level field", () =>
    checkDiagnostics({
      "a.cue": `${pod}\n   helper: 1\n// ^^^^^^ error invalid-metadata: second definition`,
    }));

  test("a syntax error inside a status string", () =>
    checkComponent(
      'output: kind: "A"',
      `status: customStatus: #"""
      message: "a" + )
      //             ^ error syntax-error
      """#`,
    ));

  test("a status block that never sets its result", () =>
    checkComponent(
      'output: kind: "A"',
      `status: {
      healthPolicy: healthy: true
      //            ^^^^^^^ error missing-status-result: Did you mean isHealth?
    }`,
    ));

  test("a struct under a second status, where KubeVela does not look", () =>
    checkComponent(
      'output: kind: "A"',
      `
      status: healthPolicy: isHealth: true
      status: customStatus: message: "a"
      //      ^^^^^^^^^^^^ error invalid-status: only inside the first
    `,
    ));

  test("status code that fails in some states", () =>
    checkComponent(
      'output: {apiVersion: "apps/v1", kind: "Deployment", spec: {}}',
      `status: healthPolicy: #"""
      isHealth: *false | bool
      if context.output.status.observedGeneration != _|_ {isHealth: context.output.status.readyReplicas > 0}
      //                                                                                  ^^^^^^^^^^^^^ warning status-error: does not exist when progressing or failing
      """#`,
    ));

  test("a failure owed to the sample is not the definition's", () =>
    checkComponent(
      'output: kind: "A"\nerrs: [if parameter.name != "exact" {"wrong name"}]\nparameter: name: string',
    ));

  test("errors in a YAML block scalar, with CRLF", () =>
    checkDiagnostics({
      "a.yaml": resource(`
  schematic:
    cue:
      template: |\r
        output: kind: "A"\r
        output: size: parameter.siz\r
        #                       ^^^ error unknown-parameter: Did you mean size?
        parameter: size: int`),
    }));

  test("a syntax error in a YAML status block", () =>
    checkDiagnostics({
      "a.yaml": resource(`
  extension: {template: 'output: kind: "A"'}
  status:
    healthPolicy: 'isHealth: 1 ]'
    #                          ^ error syntax-error`),
    }));

  test("another CUE file gets syntax errors only", () =>
    checkDiagnostics({ "a.cue": "a: missing & 1 & 2\nb: ]\n// ^ error syntax-error" }));

  test("YAML that is not KubeVela's is left alone", () => checkDiagnostics({ "a.yaml": "a: [\nb: c: d" }));
});

suite("diagnostics in an Application", () => {
  test("each refused property, in plain words", () =>
    checkApplication(`
  components:
    - name: web
      type: pod
      properties:
        image: 1.5
        #      ^^^ error invalid-property: image must be a string, not the number 1.5.
        priority: high
        #         ^^^^ error invalid-property: priority must be an integer, not the string "high".
        mode: slow
        #     ^^^^ error invalid-property: mode must be "fast" or "safe", not the string "slow".
        port: 0
        #     ^ error invalid-property: port must satisfy >0, not the number 0.`));

  test("a missing property is reported on its parent key", () =>
    checkApplication(`
  components:
    - name: web
      type: pod
      properties:
    # ^^^^^^^^^^ error missing-property: The required property image (string) is missing.
        priority: 2`));

  test("a required parameter that nothing reads is an error only once there is a trait", () =>
    checkApplication(
      `
  components:
    - {name: alone, type: c}
      #                   ^ warning missing-property: unused
    - {name: traited, type: c, traits: [{type: t}]}
      #                     ^ error missing-property: unused`,
      {
        "c.cue": definition(
          "component",
          "c",
          'output: {apiVersion: "example.com/v1", kind: "A"}\nparameter: unused: string',
        ),
        "t.cue": definition("trait", "t", "patch: a: 1"),
      },
    ));

  test("a failed patch and errs land on the trait's entry", () =>
    checkApplication(
      `
  components:
    - name: one
      type: pod
      properties: {image: a}
      traits:
        - type: clash
          #     ^^^^^ error patch-conflict: but it is already "a"
    - name: two
      type: pod
      properties: {image: a}
      traits:
        - type: veto
          #     ^^^^ error refused-by-definition: not today`,
      {
        "clash.cue": definition("trait", "clash", 'patch: spec: containers: [{image: "b"}]'),
        "veto.cue": definition("trait", "veto", 'errs: ["not today"]'),
      },
    ));

  test("a property that an override sets is blamed there", () =>
    checkApplication(`
  components: [{name: web, type: pod, properties: {image: a}}]
  policies:
    - name: o
      type: override
      properties:
        components: [{properties: {image: no}}]
        #                                 ^^ error invalid-property: not the boolean false`));

  test("an unknown type, with the nearest name", () =>
    checkApplication(`
  components:
    - name: c1
      type: pud
      #     ^^^ error unknown-type: Did you mean pod?`));

  test("absent built-in definitions are mentioned once", () =>
    checkApplication(`
  components:
    - name: c2
      type: webservice
      #     ^^^^^^^^^^ info missing-built-ins: kubevela.definitions.paths
      traits: [{type: scaler}]
    - name: c3
      type: worker`));

  test("a trait that is not at hand hides nothing before it", () =>
    checkApplication(`
  components:
    - name: c4
      type: pod
      properties: {image: 1}
      #                   ^ error invalid-property
      traits: [{type: scaler}]
      #               ^^^^^^ info missing-built-ins`));

  test("an input excuses only the holes that it can fill", () =>
    checkApplication(
      `
  components:
    - name: c5
      type: c
      #     ^ error evaluation-error: output.own: expected a value, found only the type string
      #     ^ error evaluation-error: context.nmae does not exist
      inputs: [{from: context.name, parameterKey: host}]`,
      {
        "c.cue": definition(
          "component",
          "c",
          'output: {kind: "A", host: parameter.host, name: context.nmae, own: string}\nparameter: host: string',
        ),
      },
    ));

  test("any element of errs fails, and so does a path that leads nowhere", () =>
    checkApplication(
      `
  components:
    - {name: a, type: pod, properties: {image: a}, traits: [{type: errs}]}
      #                                                            ^^^^ error refused-by-definition
    - {name: b, type: pod, properties: {image: a}, traits: [{type: path}]}
      #                                                            ^^^^ error invalid-metadata: workloadRefPath`,
      {
        "errs.cue": definition("trait", "errs", "errs: [1]"),
        "path.cue": definition("trait", "path", 'outputs: a: kind: "A"', {
          attributes: 'workloadRefPath: "a[5000000000]"',
        }),
      },
    ));

  test("a type must exist even where an override drops its component", () =>
    checkApplication(`
  components: [{name: a, type: absent}]
  #                   ^ warning unused-component
  #                            ^^^^^^ error unknown-type
  policies: [{name: o, type: override, properties: {selector: []}}]`));

  test("the properties of a step, unless an input supplies them", () =>
    checkApplication(
      `
  components: []
  workflow:
    steps:
      - {name: a, type: say, properties: {text: 3}}
        #                                       ^ error invalid-property: text must be a string
      - {name: b, type: say}
        #               ^^^ error missing-property: text
      - {name: c, type: say, inputs: [{from: context.name, parameterKey: text}]}`,
      {
        "say.cue": definition(
          "workflow-step",
          "say",
          "say: builtin.#Message & {$params: message: parameter.text}\nparameter: text: string",
          { imports: 'import "vela/builtin"' },
        ),
      },
    ));

  test("a misspelt kind", () =>
    checkDiagnostics({
      "a.yaml":
        "apiVersion: core.oam.dev/v1beta1\nkind: Aplication\n#     ^^^^^^^^^^ error invalid-metadata: Did you mean Application?",
    }));

  test("a broken definition", () =>
    checkApplication(
      `
  components:
    - name: c6
      type: c
      #     ^ error broken-definition: The definition of c has an error`,
      { "c.cue": definition("component", "c", "output: )") },
    ));

  test("a broken definition that has a sound namesake", () =>
    checkApplication(
      `
  components:
    - name: c6
      type: c
      #     ^ error broken-definition: Of several definitions of c, the one that is used has an error`,
      {
        "c1.cue": definition("component", "c", "output: )"),
        "c2.cue": definition("component", "c", 'output: kind: "A"'),
      },
    ));

  test("a definition whose field hides the package that KubeVela imports", () =>
    checkApplication(
      `
  components:
    - name: c6
      type: c
      #     ^ error evaluation-error: A field named list hides that package`,
      { "c.cue": definition("component", "c", 'output: {kind: "A", list: [1] + [2]}') },
    ));

  test("a spec that does not decode", () =>
    checkApplication(`
  components:
    - name: 7
      #     ^ error invalid-application: spec.components[0].name must be a string
      type: pod
      properties: {image: a}`));

  test("a Helm expression may become any value", () =>
    checkApplication(`
  components:
    - name: web
      type: pod
      properties:
        image: {{ .Values.image }}
        priority: {{ .Values.priority }}`));
});

suite("the rules of a definition", () => {
  const unused = definition("component", "web", "output: {}\nparameter: a?: int");

  test("give way to other work", async () => {
    const { core, file } = projectOf({ "web.cue": unused });
    const order: string[] = [];
    const found = ruleProblemsInTurns(core.evaluator, unitsOf(file, core.environment));
    setImmediate(() => order.push("other work"));
    order.push(...(await found).map(({ code }) => code));
    assert.deepEqual(order.slice(0, 2), ["other work", "unused-parameter"]);
  });

  test("stop at an edit, and leave no half result behind", async () => {
    const { core, file } = projectOf({ "web.cue": unused });
    const [units, edit] = [unitsOf(file, core.environment), new AbortController()];
    const stopped = ruleProblemsInTurns(core.evaluator.until(edit.signal), units);
    setImmediate(() => edit.abort());
    await assert.rejects(stopped, Abandoned);
    const problems = await ruleProblemsInTurns(core.evaluator, units);
    assert.ok(problems.some(({ code }) => code === "unused-parameter"));
  });
});
