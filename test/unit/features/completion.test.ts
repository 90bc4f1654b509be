import {
  application,
  checkAccepted,
  checkCompletion,
  checkOffered,
  definition,
  properties,
  yamlDefinition,
} from "../../support/language";

suite("completion in a definition", () => {
  const check = (template: string, labels: string[]) => checkCompletion(definition(template), labels);
  const ports = 'parameter: ports?: [...{port: int, "node-port"?: int}]\n';

  test("after a bare dot", () => check("a: parameter.$0\nparameter: {b: int, c?: string}", ["b", "c"]));
  test("in a half-typed name", () => check("a: parameter.b.c$0\nparameter: b: {cpu: 1, d: 2}", ["cpu", "d"]));
  test("when the next line could continue the selector", () =>
    check("parameter: b: 1\na: {\n\tparameter.$0\n\tc.d\n}", ["b"]));
  test("in an unfinished condition", () => check("if parameter.$0\nparameter: b: 1", ["b"]));
  test("in an unfinished interpolation", () => check('a: "\\(parameter.$0\nparameter: b: 1', ["b"]));
  test("after an unclosed brace", () => check("a: {\n\tb: [parameter.$0\nparameter: c: 1", ["c"]));
  test("on a loop variable", () =>
    check(`${ports}a: [for p in parameter.ports {p.$0}]`, ["port", "node-port"]));
  test("on an element", () => check(`${ports}a: parameter.ports[0].$0`, ["port", "node-port"]));
  test("inside an index", () => check("parameter: b: 1\na: c[parameter.$0]", ["b"]));
  test("without hidden fields and definitions", () =>
    check('parameter: {_a: 1, #B: 2, "_c": 3}\nd: parameter.$0', ["_c"]));
  test("not where parameter is shadowed", () =>
    check("parameter: a: 1\nb: {parameter: c: 1, d: parameter.$0}", ["c"]));
  test("not in a comment", () => check("parameter: a: 1\n// parameter.$0", []));
  test("not in a string", () => check('parameter: a: 1\nb: "parameter.$0"', []));
  test("not before the dot", () =>
    checkOffered(definition("parameter: a: 1\nb: param$0eter.a"), ["parameter"], ["a"]));
  test("a declared field in any other CUE file", () =>
    checkCompletion("parameter: a: 1\nb: parameter.$0", ["a"]));

  const accept = (line: string, label: string, expected: string) =>
    checkAccepted(definition(`parameter: {"a-b": 1, cpu: 2}\n${line}`), label, expected);
  test("replaces the whole name", () => accept("x: parameter.c$0at + 1", "cpu", "x: parameter.cpu + 1"));
  test("writes an index for a name that needs quotes", () =>
    accept("x: parameter.a$0", "a-b", 'x: parameter["a-b"]'));
  test("fills a quoted index", () => accept('x: parameter["$0"]', "a-b", 'x: parameter["a-b"]'));
  test("fills an empty index", () => accept("x: parameter[$0]", "cpu", 'x: parameter["cpu"]'));
  test("closes an open quote", () => accept('x: parameter["a$0]', "a-b", 'x: parameter["a-b"]'));

  const withStatus = (block: string) =>
    definition('parameter: "a-b": 1', "component", `attributes: status: ${block}`);
  test("in a status struct", () =>
    checkCompletion(withStatus("healthPolicy: {isHealth: parameter.$0}"), ["a-b"]));
  test("in a status string", () =>
    checkAccepted(
      withStatus('customStatus: #"""\n\t\tmessage: parameter.$0\n\t\t"""#'),
      "a-b",
      'message: parameter["a-b"]',
    ));
  test("escapes quotes in a plain status string", () =>
    checkAccepted(
      withStatus('healthPolicy: "isHealth: parameter.$0"'),
      "a-b",
      'attributes: status: healthPolicy: "isHealth: parameter[\\"a-b\\"]"',
    ));

  const inYaml = (status: string, output: string) =>
    yamlDefinition(`
status:
  healthPolicy: |
    isHealth: ${status}
schematic:
  cue:
    template: |
      parameter: ready: bool
      output: ${output}`);
  test("in a YAML template", () =>
    checkAccepted(inYaml("true", "parameter.$0"), "ready", "output: parameter.ready"));
  test("in a YAML status block", () =>
    checkAccepted(inYaml("parameter.r$0", "{}"), "ready", "isHealth: parameter.ready"));
});

