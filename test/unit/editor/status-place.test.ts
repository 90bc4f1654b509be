import assert from "node:assert/strict";
import { takesStatusBlock } from "../../../client/src/authoring/status-place";

const cue = (type: string, metadata: string, template = "") =>
  `web: {\n\t${metadata}\n\ttype: "${type}"\n}\ntemplate: {\n\t${template}\n}\n`;
const yaml = (kind: string, spec: string) =>
  `apiVersion: core.oam.dev/v1beta1\nkind: ${kind}Definition\nspec:\n  ${spec}\n`;
const status = "attributes: status: {\n$0vela-\n}";

const places: [what: string, language: string, text: string, isOffered: boolean][] = [
  ["a component's status", "cue", cue("component", status), true],
  ["a trait's status, in a chain", "cue", cue("trait", "attributes: {status: $0}"), true],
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

suite("the snippets of status blocks", () => {
  for (const [what, language, text, isOffered] of places)
    test(`are ${isOffered ? "" : "not "}offered in ${what}, in ${language}`, () =>
      assert.equal(takesStatusBlock(language, text.replace("$0", ""), text.indexOf("$0")), isOffered));
});
