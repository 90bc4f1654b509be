import { checkAccepted, checkCompletion, checkOffered, definition } from "../../support/language";

const deployment = (body: string) =>
  definition(`output: {\n\tapiVersion: "apps/v1"\n\tkind: "Deployment"\n${body}\n}`);
const patch = (body: string) =>
  definition(body, "trait", 'attributes: appliesToWorkloads: ["deployments.apps"]');

suite("completion of blocks", () => {
  test("of a component", () =>
    checkOffered(definition("$0"), ["output", "outputs", "parameter", "errs"], ["patch"]));
  test("of a trait", () =>
    checkOffered(definition("$0", "trait"), ["patch", "outputs", "patchOutputs"], ["output"]));
  test("of a step", () =>
    checkOffered(definition("$0", "workflow-step"), ["parameter"], ["output", "outputs"]));
  test("without those that are written", () =>
    checkOffered(definition("output: {}\no$0"), ["outputs"], ["output"]));
  test("parameter once", () =>
    checkCompletion(definition("$0", "workflow-step"), ["parameter", "context", "if", "for", "let"]));
  test("only at the top", () => checkOffered(definition("a: {$0}"), ["if"], ["output"]));
  test("of a status struct", () =>
    checkAccepted(
      definition("", "trait", "attributes: status: healthPolicy: {\n$0\n}"),
      "isHealth",
      "isHealth: ",
    ));
  test("of a status string", () =>
    checkAccepted(
      definition("", "trait", 'attributes: status: customStatus: """\nm$0\n"""'),
      "message",
      "message: ",
    ));
  test("of an object that has no kind yet", () =>
    checkOffered(definition("outputs: a: {$0}"), ["apiVersion", "kind", "metadata"]));
});

suite("completion of Kubernetes fields", () => {
  test("the required first, and without those written", () =>
    checkOffered(
      deployment("spec: {\n\treplicas: 1\n\t$0\n}"),
      ["selector", "minReadySeconds"],
      ["replicas"],
    ));
  test("in a chain", () => checkAccepted(deployment("spec: rep$0"), "replicas", "spec: replicas: "));
  test("on a label that has its value", () =>
    checkAccepted(deployment("spec: rep$0: 1"), "replicas", "spec: replicas: 1"));
  test("a struct may be written in pieces, but not a scalar", () =>
    checkOffered(deployment("spec: replicas: 1\nspec: template: {}\nspec: $0"), ["template"], ["replicas"]));
  test("what another branch writes is still open", () =>
    checkOffered(deployment("if a {spec: replicas: 1}\nif b {spec: {$0}}"), ["replicas"]));
  test("in a list's loop in a patch", () =>
    checkOffered(patch("patch: spec: template: spec: containers: [for c in d {$0}]"), ["name", "image"]));
  test("in an unclosed struct", () => checkOffered(deployment("\tspec: {\n\t\t$0"), ["replicas"]));
  test("an enum in quotes", () =>
    checkAccepted(
      deployment('spec: strategy: type: "Re$0"'),
      "Recreate",
      'spec: strategy: type: "Recreate"',
    ));
  test("an enum without quotes", () =>
    checkAccepted(deployment("spec: strategy: type: $0"), "Recreate", 'spec: strategy: type: "Recreate"'));
  test("nothing in any other string", () => checkCompletion(deployment('metadata: name: "$0"'), []));
  test("the fields of the code's own definition", () =>
    checkAccepted(definition('#A: {"b-c": int}\nd: #A & {$0}'), "b-c", 'd: #A & {"b-c": }'));
});

suite("completion of metadata", () => {
  const metadata = (text: string, type = "trait") => definition("", type, text);

  test("its keys", () =>
    checkCompletion(metadata("$0"), ["description", "alias", "annotations", "labels", "attributes"]));
  test("the attributes of its kind", () => {
    checkOffered(metadata("attributes: {$0}"), ["appliesToWorkloads"], ["workload"]);
    checkOffered(metadata("attributes: {$0}", "component"), ["workload"], ["appliesToWorkloads"]);
  });
  test("the status blocks", () =>
    checkCompletion(metadata("attributes: status: {details: {}, $0}"), ["healthPolicy", "customStatus"]));
  test("a stage", () =>
    checkCompletion(metadata('attributes: stage: "$0"'), ["PreDispatch", "DefaultDispatch", "PostDispatch"]));
  test("a flag", () => checkCompletion(metadata("attributes: podDisruptive: $0"), ["true", "false"]));
  test("a workload in a list", () =>
    checkAccepted(
      metadata("attributes: appliesToWorkloads: [$0]"),
      "jobs.batch",
      'attributes: appliesToWorkloads: ["jobs.batch"]',
    ));
  test("the type, before which the file is no definition", () =>
    checkAccepted(definition("", "tr$0"), "trait", 'type: "trait"'));
  test("the template that is missing", () =>
    checkCompletion('web: type: "trait"\n$0', ["template", "import"]));
});

suite("completion of comment tags", () => {
  test("after a plus", () =>
    checkCompletion(definition("// +$0\na: 1"), [
      "+usage",
      "+short",
      "+alias",
      "+ignore",
      "+immutable",
      "+patchKey",
      "+patchStrategy",
    ]));
  test("with its equals sign", () => checkAccepted(definition("// +us$0\na: 1"), "+usage", "// +usage="));
  test("keeps the value", () => checkAccepted(definition("// +us$0e=A b\na: 1"), "+usage", "// +usage=A b"));
  test("a strategy", () =>
    checkAccepted(patch("// +patchStrategy=re$0\na: 1"), "retainKeys", "// +patchStrategy=retainKeys"));
  test("a key of the list below", () =>
    checkOffered(
      patch('patch: spec: template: {\n// +patchKey=$0\nspec: containers: [{name: "a"}]\n}'),
      ["name", "image"],
      ["env"],
    ));
  test("Kubernetes' own key leads, and then name", () => {
    checkOffered(patch("patch: spec: template: spec: {\n// +patchKey=$0\ncontainers: []\n}"), [
      "name",
      "image",
    ]);
    checkOffered(
      patch("patch: spec: template: spec: containers: [{\n// +patchKey=$0\nports: [{hostPort: 1}]\n}]"),
      ["containerPort", "name", "hostPort"],
    );
    checkCompletion(patch('// +patchKey=$0\na: [{b: 1, name: "c"}]'), ["name", "b"]);
  });
  test("a parameter has no patch tags", () =>
    checkOffered(patch("parameter: {\n// +$0\na: int\n}"), ["+usage"], ["+patchKey", "+patchStrategy"]));
  test("a patch has no others", () => {
    const labels = ["+patchKey", "+patchStrategy"];
    checkCompletion(patch("patch: spec: {\n// +$0\n}"), labels);
    checkCompletion(patch("if a {\npatch: {\n// +$0\nspec: {}\n}\n}"), labels);
    checkCompletion(patch("// +$0\npatch: {}"), labels);
  });
  test("not in prose", () => checkCompletion(definition("// a +$0\na: 1"), []));
});
