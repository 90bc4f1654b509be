import assert from "node:assert/strict";
import { noShortCircuit } from "../../../server/src/features/rules/references/no-short-circuit";
import { selfReference } from "../../../server/src/features/rules/references/self-reference";
import { unguardedOptional } from "../../../server/src/features/rules/references/unguarded-optional";
import { unknownContextField } from "../../../server/src/features/rules/references/unknown-context-field";
import { unknownParameter } from "../../../server/src/features/rules/references/unknown-parameter";
import { unusedParameter } from "../../../server/src/features/rules/references/unused-parameter";
import { parseVersion } from "../../../server/src/vela/version";
import { objectsOf } from "../../support/core";
import { checkFix, checkRule } from "../../support/rules";
import { application, definition } from "../../support/sources";

const component = (template: string, attributes = "") =>
  definition("component", "a", template, { attributes });
const trait = (template: string, attributes = "") => definition("trait", "a", template, { attributes });
const block = (name: string, code: string) => `status: ${name}: #"""${code}\n"""#`;
const yaml = (template: string) =>
  `apiVersion: core.oam.dev/v1beta1\nkind: ComponentDefinition\nmetadata: {name: a}\nspec:\n  schematic:\n    cue:\n      template: |\n${template.replace(/^/gm, "        ")}\n`;

suite("unknown-parameter", () => {
  test("at any depth, through loops, let and indexes", () =>
    checkRule(
      unknownParameter,
      component(`
      let p = parameter.probe
      a: parameter.imgae
      //           ^^^^^ warning unknown-parameter: parameter has no field imgae. Did you mean image?
      b: [for x in parameter.ports {x.prot}]
      //                              ^^^^ warning unknown-parameter: Did you mean port?
      c: p["pth"]
      //   ^^^^^ warning unknown-parameter
      d: parameter.image.tag
      //                 ^^^ warning unknown-parameter
      #Probe: path: string
      parameter: {image: string, ports: [...{port: int}], probe: #Probe}`),
    ));

  test("parameter itself, where a webhook compiles the template", () => {
    const template = "a: {parameter: {}, b: parameter}\nb: parameter.b\nc: parameter.c";
    const marked = template.replace("\nc:", "\n// ^^^^^^^^^ warning unknown-parameter: webhook refuses\nc:");
    for (const kind of ["component", "trait", "policy"])
      checkRule(unknownParameter, definition(kind, "a", `\n${marked}`));
    checkRule(unknownParameter, definition("workflow-step", "a", template));
    checkRule(unknownParameter, trait(template), { version: parseVersion("1.9.6") });
    checkRule(unknownParameter, trait('a: parameter\n"parameter": {}'));
  });

  test("not where any field may exist", () =>
    checkRule(
      unknownParameter,
      component(`
      a: [parameter.open.x, parameter.map.x, parameter.any.x, parameter.either.b, parameter.extra]
      b: {parameter: {}, c: parameter.inner}
      parameter: {open: {a: int, ...}, map: [string]: int, any: _, either: {a: int} | {b: int}, if true {extra: int}}`),
    ));

  test("a guard and what it guards are one fault, mended together", () => {
    const source = component(
      "if parameter.cup != _|_ {a: parameter.cup}\n//           ^^^ warning unknown-parameter\nparameter: cpu?: string",
    );
    checkRule(unknownParameter, source);
    checkFix(unknownParameter, source, "if parameter.cpu != _|_ {a: parameter.cpu}");
  });

  test("in status code", () =>
    checkRule(
      unknownParameter,
      component(
        "parameter: size: int",
        block(
          "customStatus",
          `
message: context.parameter.sise
//                         ^^^^ warning unknown-parameter`,
        ),
      ),
    ));

  test("across an addon's files", () =>
    checkRule(unknownParameter, {
      "addon/metadata.yaml": "name: addon",
      "addon/parameter.cue": "parameter: replicas: int",
      "addon/resources/a.cue":
        "a: parameter.replica\n//           ^^^^^^^ warning unknown-parameter: Did you mean replicas?",
    }));

  test("the fix brackets a name that needs it", () =>
    checkFix(
      unknownParameter,
      yaml('a: parameter.appname\nparameter: "app-name": string'),
      'a: parameter["app-name"]',
    ));
});

