import assert from "node:assert/strict";
import { ignoredMetadata } from "../../../server/src/features/rules/metadata/ignored-metadata";
import { invalidMetadata } from "../../../server/src/features/rules/metadata/invalid-metadata";
import { outdatedSyntax } from "../../../server/src/features/rules/metadata/outdated-syntax";
import { unsupportedSyntax } from "../../../server/src/features/rules/metadata/unsupported-syntax";
import { parseVersion } from "../../../server/src/vela/version";
import { checkDiagnostics } from "../../support/core";
import { checkFix, checkRule } from "../../support/rules";
import { definition } from "../../support/sources";

const at = (version: string) => ({ version: parseVersion(version) });
const cueForm = (kind: string, metadata: string, template = "patch: {}") =>
  `a: {\n\ttype: "${kind}"${metadata}\n}\ntemplate: {\n\t${template}\n}\n`;
const yamlForm = (kind: string, rest: string) =>
  `apiVersion: core.oam.dev/v1beta1\nkind: ${kind}Definition\nmetadata:\n  name: a${rest}\n`;
const trait = (template: string) => definition("trait", "a", template);
const step = (template: string) => definition("workflow-step", "a", template);

suite("ignored-metadata", () => {
  test("keys beside type", () =>
    checkRule(
      ignoredMetadata,
      cueForm(
        "trait",
        `
   version: "1.0.0"
// ^^^^^^^ warning ignored-metadata: belongs in attributes.
   healthPolicy: "isHealth: true"
// ^^^^^^^^^^^^ warning ignored-metadata: belongs in attributes.status.
   descripton: "a"
// ^^^^^^^^^^ warning ignored-metadata: Did you mean description?
   author: "me"
// ^^^^^^ warning ignored-metadata: reads only
   _helper: "a"
   team: "shop"
   labels: owner: team
   attributes: poddisruptive: true
   //          ^^^^^^^^^^^^^ warning ignored-metadata: Did you mean podDisruptive?`,
      ),
    ));

  test("moves an attribute to its place", () => {
    checkFix(ignoredMetadata, cueForm("trait", '\n\tversion: "1.0.0"'), 'attributes: version: "1.0.0"');
    const source = cueForm("trait", '\n\tversion: "1.0.0"\n\tattributes: {\n\t\tstage: "PreDispatch"\n\t}');
    checkFix(ignoredMetadata, source, '"trait"\n\tattributes: {\n\t\tversion: "1.0.0"\n\t\tstage');
  });

  test("moves an attribute's comments with it", () => {
    const source = cueForm("trait", "\n\t// above\n\tpodDisruptive: true // beside\n\tattributes: {}");
    checkFix(
      ignoredMetadata,
      source,
      '"trait"\n\tattributes: {\n\t\t// above\n\t\tpodDisruptive: true // beside\n\t}',
    );
  });

  test("what stands at the top of the file", () => {
    checkRule(
      ignoredMetadata,
      `
let team = "shop"
//  ^^^^ warning ignored-metadata: drops a let
   #Port: int
// ^^^^^ warning ignored-metadata: cannot see #Port
   {b: 1}
// ^^^^^^ warning ignored-metadata
_text: "a"
${cueForm("trait", "\ndescription: _text", "parameter: port: #Port")}`,
    );
    checkFix(
      ignoredMetadata,
      `let b = 1\n${cueForm("trait", "", "patch: c: b")}`,
      "template: {\n\tlet b = 1\n\tpatch",
    );
  });

  test("what the API server prunes", () =>
    checkRule(
      ignoredMetadata,
      yamlForm(
        "Trait",
        `
spec:
  appliesToWorkload: ["*"]
# ^^^^^^^^^^^^^^^^^ warning ignored-metadata: Did you mean appliesToWorkloads?
  healthPolicy: "isHealth: true"
# ^^^^^^^^^^^^ warning ignored-metadata: belongs in spec.status
  extension: {anything: 1}
  status:
    details: "a: 1"
  # ^^^^^^^ warning ignored-metadata: came with 1.10.4`,
      ),
      at("1.10.3"),
    ));

  test("an older release keeps its own fields", () =>
    checkRule(ignoredMetadata, yamlForm("Component", "\nspec:\n  schematic:\n    helm: {}"), at("1.8")));
});

