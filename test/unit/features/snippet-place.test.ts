import assert from "node:assert/strict";
import { snippetPlace } from "../../../server/src/features/snippet-place";
import { environmentOf } from "../../support/language";

const cue = (type: string, metadata: string, template = "") =>
  `web: {\n\t${metadata}\n\ttype: "${type}"\n}\ntemplate: {\n\t${template}\n}\n`;
const yaml = (kind: string, spec: string) =>
  `apiVersion: core.oam.dev/v1beta1\nkind: ${kind}Definition\nspec:\n  ${spec}\n`;
const status = "attributes: status: {\n$0vela-\n}";

const places: [what: string, language: string, text: string, isOffered: boolean][] = [
  ["a component's status", "cue", cue("component", status), true],
  ["a status in a chain", "cue", cue("component", "attributes: {status: $0}"), true],
  [
    "a status with a block and a comment",
    "cue",
    cue("component", 'attributes: "status": {\ndetails: #"""\na: "}"\n"""#\n// }:\n$0\n}'),
    true,
  ],
  ["a policy's status", "cue", cue("policy", status), false],
  ["a step's status", "cue", cue("workflow-step", status), false],
  [
    "a Terraform component",
    "cue",
    cue("component", `attributes: schematic: terraform: {}\n${status}`),
    false,
  ],
  ["the attributes", "cue", cue("component", "attributes: {\nstatus: {}\n$0\n}"), false],
  ["a status outside the attributes", "cue", cue("component", "status: {$0}"), false],
  ["the template", "cue", cue("component", "", status), false],
  ["a block", "cue", cue("component", 'attributes: status: {details: """\n$0\n"""}'), false],
  ["a comment", "cue", cue("component", "attributes: status: {\n// $0\n}"), false],
  [
    "a component's status",
    "yaml",
    yaml("Component", "status: # a\n    details: |\n      a: 1\n    $0"),
    true,
  ],
  ["a policy's status", "yaml", yaml("Policy", "status:\n    $0"), false],
  [
    "a Terraform component",
    "yaml",
    yaml("Component", "schematic:\n    terraform: {}\n  status:\n    $0"),
    false,
  ],
  [
    "the template",
    "yaml",
    yaml("Trait", "schematic:\n    cue:\n      template: |\n        status: {\n          $0"),
    false,
  ],
];

const inYaml = (template: string) =>
  yaml("Trait", `schematic:\n    cue:\n      template: |\n${template.replace(/^/gm, "        ")}`);

const parameterPlaces: typeof places = [
  ["the parameter", "cue", cue("component", "", "parameter: {\n$0vela-\nimage: string\n}"), true],
  ["an empty parameter", "cue", cue("policy", "", "parameter: {$0}"), true],
  ["the items of a list", "cue", cue("trait", "", "parameter: ports?: [...{\n$0\n}]"), true],
  ["a type", "cue", cue("component", "", "#Probe: {\n$0v\n}"), true],
  ["a file of parameters", "cue", "parameter: {\n$0\n}\n", true],
  ["a parameter's value", "cue", cue("component", "", "parameter: {\nimage: $0\n}"), false],
  ["a comment", "cue", cue("component", "", "parameter: {\n// $0\n}"), false],
  ["a string", "cue", cue("component", "", 'parameter: {\na: """\n$0\n"""\n}'), false],
  ["the output", "cue", cue("component", "", "output: parameter: {\n$0\n}"), false],
  ["the template", "cue", cue("component", "", "parameter: {}\n$0"), false],
  ["the metadata", "cue", cue("component", "$0"), false],
  ["a type of unrelated CUE", "cue", "#Pet: {\n$0\n}\n", false],
  ["an empty file", "cue", "$0", false],
  ["the parameter", "yaml", inYaml("parameter: {\n  $0vela-\n}"), true],
  ["the patch", "yaml", inYaml("patch: {\n  $0\n}"), false],
];

function placeAt(language: string, marked: string) {
  const { file, workspace } = environmentOf({ [`web.${language}`]: marked.replace("$0", "") });
  return snippetPlace(file, marked.indexOf("$0"), workspace);
}

for (const [place, cases] of [
  ["status", places],
  ["parameter", parameterPlaces],
] as const)
  suite(`the ${place} snippets`, () => {
    for (const [what, language, text, isOffered] of cases)
      test(`are ${isOffered ? "" : "not "}offered in ${what}, in ${language}`, () =>
        assert.equal(placeAt(language, text), isOffered ? place : undefined));
  });

test("a trait has status snippets of its own", () =>
  assert.equal(placeAt("cue", cue("trait", "attributes: {status: $0}")), "traitStatus"));