suite("unknown-context-field", () => {
  test("is an error where it is read outright", () =>
    checkRule(
      unknownContextField,
      component(`
      output: a: context.appname
      //                 ^^^^^^^ error unknown-context-field: Did you mean appName?
      output: b: context.stepName
      //                 ^^^^^^^^ error unknown-context-field: does not exist in a component's template
      output: c: *context.clusterVersion.minr | 1
      //                                 ^^^^ warning unknown-context-field
      output: {if context["config"] != _|_ {d: context.config}}
      //                  ^^^^^^^^ hint unknown-context-field: Nothing fills
      output: e: [context.appLabels.x, context.custom.x]`),
    ));

  test("a trait's status has neither output nor namespace, and only its own outputs", () =>
    checkRule(
      unknownContextField,
      trait(
        'outputs: door: kind: "A"',
        block(
          "customStatus",
          `
a: context.output
//         ^^^^^^ warning unknown-context-field: does not exist in a trait's status blocks
b: context.namespace
//         ^^^^^^^^^ warning unknown-context-field
c: context.outputs.dor
//                 ^^^ warning unknown-context-field: Did you mean door?`,
        ),
      ),
    ));

  const reading = (keys: string[], mark = "") =>
    component(
      ["output: {}", ...keys.map((key) => `outputs: ${key}: kind: "A"`)].join("\n"),
      block(
        "details",
        `\na: context.outputs.svc${mark && `\n//                 ^^^ warning unknown-context-field: ${mark}`}`,
      ),
    );

  test("names the outputs that a status block can read", () => {
    checkRule(unknownContextField, reading(["door", "gate"], "The template's outputs are door, gate."));
    checkRule(unknownContextField, reading(["door"], "The template's only output is door."));
    checkRule(unknownContextField, reading([], "The template has no outputs."));
  });

  test("the fix takes the only output that the name is short for", () => {
    assert.throws(() => checkFix(unknownContextField, reading(["door"]), ""), /no fix/);
    checkFix(unknownContextField, reading(["door", "webService"]), "context.outputs.webService");
    assert.throws(() => checkFix(unknownContextField, reading(["service", "serviceAccount"]), ""), /no fix/);
  });

  test("misses no output that a stray brace has pushed out of the template", () =>
    checkRule(
      unknownContextField,
      'a: {type: "trait", attributes: status: customStatus: "message: context.outputs.door"}\n' +
        'template: {\n\tpatch: {}\n}\n\toutputs: door: kind: "A"\n}\n',
    ));

  test("goes by the version", () =>
    checkRule(
      unknownContextField,
      component(
        "output: a: context.cluster\n//                 ^^^^^^^ error unknown-context-field: needs KubeVela 1.6",
      ),
      { version: parseVersion("1.5") },
    ));
});

suite("unguarded-optional", () => {
  const parameters =
    "parameter: {a?: int, b?: {c?: int, d: int}, e?: *1 | int, l: [...{z?: string}], m?: [string]: int}";

  test("guards in other spellings count", () =>
    checkRule(
      unguardedOptional,
      component(`
      _absent: parameter.a == _|_
      _zoned: [for p in parameter.l if p.z != _|_ {p}]
      output: {
        if !_absent {a: parameter.a}
        if (*parameter.a | 0) != 0 {b: parameter.a}
        if (*parameter.a | 0) != 1 {c: parameter.a}
        //                             ^^^^^^^^^^^ warning unguarded-optional
        d: [if parameter.a == _|_ {0}, parameter.a][0]
        e: [for p in _zoned {p.z}]
      }
      ${parameters}`),
    ));

  test("directly, through a loop or a helper, and as a condition", () =>
    checkRule(
      unguardedOptional,
      component(`
      _size: parameter.e
      //     ^^^^^^^^^^^ warning unguarded-optional
      output: {
        size: _size
        d: parameter.b.d
        // ^^^^^^^^^^^ warning unguarded-optional: parameter.b is optional
        z: [for x in parameter.l {x.z}]
        //                        ^^^ warning unguarded-optional
        if parameter.a > 1 {big: parameter.a}
        // ^^^^^^^^^^^ warning unguarded-optional
        if parameter.b != _|_ {c: parameter.b.c}
        //                        ^^^^^^^^^^^^^ warning unguarded-optional
        if parameter.m == _|_ {n: len(parameter.m)}
        //                            ^^^^^^^^^^^ warning unguarded-optional
      }
      ${parameters}`),
    ));

  test("also after a filter, and as a helper's argument", () =>
    checkRule(
      unguardedOptional,
      component(`
      #Item: {n: int, z?: string}
      _some: [for x in parameter.l if x.n > 0 {x}]
      _format: {it: #Item, out: it.z}
      //                        ^^^^ warning unguarded-optional
      output: {a: [for x in _some {x.z}], b: (_format & {it: parameter.l[0]}).out}
      //                           ^^^ warning unguarded-optional
      parameter: l: [...#Item]`),
    ));

  test("each way of guarding is taken", () =>
    checkRule(
      unguardedOptional,
      component(`
      let b = parameter.b
      _has: parameter.a != _|_
      _later: parameter.e
      _unread: parameter.e
      output: {
        if parameter["a"] != _|_ {a: parameter.a}
        if _|_ != parameter.b.c {d: parameter.b.d}
        if b != _|_ && parameter.a != _|_ {sum: b.d + parameter.a}
        if !(parameter.a == _|_) if parameter.a > 1 {big: true}
        if _has {again: parameter.a}
        if parameter.e != _|_ {e: _later}
        or: *parameter.a | 0
        maybe?: parameter.a
        z: [for x in parameter.l if x.z != _|_ {x.z}]
        if parameter.m != _|_ {k: parameter.m.key}
      }
      ${parameters}`),
    ));

  test("not where KubeVela passes over it", () =>
    checkRule(
      unguardedOptional,
      trait(`outputs: {for k, _ in parameter.m {(k): kind: "A"}}\nunused: parameter.a\n${parameters}`),
    ));

  test("the fix guards a loop, which then runs only over what is given", async () => {
    const loops = {
      "a: [for x in parameter.l {x}]": "a: [if parameter.l != _|_ for x in parameter.l {x}]",
      "for k, v in parameter.m.of {(k): v}": "if parameter.m != _|_ for k, v in parameter.m.of {(k): v}",
      "b: [for p in [1] for x in parameter.l {x}]":
        "b: [for p in [1] if parameter.l != _|_ for x in parameter.l {x}]",
    };
    const source = (code: string) =>
      component(`output: {\nkind: "A"\n${code}\n}\nparameter: {l?: [...int], m?: of: [string]: int}`);
    for (const [loop, guarded] of Object.entries(loops)) checkFix(unguardedOptional, source(loop), guarded);
    const rendered = async (properties: string) => {
      const [{ a, b, c }] = await objectsOf({
        "a.cue": source(Object.values(loops).join("\n")),
        "app.yaml": application(`\n  components: [{name: a, type: a, properties: ${properties}}]`),
      });
      return [a, b, c];
    };
    assert.deepEqual(await rendered("{}"), [[], [], undefined]);
    assert.deepEqual(await rendered("{l: [1], m: {of: {c: 2}}}"), [[1], [1], 2]);
  });

  test("the fix wraps the field, also in a block scalar", () =>
    checkFix(
      unguardedOptional,
      yaml(`output: {\n  a: parameter.a\n}\n${parameters}`),
      "          if parameter.a != _|_ {\n            a: parameter.a\n          }\n",
    ));
});

