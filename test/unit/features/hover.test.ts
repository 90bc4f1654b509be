import { application, checkHover, definition, properties, yamlDefinition } from "../../support/language";

const parameter = `
parameter: {
	// +usage=How many pods
	// to run
	// +short=r
	replicas: *1 | int & >=0
	ports?: [...{
		// Seen from outside.
		"node-port": int
		protocol: *"TCP" | "UDP"
	}]
	if replicas > 1 {spread: bool}
}`;
const replicas = [
  "replicas",
  "`replicas: int` · optional",
  "How many pods to run",
  "- Default: `1`",
  "- Constraints: `>=0`",
];
const protocol = ["`protocol: string` · optional", '- Default: `"TCP"`', '- One of: `"TCP"`, `"UDP"`'];

suite("hover in a definition", () => {
  const check = (line: string, expected: string[]) => checkHover(definition(`${line}${parameter}`), expected);

  test("on a reference", () => check("a: parameter.rep$0licas", replicas));
  test("on a declaration", () =>
    checkHover(definition(parameter.replace("replicas:", "$$0replicas:")), replicas));
  test("in a broken file", () => check("a: {\n\tb: [parameter.rep$0licas +", replicas));
  test("on a quoted index", () =>
    check('a: parameter.ports[0]["node$0-port"]', [
      '"node-port"',
      "`node-port: int` · required",
      "Seen from outside.",
    ]));
  test("through a loop variable", () =>
    check("for p in parameter.ports {a: p.pro$0tocol}", ["protocol", ...protocol]));
  test("on a loop variable", () =>
    check("for p$0 in parameter.ports {}", [
      "p",
      "`p: {...}` · loop variable",
      "- Fields: `node-port`, `protocol`",
    ]));
  test("on a conditional field", () =>
    check("a: parameter.spr$0ead", ["spread", "`spread: bool` · required", "- Only if: `replicas > 1`"]));
  test("on parameter itself", () =>
    check("a: para$0meter", [
      "parameter",
      "`parameter: {...}` · the properties of this definition",
      "- Fields: `replicas`, `ports`, `spread`",
    ]));
  test("on a field of a recursive definition that parameter uses", () =>
    checkHover(definition("#Tree: {le$0ft?: #Tree}\nparameter: tree: #Tree"), [
      "left",
      "`left: #Tree` · optional",
      "- Fields: `left`",
    ]));
  test("in a status string", () =>
    checkHover(
      definition(
        parameter,
        "trait",
        'attributes: status: healthPolicy: "isHealth: parameter.rep$0licas > 0"',
      ),
      replicas,
    ));
  test("not on a field of the output", () => check("output: rep$0licas: 1", []));
  test("not on an unknown parameter", () => check("a: parameter.no$0pe", []));

  test("keeps the author's text as text", () =>
    checkHover(definition('parameter: {\n\t// +usage=1. <b>*a*</b> [b](c)\n\ta$0: *"`x`" | string\n}'), [
      "a",
      "`a: string` · optional",
      "1\\. \\<b\\>\\*a\\*\\</b\\> \\[b\\](c)",
      '- Default: `` "`x`" ``',
    ]));
});

suite("hover in an Application", () => {
  const web = definition(parameter);

  test("on a key", () => checkHover(properties("rep$0licas: 2"), replicas, web));
  test("on a value in a list item", () =>
    checkHover(properties("ports:\n  - protocol: U$0DP"), ["UDP", ...protocol], web));
  test("not on an unknown key", () => checkHover(properties("no$0pe: 2"), [], web));
  test("not between keys", () => checkHover(properties("ports:\n  - protocol: UDP\n$0\n  - {}"), [], web));

  test("on a type", () =>
    checkHover(
      application("components:\n- type: w$0eb"),
      [
        "web",
        "`web` · component",
        "Serves \\*pages",
        "Required properties:",
        "- `image`: `string` — What to run",
        "From the workspace: [/defs/web.cue](file:///defs/web.cue)",
      ],
      definition(
        "parameter: {\n\t// +usage=What to run\n\timage: string\n\tcpu?: string\n}",
        "component",
        'description: "Serves *pages"',
      ),
    ));

  test("on a Terraform variable", () =>
    checkHover(
      properties("a$0cl: public"),
      ["acl", "`acl: string` · optional", "Who may read", '- Default: `"private"`'],
      yamlDefinition(`
schematic:
  terraform:
    configuration: |
      variable "acl" {
        description = "Who may read"
        default     = "private"
      }`),
    ));
});
