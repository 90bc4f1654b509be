import { invalidCall } from "../../../server/src/features/rules/packages/invalid-call";
import { unknownFunction } from "../../../server/src/features/rules/packages/unknown-function";
import { unknownPackage } from "../../../server/src/features/rules/packages/unknown-package";
import { unusedImport } from "../../../server/src/features/rules/packages/unused-import";
import { parseVersion } from "../../../server/src/vela/version";
import { checkDiagnostics } from "../../support/core";
import { checkFix, checkRule } from "../../support/rules";
import { definition, externalPackage } from "../../support/sources";

const at = (version: string) => ({ version: parseVersion(version) });

function importing(kind: string, paths: string, template: string) {
  const imports = paths
    .split(" ")
    .filter(Boolean)
    .map((path) => `import "${path}"\n`);
  return definition(kind, "a", template, { imports: imports.join("") });
}

const step = (paths: string, template: string) => importing("workflow-step", paths, template);

suite("unknown-package", () => {
  function checkImport(kind: string, path: string, version: string, words?: string) {
    const mark = words ? `\n//     ${"^".repeat(path.length + 2)} error unknown-package: ${words}` : "";
    checkRule(
      unknownPackage,
      definition(kind, "a", "b: 1", { imports: `import "${path}"${mark}` }),
      at(version),
    );
  }

  for (const [kind, path, version, words] of [
    ["component", "vela/kube", "1.11"],
    ["component", "vela/kube", "1.10.3"],
    ["component", "vela/kube", "1.10.2", "came with 1.10.3"],
    ["trait", "vela/helm", "1.10", "came with 1.11"],
    ["component", "vela/op", "1.11", "is for workflow steps"],
    ["component", "vela/op", "1.9"],
    ["workflow-step", "vela/base64", "1.11", "is for components and traits"],
    ["workflow-step", "vela/builtin", "1.9", "came with 1.10.0"],
    ["workflow-step", "vela/op/v1", "1.9"],
    ["workflow-step", "vela/op/v1", "1.10", "Import vela/op"],
    ["policy", "vela/kube", "1.11", "webhook"],
    ["policy", "strings", "1.11"],
    ["component", "kube/apps/v1", "1.9"],
    ["component", "kube/apps/v1", "1.10", "through KubeVela 1.9"],
    ["component", "k8s.io/core/v1", "1.11", "through KubeVela 1.9"],
    ["component", "k8s.io/api/core/v1", "1.9", "cue.mod"],
    ["component", "example.com/shared@v0", "1.11", "cue.mod"],
    ["component", "encoding/toml", "1.10", "older than the package"],
    ["component", "json", "1.11", "Did you mean encoding/json?"],
    ["component", "encodings/json", "1.11", "Did you mean encoding/json?"],
    ["workflow-step", "vela/kub", "1.11", "Did you mean vela/kube?"],
    ["component", "ext/kube", "1.11", "Package resource"],
  ]) {
    test(`a ${kind} of ${version} ${words ? "cannot" : "can"} import ${path}`, () =>
      checkImport(kind, path, version, words));
  }

  test("mends a misspelt path, and says nothing of its uses", () => {
    const source = importing("trait", "string", 'a: strings.ToUpper("a")');
    checkFix(unknownPackage, source, 'import "strings"');
    checkRule(unusedImport, source);
  });

  test("adds a missing import once", () => {
    const template =
      'a: json.Marshal(1)\n// ^^^^ error unknown-package: "encoding/json" is not imported\nb: json.Marshal(2)';
    checkRule(unknownPackage, importing("trait", "", template));
    checkFix(unknownPackage, importing("trait", "", "a: json.Marshal(1)"), 'import "encoding/json"');
  });

  test("a field may have the name of a package", () =>
    checkRule(unknownPackage, importing("trait", "", "list: Items: 1\na: list.Items")));

  test("status blocks see neither vela/* nor the file's imports", () =>
    checkRule(
      unknownPackage,
      `import "strings"
a: {
  type: "trait"
  attributes: status: {
    customStatus: {message: strings.ToUpper("a")}
    //                      ^^^^^^^ error unknown-package: as a string
    healthPolicy: """
      import "vela/kube"
      //     ^^^^^^^^^^^ error unknown-package: only CUE's standard library
      isHealth: true
      """
  }
}
template: patch: a: strings.ToUpper("a")`,
    ));
});

