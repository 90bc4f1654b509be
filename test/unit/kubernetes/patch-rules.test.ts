import { defaultPatchKey } from "../../../server/src/features/rules/kubernetes/default-patch-key";
import { ineffectiveTag } from "../../../server/src/features/rules/kubernetes/ineffective-tag";
import { misshapenPatch } from "../../../server/src/features/rules/kubernetes/misshapen-patch";
import { missingPatchKey } from "../../../server/src/features/rules/kubernetes/missing-patch-key";
import { checkFix, checkRule } from "../../support/rules";
import { component, crd, podPatch, trait } from "./support";

const volumes = `volumes: [{name: "a"}]`;

suite("missing-patch-key", () => {
  const check = (source: string | Record<string, string>) => checkRule(missingPatchKey, source);

  test("on a list that Kubernetes keys, however it is made", () =>
    check(
      podPatch(
        `    ${volumes}
//  ^^^^^^^ warning missing-patch-key: +patchKey=name
    hostAliases: parameter.aliases
//  ^^^^^^^^^^^ warning missing-patch-key: +patchKey=ip
    imagePullSecrets: [for s in parameter.secrets {name: s}]
//  ^^^^^^^^^^^^^^^^ warning missing-patch-key
    tolerations: [{key: "a"}]`,
        "parameter: {aliases: [...{ip: string}], secrets: [...string]}",
      ),
    ));

  test("where the inherited key does not fit", () =>
    check(
      podPatch(`// +patchKey=name
containers: [{
    name: context.name
    env: [{name: "A"}]
    ports: [{containerPort: 80}]
//  ^^^^^ warning missing-patch-key: lack name
}]`),
    ));

  test("though an element reads the workload", () =>
    check(
      podPatch(`    volumes: [{name: context.output.metadata.name}]
//  ^^^^^^^ warning missing-patch-key`),
    ));

  test("in the branch that lacks the tag", () =>
    check(
      podPatch(`if a {
    // +patchKey=name
    ${volumes}
}
if !a {
    ${volumes}
//  ^^^^^^^ warning missing-patch-key
}`),
    ));

  test("in a custom kind", () =>
    check({
      "crd.yaml": crd,
      "a.cue": trait(
        `patch: spec: shelves: [{level: 1}]
//           ^^^^^^^ warning missing-patch-key: +patchKey=level`,
        ["kilns.pottery.example"],
      ),
    }));

  const sound: Record<string, string> = {
    "a tag above a chain": trait(
      `// +patchKey=name\npatch: spec: template: spec: {\n${volumes}\nhostname: "a"\n}`,
    ),
    "a tag that a reference carries": trait(
      `_pod: {\n// +patchKey=name\n${volumes}\n}\npatch: spec: template: spec: _pod`,
    ),
    "a tag on a repeat": podPatch(`// +patchKey=name\nvolumes: [...]\n${volumes}`),
    replace: podPatch(`// +patchStrategy=replace\n${volumes}`),
    "retainKeys above": trait(
      `patch: spec: template: {\n// +patchStrategy=retainKeys\nspec: {${volumes}}\n}`,
    ),
    "a JSON strategy": trait(`// +patchStrategy=jsonMergePatch\npatch: {spec: template: spec: ${volumes}}`),
    "every element": podPatch("containers: [...{name: string, tty: true}]"),
    "the first element": podPatch("containers: [{tty: true}]"),
    "the first of several": podPatch("containers: [{name: context.name}, ...]"),
    "a copy of the workload's list": podPatch(
      "containers: [for c in context.output.spec.template.spec.containers {name: c.name}]",
    ),
    "a new container": podPatch(
      `// +patchKey=name\ncontainers: [{name: "a", image: "a", ports: [{containerPort: 1}]}]`,
    ),
  };
  for (const [title, source] of Object.entries(sound)) test(`not with ${title}`, () => check(source));

  test("the fix adds the tag", () => {
    checkFix(missingPatchKey, podPatch(`  ${volumes}`), "  // +patchKey=name\n  volumes");
    checkFix(
      missingPatchKey,
      trait(`patch: spec: template: spec: ${volumes}`),
      "// +patchKey=name\npatch: spec",
    );
  });
});

