import { checkDiagnostics } from "../../../support/core";
import { checkHoverHas, checkOffered } from "../../../support/language";
import { checkDefinition, checkReferences, checkRename } from "../../../support/navigation";
import { withCase, withFile } from "./fixtures";

suite("completion in a case file", () => {
  const examples: [string, Record<string, string>, string[], string[]?][] = [
    ["an empty file", withFile("$0"), ["version", "definition", "cases"], ["apiVersion"]],
    ["the version", withFile("version: $0"), ["1"]],
    ["definitions", withFile("version: 1\ndefinition: $0"), ["borrow", "settings", "web"]],
    ["definitions of a kind", withFile("kind: trait\ndefinition: $0"), ["settings"], ["web"]],
    ["the keys of a case", withCase("web", "\n    $0"), ["properties", "live", "expect"], ["name"]],
    ["properties", withCase("web", "\n    properties:\n      $0"), ["image", "replicas"]],
    ["a property's values", withCase("web", "\n    properties: {expose: $0}"), ["ClusterIP", "NodePort"]],
    ["context", withCase("web", "\n    context: {$0}"), ["appName"], ["parameter", "stepName"]],
    ["the rendered kind", withCase("web", "\n    expect: {output: {spec: {$0}}}"), ["strategy"], ["ports"]],
    ["its status", withCase("web", "\n    live: {output: {status: {$0}}}"), ["readyReplicas"]],
    ["the keys of outputs", withCase("web", "\n    expect: {outputs: {$0}}"), ["service"]],
    ["an output's kind", withCase("web", "\n    expect: {outputs: {service: {spec: {$0}}}}"), ["clusterIP"]],
    ["details", withCase("web", "\n    expect: {details: {$0}}"), ["address"], ["$ready"]],
    ["either form of workload", withCase("settings", "\n    workload: {$0}"), ["type", "apiVersion"]],
    ["a workload's type", withCase("settings", "\n    workload: {type: $0}"), ["web"], ["borrow"]],
    ["its properties", withCase("settings", "\n    workload: {type: web, properties: {$0}}"), ["image"]],
    [
      "a patched workload",
      withCase(
        "settings",
        "\n    workload: {apiVersion: batch/v1, kind: Job}\n    expect: {output: {spec: {$0}}}",
      ),
      ["backoffLimit"],
    ],
    ["calls", withCase("borrow", "\n    returns: {$0}"), ["ask"], ["parameter"]],
    ["a call's results", withCase("borrow", "\n    returns: {ask: {$0}}"), ["statusCode"], ["url"]],
    ["a call's arguments", withCase("borrow", "\n    expect: {calls: {ask: {$0}}}"), ["url"], ["statusCode"]],
  ];
  for (const [title, files, offered, withheld] of examples)
    test(title, () => checkOffered({ files }, offered, withheld));
});

suite("editing a case file", () => {
  test("hover", () => {
    checkHoverHas({ files: withCase("w$0eb", "") }, "A web server");
    checkHoverHas({ files: withCase("web", "\n    properties: {im$0age: a}") }, "The image to run");
    checkHoverHas({ files: withCase("web", "\n    li$0ve: {}") }, "What the cluster adds");
  });

  test("diagnostics come from the definition", () =>
    checkDiagnostics(
      withCase(
        "web",
        `
    properties: {image: a, replcas: 1}
                         # ^^^^^^^ warning unknown-property: Did you mean replicas?
    live: {output: {stauts: {}}}
                  # ^^^^^^ warning invalid-case: Did you mean status?
    expect: {healthy: true}
  - name: b
    properties: {image: 1}
                      # ^ error invalid-property: must be a string
  - name: c
    properties: {imag: a}
               # ^^^^ error unknown-property: Did you mean image?
  - name: d
    properties: {image: 1, colour: red}
    expect: {error: image}`,
      ),
    ));

  test("a built-in definition that is not at hand is only a remark", () =>
    checkDiagnostics(
      withFile(`
version: 1
definition: worker
          # ^^^^^^ info missing-built-ins
cases: [{name: a}]`),
    ));

  const note = (name: string, text: string) =>
    `${name}: type: "component"\ntemplate: {\n\toutput: data: parameter.${text}\n\tparameter: ${text}: string\n}\n`;
  const cases = (name: string, rest: string) =>
    `version: 1\ndefinition: ${name}\ncases: [{name: a, ${rest}}]\n`;

  test("the definition and its cases lead to each other", () => {
    checkDefinition({ "a.cue": note("«note»", "text"), "a.cases.yaml": cases("no$0te", "") });
    checkReferences({ "a.cue": note("«no$0te»", "text"), "a.cases.yaml": cases("«note»", "") });
    checkDefinition({
      "a.cue": note("note", "text").replace("text:", "«text»:"),
      "a.cases.yaml": cases("note", "properties: {te$0xt: a}"),
    });
  });

  test("renaming a parameter updates its cases, and the workloads of others'", () =>
    checkRename(
      {
        "a.cue": note("note", "«text»").replace("«text»:", "«te$0xt»:"),
        "b.cue": note("other", "text").replace("component", "trait"),
        "a.cases.yaml": cases("note", "properties: {«text»: a}, expect: {output: {text: a}}"),
        "b.cases.yaml": cases(
          "other",
          "properties: {text: a}, workload: {type: note, properties: {«text»: a}}",
        ),
      },
      "body",
    ));
});