suite("invalid-metadata", () => {
  test("labels, version and stage", () =>
    checkRule(
      invalidMetadata,
      cueForm(
        "trait",
        `
labels: "example.com/team": "a"
//      ^^^^^^^^^^^^^^^^^^ error invalid-metadata: custom.definition.oam.dev/example.com/team
labels: team: "the shop"
//            ^^^^^^^^^^ error invalid-metadata: value of the label team
labels: "catalog.oam.dev/tier": ""
annotations: "definitionrevision.oam.dev/name": "1"
//           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error invalid-metadata: together with version
attributes: version: "1.2"
//                   ^^^^^ error invalid-metadata: three numbers
attributes: stage: "postDispatch"
//                 ^^^^^^^^^^^^^^ error invalid-metadata: Did you mean PostDispatch?`,
      ),
    ));

  test("mends a version in both forms", () => {
    checkFix(invalidMetadata, cueForm("trait", '\nattributes: version: "v1.2"'), '"1.2.0"');
    checkFix(invalidMetadata, yamlForm("WorkflowStep", "\nspec:\n  version: v2.0.1"), "version: 2.0.1");
  });

  test("a name", () =>
    checkRule(
      invalidMetadata,
      '   myTrait: type: "trait"\n// ^^^^^^^ error invalid-metadata: lower-case\ntemplate: patch: {}',
    ));

  test("a trait or policy without a template", () => {
    checkRule(
      invalidMetadata,
      yamlForm("Trait", "\n#       ^ error invalid-metadata: definitionRef\nspec: {}"),
    );
    checkRule(invalidMetadata, yamlForm("Trait", "\nspec: {definitionRef: {name: b}}"));
    checkRule(
      invalidMetadata,
      yamlForm("Policy", "\n#       ^ error invalid-metadata: A policy needs\nspec: {}"),
    );
    checkRule(invalidMetadata, yamlForm("Policy", "\nspec: {}"), at("1.10"));
  });

  test("a workload that is named twice", () => {
    const workload =
      '\nattributes: workload: definition: {apiVersion: "apps/v1", kind: "Deployment"}\nattributes: workload: type:';
    checkRule(invalidMetadata, cueForm("component", `${workload} "deployments.apps"`));
    checkRule(
      invalidMetadata,
      cueForm(
        "component",
        `${workload}\n   "statefulsets.apps"\n// ^^^^^^^^^^^^^^^^^^^ error invalid-metadata: same resource`,
      ),
    );
  });

  const withWorkload = (lines: string) => cueForm("component", `\nattributes: workload: {${lines}\n}`);
  const ofKind = (apiVersion: string, kind: string) =>
    withWorkload(`definition: {apiVersion: "${apiVersion}", kind: "${kind}"}`);

  test("a workload of a kind that no cluster has", () => {
    checkFix(invalidMetadata, ofKind("apps/v1", "Deploymnet"), '"apps/v1", kind: "Deployment"');
    checkFix(invalidMetadata, ofKind("v1", "Deployment"), '"apps/v1", kind: "Deployment"');
    checkRule(invalidMetadata, ofKind("apps/v1", "deployment"));
    checkRule(invalidMetadata, ofKind("batch/v1beta1", "CronJob"));
    checkRule(invalidMetadata, ofKind("example.com/v1", "Deployment"));
  });

  test("a workload type that no cluster has", () => {
    checkFix(invalidMetadata, withWorkload('type: "autodetect.core.oam.dev"'), "autodetects.core.oam.dev");
    checkRule(
      invalidMetadata,
      withWorkload(`
type: "Deployment"
//    ^^^^^^^^^^^^ error invalid-metadata: Did you mean deployments.apps?`),
    );
    checkRule(invalidMetadata, withWorkload('type: "rollouts.example.com"'));
  });

  const globalPolicy = (template: string) =>
    cueForm("policy", '\nattributes: {global: true, scope: "Application"}', template);

  test("a global policy must declare context", () => {
    const reads = "\noutput: labels: app: context.appName";
    const mark = "\n//                   ^^^^^^^ error invalid-metadata: without declaring it";
    checkRule(invalidMetadata, globalPolicy(reads + mark));
    checkRule(invalidMetadata, globalPolicy(`context: _${reads}`));
  });

  test("a global policy needs defaults for hidden and untyped parameters", () =>
    checkRule(
      invalidMetadata,
      globalPolicy(`
parameter: _limit: 1
//         ^^^^^^ error invalid-metadata: a default for _limit
parameter: #Tier: {name: string}
//         ^^^^^ error invalid-metadata: a default for #Tier
parameter: extra: _
//         ^^^^^ error invalid-metadata: a default for extra
parameter: {_size: *1 | int, other: *1 | _}`),
    ));

  test("a global policy", () =>
    checkRule(
      invalidMetadata,
      cueForm(
        "policy",
        `
attributes: global: true
//          ^^^^^^ error invalid-metadata: needs scope`,
        `
parameter: {tier: *"a" | string, tags: [...string]}
parameter: team?: string
//         ^^^^ error invalid-metadata: a default for team
enabled: parameter.tier == "a"
//       ^^^^^^^^^^^^^^^^^^^^^ error invalid-metadata: config.enabled`,
      ),
    ));

  test("a status struct before 1.10.4", () => {
    const status = "\nattributes: status: healthPolicy: {isHealth: true}";
    checkRule(invalidMetadata, cueForm("trait", status), at("1.10.4"));
    checkRule(
      invalidMetadata,
      cueForm(
        "trait",
        `${status}\n//                  ^^^^^^^^^^^^ error invalid-metadata: only as a string`,
      ),
      at("1.9"),
    );
  });

  test("a misspelt status block gives one error", () =>
    checkDiagnostics({
      "a.cue": cueForm(
        "trait",
        `
attributes: status: healthPolcy: {isHealth: context.name != ""}
//                  ^^^^^^^^^^^ error invalid-metadata: Did you mean healthPolicy?`,
      ),
    }));
});