suite("default-patch-key", () => {
  const parameters = `parameter: {name: *"a" | string, port: *80 | int, given: string, all: [...{name: *"a" | string}]}`;
  const keyed = (fields: string, rest = "") =>
    podPatch(`// +patchKey=name\n${fields}`, `${rest}\n${parameters}`);

  test("from a parameter, directly or not", () =>
    checkRule(
      defaultPatchKey,
      keyed(
        `volumes: [
    {name: parameter["name"]},
//         ^^^^^^^^^^^^^^^^^ warning default-patch-key: left at "a"
    {name: _name},
//         ^^^^^ warning default-patch-key
    {name: *parameter.given | "b"},
//         ^^^^^^^^^^^^^^^^^^^^^^ warning default-patch-key
    for v in parameter.all {name: v.name},
//                                ^^^^^^ warning default-patch-key
]`,
        "let n = parameter.name\n_name: n",
      ),
    ));

  test("not once it is settled, tested or filled", () =>
    checkRule(
      defaultPatchKey,
      keyed(
        `volumes: [
    {name: "\\(parameter.name)"},
    {name: parameter.name + ""},
    {name: parameter.given},
    {name: parameter.name, name: "a"},
    if parameter.name != "a" {name: parameter.name},
    #Volume & {_with: name: "b"},
]`,
        `#Volume: {_with: name: *"a" | string, name: _with.name}`,
      ),
    ));

  test("the fix settles it", () => {
    checkFix(
      defaultPatchKey,
      keyed("containers: [{name: context.name, env: [{name: parameter.name}]}]"),
      `"\\(parameter.name)"`,
    );
    const ports = "containers: [{\n// +patchKey=containerPort\nports: [{containerPort: parameter.port}]\n}]";
    checkFix(defaultPatchKey, keyed(ports), "parameter.port + 0");
  });
});

