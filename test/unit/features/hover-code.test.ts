import { checkHover, checkHoverHas, definition, withOptions, yamlDefinition } from "../../support/language";

const importing = (path: string, template: string, type?: string) =>
  `import "${path}"\n${definition(template, type)}`;
const deployment = (body: string) => `output: {apiVersion: "apps/v1", kind: "Deployment", ${body}}`;

suite("hover on what KubeVela gives", () => {
  test("a field of context", () =>
    checkHover(definition("a: context.app$0Name"), [
      "appName",
      "`appName: string` · field",
      "The Application's name.",
    ]));
  test("context itself", () => checkHoverHas(definition("a: con$0text"), "Fields: `name`, `appName`"));
  test("not a field that this kind lacks", () => checkHover(definition("a: context.step$0Name"), []));
  test("a block", () =>
    checkHoverHas(definition("er$0rs: []", "trait"), "`errs: [...string]`", "fail the render"));
  test("an attribute", () =>
    checkHoverHas(
      definition("", "trait", 'attributes: sta$0ge: ""'),
      '`"PostDispatch"`',
      "before the workload",
    ));
  test("a tag", () =>
    checkHoverHas(definition("// +patch$0Key=name\na: []", "trait"), "`+patchKey` · merges a list by a key"));
  test("a strategy", () =>
    checkHoverHas(definition("// +patchStrategy=rep$0lace\na: []", "trait"), "replaces the workload's"));
  test("a strategy that does not exist", () =>
    checkHoverHas(definition("// +patchStrategy=op$0en\na: []", "trait"), "ignores the tag"));
  test("not the text of a tag", () => checkHover(definition("// +usage=A con$0text\na: 1"), []));
  test("an addon's parameter", () =>
    checkHover(
      {
        files: {
          "metadata.yaml": "name: a",
          "parameter.cue": "parameter: b: int",
          "template.cue": "c: parameter.$0b",
        },
      },
      ["b", "`b: int` · required"],
    ));
});

suite("hover on Kubernetes fields", () => {
  test("a label", () =>
    checkHoverHas(definition(deployment("spec: rep$0licas: 1")), "`replicas: int", "desired pods"));
  test("a label in a patch, where nothing is required", () =>
    checkHoverHas(
      definition(
        "patch: spec: sel$0ector: {}",
        "trait",
        'attributes: appliesToWorkloads: ["deployments.apps"]',
      ),
      "· field",
    ));
  test("a field of the live object", () =>
    checkHoverHas(
      definition(
        deployment(""),
        "component",
        'attributes: status: healthPolicy: "isHealth: context.output.status.ready$0Replicas > 0"',
      ),
      "· may be absent",
    ));
  test("a description keeps its bullets, code and addresses", () =>
    checkHoverHas(
      definition('output: {apiVersion: "v1", kind: "Service", spec: ty$0pe: ""}'),
      '\n- `"NodePort"` means',
      "<https://kubernetes.io/docs/",
    ));
  test("not a key of a map", () => checkHover(definition(deployment("metadata: labels: a$0pp: 1")), []));
});

suite("hover on packages and CUE", () => {
  test("a function", () =>
    checkHoverHas(
      importing("strings", 'a: strings.Jo$0in([], "")'),
      "`strings.Join(elems: [...string], sep: string): string`",
      "concatenates",
    ));
  test("a function's example is code", () =>
    checkHoverHas(importing("list", "a: list.Dr$0op"), "```cue\nDrop([1, 2, 3, 4], 2)\n```"));
  test("the result of a call", () =>
    checkHover(importing("strings", 'for wo$0rd in strings.Split("", "") {}'), [
      "word",
      "`word: string` · loop variable",
    ]));
  test("a validator stays a constraint", () =>
    checkHoverHas(
      importing("strings", "parameter: a$0: string & strings.MinRunes(1)"),
      "`a: string`",
      "`strings.MinRunes(1)`",
    ));
  test("an action", () =>
    checkHoverHas(
      importing("vela/kube", "a: kube.#Ap$0ply", "workflow-step"),
      "`kube.#Apply` · changes something outside",
      "`$params.value`",
      "`$returns.err`",
    ));
  test("an input", () =>
    checkHoverHas(
      importing("vela/op", 'a: op.#HTTPGet & {u$0rl: ""}', "workflow-step"),
      "`url: string` · required",
    ));
  test("an import", () => checkHoverHas(importing("vela/ba$0se64", ""), "Members: `#Encode`, `#Decode`"));
  test("not an import that this kind lacks", () => checkHover(importing("vela/o$0p", ""), []));
  test("a type", () => checkHover("a: uin$0t8", ["uint8", "`uint8` · type", "An integer from 0 to 255."]));
  test("a plain field", () =>
    checkHover("// How many\na: 1\nb: $0a", ["a", "`a: int` · field", "How many", "- Value: `1`"]));
});

suite("hover beside the CUE extension", () => {
  const beside = (text: string) => withOptions({ besideCueExtension: true }, text);

  test("leaves it plain fields and the standard library", () => {
    for (const line of ["a: 1, b: $0a", "a: strings.Jo$0in", "a: str$0ings.Join", "a: le$0n(b)"])
      checkHover(beside(importing("strings", line)), []);
  });
  test("keeps parameters, context and KubeVela's packages", () => {
    checkHoverHas(beside(definition("parameter: a: int\nb: parameter.$0a")), "required");
    checkHoverHas(beside(definition("a: context.na$0me")), "component's name");
    checkHoverHas(beside(importing("vela/kube", "a: kube.#G$0et")), "reads from");
  });
  test("keeps all in strings and YAML, where it does not look", () => {
    checkHoverHas(beside(definition("", "trait", 'attributes: status: details: "a: le$0n(b)"')), "function");
    checkHoverHas(beside(yamlDefinition("status:\n  details: |\n    a: le$0n(b)")), "function");
  });
});