suite("no-short-circuit", () => {
  const code = `
let s = context.output.status
isHealth: s.ready != _|_ && s.ready > 0 && (s.gone == _|_ || !s.gone)
//                          ^^^^^^^ warning no-short-circuit: && evaluates both sides
//                                                            ^^^^^^ warning no-short-circuit: || evaluates
if s.a != _|_ && s.a.b != _|_ {fine: true}
if s.n != _|_ if s.n != _|_ && s.n > 1 {fine: true}`;

  test("a guard does not protect the other operand", () =>
    checkRule(noShortCircuit, component("output: {}", block("healthPolicy", code))));

  test("the fix splits a condition", () =>
    checkFix(
      noShortCircuit,
      component("output: {if parameter.on != _|_ && parameter.on {a: 1}}\nparameter: on?: bool"),
      "if parameter.on != _|_ if parameter.on {",
    ));
});

suite("unused-parameter", () => {
  test("the outermost field that nothing reads", () =>
    checkRule(
      unusedParameter,
      component(
        `
      output: {whole: parameter.whole, ports: [for p in parameter.ports {p.port}], if parameter.flag != _|_ {a: 1}}
      parameter: {
        whole: {a: b: int}
        flag?: bool
        inStatus: int
        ports: [...{port: int,
          label: string}]
       // ^^^^^ hint unused-parameter: label
        idle: {a: int, b: int}
     // ^^^^ hint unused-parameter
      }`,
        block("details", "\na: parameter.inStatus"),
      ),
    ));

  test("none if parameter is passed on whole, or only describes a policy", () => {
    checkRule(unusedParameter, component("output: parameter\nparameter: {a: int}"));
    checkRule(unusedParameter, definition("policy", "a", "parameter: a: int"));
  });

  test("in an addon, any of its files may read it", () =>
    checkRule(unusedParameter, {
      "addon/metadata.yaml": "name: addon",
      "addon/template.cue": "output: a: parameter.a",
      "addon/parameter.cue": "parameter: {\n   a: int\n   b: int\n// ^ hint unused-parameter\n}",
    }));
});

suite("self-reference", () => {
  test("however it is spelt", () =>
    checkRule(
      selfReference,
      component(`
      name: "a"
      ports: [1]
      output: {
        name: "\\(name)-x"
     // ^^^^^^^^^^^^^ error self-reference: not the name further out
        ports: [for p in ports {p}]
     // ^^^^^^^^^^^^^^^^^^^^^^ error self-reference
        context: context.name
     // ^^^^^^^^^^^^^^^^ error self-reference
        other: #A & {name: name}
                  // ^^^^^^^^^^ warning self-reference
      }`),
    ));

  test("a struct may read its own fields", () =>
    checkRule(
      selfReference,
      component(`
      #List: {next?: #List}
      text: "a"
      output: {"text": text, metadata: {name: "a", labels: app: metadata.name, if metadata.name == "a" {b: 1}}}`),
    ));

  test("the fix quotes the label, which survives storing", async () => {
    const template = (label: string) => component(`text: "hi"\noutput: {kind: "A", ${label}: text}`);
    checkFix(selfReference, template("text"), '"text": text');
    assert.equal((await objectsOf({ "a.cue": template('"text"') }))[0].text, "hi");
  });
});