suite("ineffective-tag", () => {
  /** The tag, with the mark that expects these words about it. */
  const faulty = (tag: string, words: string) =>
    `// ${tag}\n// ${"^".repeat(tag.length)} warning ineffective-tag: ${words}`;
  const onVolumes = (tag: string, words: string) => podPatch(`${faulty(tag, words)}\n${volumes}`);
  const whole = `{\nspec: template: spec: ${volumes}\n}`;

  const cases: Record<string, string> = {
    "a misspelt name": onVolumes("+patchkey=name", "Did you mean +patchKey?"),
    "Kubernetes' name": onVolumes("+patchMergeKey=name", "Did you mean +patchKey?"),
    "no plus": onVolumes("patchKey=name", "+patchKey=name"),
    "a colon": onVolumes("+patchKey: name", "+patchKey=name"),
    "a value with spaces": onVolumes("+patchKey=name, ip", "spaces"),
    "a quoted value": onVolumes(`+patchKey="name"`, "quotes"),
    "a key that no element sets": onVolumes("+patchKey=nmae", "Did you mean name?"),
    "a misspelt strategy": onVolumes("+patchStrategy=retainkeys", "Did you mean retainKeys?"),
    open: onVolumes("+patchStrategy=open", "does nothing"),
    "retainKeys on a list without a key": onVolumes("+patchStrategy=retainKeys", "without a +patchKey"),
    "a JSON strategy inside": onVolumes("+patchStrategy=jsonPatch", "directly above patch"),
    "a JSON strategy above a chain": trait(
      `${faulty("+patchStrategy=jsonPatch", "field, operations")}\npatch: operations: []`,
    ),
    "a tag under a JSON strategy": trait(
      `// +patchStrategy=jsonMergePatch\npatch: {\n${faulty("+patchKey=name", "whole patch")}\nspec: {}\n}`,
    ),
    "replace on a struct": podPatch(
      `${faulty("+patchStrategy=replace", "not a list")}\nnodeSelector: parameter.labels`,
    ),
    "a key on a scalar": podPatch(`${faulty("+patchKey=name", "not a list")}\nhostname: "a"`),
    "a key above a whole patch": trait(`${faulty("+patchKey=name", "whole patch")}\npatch: ${whole}`),
    "a tag above a condition": podPatch(
      `${faulty("+patchKey=name", "directly above")}\nif true {${volumes}}`,
    ),
    "a tag above a blank line": podPatch(`${faulty("+patchKey=name", "directly above")}\n\n${volumes}`),
    "a trailing tag": podPatch(
      `volumes: [] // +patchKey=name\n//             ^^^^^^^^^^^^^^ warning ineffective-tag: line of its own`,
    ),
    "a tag in an output": component(
      `output: {\n${faulty("+patchKey=name", "only inside a patch")}\n${volumes}\n}`,
    ),
    "a tag on a referenced field": podPatch(
      "volumes: _all",
      `${faulty("+patchKey=name", "does not carry")}\n_all: []`,
    ),
    "a tag that storing moves to a scalar": trait(
      `${faulty("+patchKey=name", "hostname is not")}\npatch: spec: template: spec: {\nhostname: "a"\n}`,
    ),
    "a misspelt +usage": component(`parameter: {\n${faulty("+useage=The name", "+usage?")}\nname: string\n}`),
  };
  for (const [title, source] of Object.entries(cases)) test(title, () => checkRule(ineffectiveTag, source));

  test("not the tags that work, nor other comments", () =>
    checkRule(
      ineffectiveTag,
      trait(`_pod: {
  //+ patchKey = name
  // +patchStrategy=retainKeys
  ${volumes}
  // +patchStrategy=replace
  tolerations: parameter.tolerations
}
patch: spec: template: spec: _pod
// +patchStrategy=retainKeys
patch: spec: replicas: 1
patchOutputs: a: {
  // +patchKey=port
  spec: ports: [{port: 1}]
}
parameter: {
  // +usage=What to put up with
  // +ignore
  // +optional
  // alias=other
  // +1 for this
  tolerations: [...]
}`),
    ));

  test("nor a tag inside a chain that goes on below it", () =>
    checkRule(ineffectiveTag, trait(`patch: spec: template: spec:\n// +patchKey=name\n${volumes}`)));

  test("the fixes rewrite the tag", () => {
    for (const tag of ["+patchkey=name", "+patchKey name", `+patchKey="name"`, "+patchKey=nam"])
      checkFix(ineffectiveTag, podPatch(`// ${tag}\n${volumes}`), "// +patchKey=name\n");
  });
});

suite("misshapen-patch", () => {
  const tag = "// +patchStrategy=jsonPatch";
  const operation = `{op: "add", path: "/spec/paused", value: true}`;
  const faulty = {
    "a list of operations": `  patch: [${operation}]\n//^^^^^ error misshapen-patch: A JSON patch is`,
    "a tagged list": `${tag}\n  patch: parameter.all\n//^^^^^ error misshapen-patch: a list\nparameter: all: [...]`,
    "another list": `  patch: [{spec: {}}]\n//^^^^^ error misshapen-patch: Write a struct`,
    "a bare operation": `${tag}\n  patch: ${operation}\n//^^^^^ error misshapen-patch: has no operations`,
    "operations without the tag": `  patch: operations: [${operation}]\n//^^^^^ warning misshapen-patch: does not run`,
  };
  for (const [title, text] of Object.entries(faulty))
    test(title, () => checkRule(misshapenPatch, trait(text)));

  const sound = {
    "operations that are given": `${tag}\npatch: parameter\nparameter: operations: [...{...}]`,
    "operations that may be given": `${tag}\npatch: parameter\nparameter: {}`,
    "operations declared later": `${tag}\npatch: {}\nif parameter.on {patch: operations: [${operation}]}\nparameter: on: bool`,
    "a field that only has the name": `patch: operations: [{verb: "get"}]`,
    "a tag that another rule reports": `${tag}\npatch: operations: [${operation}]`,
  };
  for (const [title, text] of Object.entries(sound))
    test(`not ${title}`, () => checkRule(misshapenPatch, trait(text)));

  test("the fix wraps the list and tags it", () => {
    for (const lead of ["", `${tag}\n`])
      checkFix(
        misshapenPatch,
        trait(`${lead}patch: [${operation}]`),
        `${tag}\npatch: {operations: [${operation}]}`,
      );
  });
});