suite("syntax by version", () => {
  test("list arithmetic that KubeVela rewrites", () => {
    const source = trait("b: [1]\na: b + [2]\n// ^^^^^^^ warning outdated-syntax: list.Concat");
    checkRule(outdatedSyntax, source);
    checkRule(unsupportedSyntax, trait("b: [1]\na: b + [2]"));
    checkRule(outdatedSyntax, trait("a: [1] + [2]"), at("1.10"));
    checkFix(outdatedSyntax, trait("a: 2 * [1]"), "a: list.Repeat([1], 2)");
    checkFix(outdatedSyntax, trait("a: 2 * [1]"), 'import "list"');
  });

  test("list arithmetic that it misses", () => {
    checkRule(
      unsupportedSyntax,
      trait("b: c: d: [1]\na: b.c.d + b.e\n// ^^^^^^^^^^^ error unsupported-syntax: cannot tell"),
    );
    checkRule(unsupportedSyntax, step("a: [1] * 2\n// ^^^^^^^ error unsupported-syntax: workflow steps"));
    checkRule(unsupportedSyntax, step("a: [1] * 2"), at("1.10"));
    checkRule(unsupportedSyntax, step('a: "a" + context.name\nb: len([1]) + [1][0] * 2'));
    checkFix(unsupportedSyntax, step("a: [1] + [2] + [3]"), "list.Concat([[1], [2], [3]])");
    checkFix(unsupportedSyntax, step("a: list: [1] + [2]"), '"list": list.Concat([[1], [2]])');
    for (const hiding of ["a: {list: [1] + [2], b: list}", "list: list: [1] + [2]"])
      assert.throws(() => checkFix(unsupportedSyntax, step(hiding), "list.Concat"), /There is no fix/);
    const commented = step("a: [1] + // why\n[2]");
    assert.throws(() => checkFix(unsupportedSyntax, commented, "list.Concat"), /There is no fix/);
  });

  test("strings that it takes for lists", () =>
    checkRule(
      unsupportedSyntax,
      trait('b: c: [1]\nc: "c"\na: c + c\n// ^^^^^ error unsupported-syntax: by their names'),
    ));

  test("a field named error", () => {
    checkFix(outdatedSyntax, trait("a: error: 1"), 'a: "error": 1');
    checkRule(outdatedSyntax, trait("error: 1\na: error"));
    checkRule(unsupportedSyntax, trait("error: 1\na: error\n// ^^^^^ error unsupported-syntax: alias"));
    checkRule(unsupportedSyntax, step("error: 1\na: error"));
    checkFix(unsupportedSyntax, trait("error: 1\na: error"), 'errorField="error": 1\na: errorField');
  });

  test("what is too new", () => {
    checkRule(
      unsupportedSyntax,
      trait("a: b!: int\n// ^^ error unsupported-syntax: came with 1.10"),
      at("1.9"),
    );
    checkRule(
      unsupportedSyntax,
      trait("a!: int\nb: matchN(1, [int])\n// ^^^^^^ error unsupported-syntax: came with 1.11"),
      at("1.10"),
    );
    checkRule(unsupportedSyntax, trait('a!: matchN(1, [int]) | error("no")'));
  });
});