suite("completion in an Application", () => {
  const web = definition(`
parameter: {
	debug: *false | bool
	image: string
	// +ignore
	legacy?: int
	ports?: [...{protocol: "TCP" | *"UDP" | "on", port: int}]
	modes?: [..."fast" | "safe"]
	limits?: [string]: {cpu?: string}
}`);
  const all = ["image", "debug", "ports", "modes", "limits"];
  const check = (lines: string, labels: string[]) => checkCompletion(properties(lines), labels, web);
  const accept = (lines: string, label: string, line: string) =>
    checkAccepted(properties(lines), label, line, web);

  test("on an empty line, required first and without the ignored", () => check("$0", all));
  test("without the keys that are set", () =>
    check("image: a\n$0\ndebug: true", ["ports", "modes", "limits"]));
  test("on a half-typed key above another", () => accept("im$0\ndebug: true", "image", "image: "));
  test("on a key that has its value", () => accept("im$0: a", "image", "image: a"));
  test("on a key that opens a block", () => accept("po$0", "ports", "ports:"));
  test("in a new list item", () => check("ports:\n  - $0", ["port", "protocol"]));
  test("further down a list item", () => check("ports:\n  - port: 1\n    $0", ["protocol"]));
  test("starts a list", () => accept("ports:\n  $0", "port", "- port: "));
  test("back at the outer level", () =>
    check("ports:\n  - port: 1\n$0", ["image", "debug", "modes", "limits"]));
  test("below a free key", () => check("limits:\n  app:\n    $0", ["cpu"]));
  test("in flow style", () => accept("ports: [{port: 1, $0}]", "protocol", "ports: [{port: 1, protocol: }]"));
  test("in flow style that is not closed", () => check("ports: [{port: 1, pr$0", ["protocol"]));
  test("booleans", () => check("debug: $0", ["false", "true"]));
  test("an enum, the default first", () => check("ports:\n  - protocol: T$0", ["UDP", "TCP", "on"]));
  test("quotes what kubectl would misread", () =>
    accept("ports:\n  - protocol: $0", "on", '- protocol: "on"'));
  test("inside quotes", () => accept('ports:\n  - protocol: "$0"', "on", '- protocol: "on"'));
  test("an enum in a list", () => check("modes:\n  - $0", ["fast", "safe"]));
  test("an enum in a flow list", () => accept("modes: [fast, s$0]", "safe", "modes: [fast, safe]"));
  test("not in a comment", () => check("# see $0", []));
  test("not in a block of text", () => check("image: |\n  $0", []));
  test("not for an unknown type", () => checkCompletion(properties("$0"), []));
  test("with CRLF", () => checkCompletion(properties("$0").replaceAll("\n", "\r\n"), all, web));

  const volume = definition(`
parameter: {
	type: "disk" | "memory"
	if type == "disk" {path: string}
	if type == "memory" {size: int}
	name?: string
}`);
  test("conditional keys last", () =>
    checkCompletion(properties("$0"), ["type", "name", "path", "size"], volume));
  test("only the keys whose condition can hold", () =>
    checkCompletion(properties("type: disk\n$0"), ["path", "name"], volume));

  const either = definition('parameter: {type: "a", x: int} | {type: "b", y: int}');
  test("the values of all alternatives", () => checkCompletion(properties("type: $0"), ["a", "b"], either));
  test("the keys of the chosen alternative", () => checkCompletion(properties("type: b\n$0"), ["y"], either));

  const kinds = ["component", "trait", "policy", "workflow-step"].map((kind) =>
    definition(`parameter: "${kind}": int`, kind),
  );
  const checkKind = (spec: string, labels: string[]) => checkCompletion(application(spec), labels, ...kinds);
  test("of a trait", () => checkKind("components:\n- traits:\n  - {type: web, properties: {$0}}", ["trait"]));
  test("of a policy", () => checkKind("policies:\n- properties:\n    $0\n  type: web", ["policy"]));
  test("of a step", () =>
    checkKind("workflow:\n  steps:\n  - type: web@v2\n    properties:\n      $0", ["workflow-step"]));
  test("of a sub-step", () =>
    checkKind("workflow:\n  steps:\n  - subSteps:\n    - type: web\n      properties:\n        $0", [
      "workflow-step",
    ]));

  test("of a Terraform component", () =>
    checkCompletion(
      properties("$0"),
      ["bucket", "acl", "writeConnectionSecretToRef", "providerRef", "deleteResource", "region"],
      yamlDefinition(`
schematic:
  terraform:
    configuration: |
      variable "acl" { default = "private" }
      variable "bucket" { type = string }`),
    ));
});