suite("unused-import", () => {
  test("says that a step is not refused, but does nothing", () =>
    checkRule(
      unusedImport,
      `import "strings"
//     ^^^^^^^^^ error unused-import: the step does nothing, yet reports success
a: type: "workflow-step"
template: parameter: {}`,
    ));

  test("finds those that only a status block or a shadowing field seems to use", () =>
    checkRule(
      unusedImport,
      `import (
   "strings"
// ^^^^^^^^^ error unused-import: in the template
   "list"
// ^^^^^^ error unused-import: imported but not used
   j "encoding/json"
)
a: {type: "trait", attributes: status: customStatus: {message: strings.ToUpper("a")}}
template: patch: {list: a: 1, b: "\\(j.Marshal(list.a))"}`,
    ));

  test("removes the whole line", () => {
    checkFix(
      unusedImport,
      importing("trait", "list math strings", "a: list.Max([math.Pi])"),
      'import "math"\n\n"a"',
    );
    const imports = 'import (\n\t"list"\n\t"math"\n)';
    checkFix(unusedImport, definition("trait", "a", "a: math.Pi", { imports }), 'import (\n\t"math"\n)');
  });

  test("removes it from a block scalar", () =>
    checkFix(
      unusedImport,
      `apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
spec:
  schematic:
    cue:
      template: |
        import "math"
        patch: a: 1
`,
      "template: |\n        patch: a: 1\n",
    ));

  test("is a hint before 1.11", () =>
    checkRule(
      unusedImport,
      definition("trait", "a", "a: 1", { imports: 'import "math"\n//     ^^^^^^ hint unused-import' }),
      at("1.10"),
    ));

  test("KubeVela's rewrite uses list", () =>
    checkRule(unusedImport, importing("trait", "list", "a: [1] + [2]")));
});

suite("unknown-function", () => {
  test("names what was meant, or where it is", () =>
    checkRule(
      unknownFunction,
      step(
        "vela/kube vela/http vela/multicluster strings",
        `
a: kube.#Aply
// ^^^^^^^^^^ error unknown-function: Did you mean #Apply?
b: kube.Read
// ^^^^^^^^^ error unknown-function: Did you mean #Read?
c: http.#Get
// ^^^^^^^^^ error unknown-function: Did you mean #HTTPGet?
d: kube.#Fail
// ^^^^^^^^^^ error unknown-function: vela/builtin and vela/op
e: strings.join
// ^^^^^^^^^^^^ error unknown-function: Did you mean Join?
f: multicluster.#GetPlacementsFromTmulticlusterologyPolicies
// ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error unknown-function: no handler
if kube.#Future != _|_ {}`,
      ),
    ));

  test("goes by the kind of definition", () => {
    checkRule(unknownFunction, importing("component", "vela/kube", "a: kube.#Get"));
    checkRule(unknownFunction, step("vela/kube", "a: kube.#Get\n// ^^^^^^^^^ error unknown-function"));
  });

  test("goes by the version", () => {
    const former = "a: op.#Slack\nb: op.ws.#DoVar\nc: uuid.ToString";
    checkRule(unknownFunction, step("vela/op uuid", former), at("1.9"));
    checkRule(
      unknownFunction,
      step("vela/op", "a: op.#Slack\n// ^^^^^^^^^ error unknown-function: from KubeVela 1.10 on"),
    );
    checkRule(
      unknownFunction,
      step("vela/op", "a: op.#Fail\n// ^^^^^^^^ error unknown-function: yet"),
      at("1.3"),
    );
    checkRule(
      unknownFunction,
      step("list", "a: list.Reverse\n// ^^^^^^^^^^^^ error unknown-function: CUE 0.9"),
      at("1.10"),
    );
  });

  test("follows an alias", () =>
    checkFix(
      unknownFunction,
      definition("trait", "a", "a: s.ToUper", { imports: 'import s "strings"' }),
      "s.ToUpper",
    ));

  test("knows all the files of an external package", () =>
    checkRule(unknownFunction, {
      "package.yaml": externalPackage("ext/shop", "#A: 1", "#Price: 2"),
      "a.cue": step("ext/shop", "a: shop.#A\nb: shop.#Prise\n// ^^^^^^^^^^^ error unknown-function: #Price"),
    }));
});

suite("invalid-call", () => {
  const check = (paths: string, template: string) => checkRule(invalidCall, step(paths, template));

  test("unknown and mistyped inputs", () =>
    check(
      "vela/http vela/builtin",
      `
a: http.#HTTPDo & {$params: {
   ulr: "x"
// ^^^ error invalid-call: Did you mean url?
   method: "PATCH"
   //      ^^^^^^^ error invalid-call: not "PATCH"
   request: {body: {a: 1}, anything: 1}
   //              ^^^^^^ error invalid-call: $params.request.body of http.#HTTPDo must be string
}}
b: builtin.#ConditionalWait
b: $params: continue: parameter.count
//                    ^^^^^^^^^^^^^^^ error invalid-call: must be bool, not int
parameter: count: int`,
    ));

  test("missing inputs", () =>
    check(
      "vela/kube vela/op",
      `
a: kube.#List & {$params: resource: kind: "Pod"}
// ^^^^^^^^^^ error invalid-call: needs $params.resource.apiVersion.
b: kube.#Apply
// ^^^^^^^^^^^ error invalid-call: needs $params.value.
c: op.#HTTPGet & {}
// ^^^^^^^^^^^ error invalid-call: needs url.`,
    ));

  test("nothing is missing where something else may supply it", () =>
    check(
      "vela/kube",
      `
#Model: kube.#Apply
let model = kube.#Apply
a: kube.#Apply & {$params: parameter}
b: kube.#Apply & parameter
c: [string]: kube.#Apply
d: [...kube.#Apply]
e: parameter & {f: kube.#Apply}
g: kube.#Apply
if parameter.x {g: $params: value: {}}
h: {kube.#Apply, _own: 1, $params: {if parameter.x {value: {}}}}
i: kube.#Apply & {value: {}, $params: "value": value}
parameter: {...}`,
    ));

  test("inputs on the wrong side of $params", () => {
    check(
      "vela/kube vela/op",
      `
a: kube.#Read & {value: {}}
//               ^^^^^ error invalid-call: inside $params
b: kube.#Read & {cluster: "x", $params: value: {}}
//               ^^^^^^^ warning invalid-call: ignores it here
c: kube.#Read & {params: value: {}}
//               ^^^^^^ error invalid-call: Did you mean $params?
d: op.#Read & {$params: value: {}}
//             ^^^^^^^ error invalid-call: has no $params`,
    );
    checkFix(invalidCall, step("vela/kube", "a: kube.#Read & {value: {}}"), "{$params: value: {}}");
    checkFix(invalidCall, step("vela/op", "a: op.#Read & {$params: value: {}}"), "{value: {}}");
  });

  test("results", () =>
    check(
      "vela/kube vela/op",
      `
a: kube.#Read & {$params: value: {}}
b: op.#Read & {value: {}}
c: a.$returns.valeu
//            ^^^^^ error invalid-call: Did you mean value?
d: a.value
//   ^^^^^ error invalid-call: Did you mean $returns.value?
e: b.$returns.value
//   ^^^^^^^^ error invalid-call: have no $returns
if a.$returns.error != _|_ {}
//            ^^^^^ warning invalid-call
f: [a.$returns.value.status, a.$returns.err, b.value, b.err]`,
    ));

  test("a POST that is a GET", () => {
    check(
      "vela/http",
      `
a: http.#HTTPPost & {$params: url: "x"}
// ^^^^^^^^^^^^^^ warning invalid-call: sends a GET
b: http.#HTTPPost & {$params: {url: "x", method: "POST"}}`,
    );
    const source = step("vela/http", 'a: http.#HTTPPut & {\n\t$params: {\n\t\turl: "x"\n\t}\n}');
    checkFix(invalidCall, source, '{\n\t\tmethod: "PUT"\n\t\turl');
  });

  test("an input that is ignored", () =>
    check(
      "vela/kube",
      "a: kube.#Apply & {$params: {value: {}, patch: {}}}\n//                                     ^^^^^ warning invalid-call: Use #Patch",
    ));

  test("the number of arguments", () =>
    check(
      "strings list path math",
      `
a: strings.Join(["a"])
// ^^^^^^^^^^^^^^^^^^^ error invalid-call: takes 2 arguments
b: math.Pi()
// ^^^^^^^^^ error invalid-call: not a function
c: [string & strings.MinRunes(1), list.UniqueItems(), path.Base("a"), path.Base("a", "unix")]`,
    ));
});

suite("with the engine, one fault gives one message", () => {
  test("a function that does not exist", () =>
    checkDiagnostics({
      "a.cue": step("strings", 'a: strings.ToUper("a")\n// ^^^^^^^^^^^^^^ error unknown-function'),
    }));

  test("a pure call without its input", () =>
    checkDiagnostics({
      "a.cue": step(
        "vela/time",
        "a: time.#DateToTimestamp & {}\n// ^^^^^^^^^^^^^^^^^^^^^ error invalid-call",
      ),
    }));

  test("a misspelt import", () =>
    checkDiagnostics({
      "a.cue": definition("workflow-step", "a", 'a: strings.ToUpper("a")', {
        imports: 'import "strngs"\n//     ^^^^^^^^ error unknown-package',
      }),
    }));
});
