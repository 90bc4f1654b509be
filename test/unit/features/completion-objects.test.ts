import {
  checkAccepted,
  checkCompletion,
  checkHoverHas,
  checkOffered,
  definition,
} from "../../support/language";

const imports = 'import (\n"vela/kube"\n"vela/op"\n)\n';
const step = (template: string) => imports + definition(template, "workflow-step");

suite("completion of apiVersion and kind", () => {
  const crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: shop.example
  names: {kind: Basket, plural: baskets}
  versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}}]
`;

  test("the kinds, workloads first", () =>
    checkOffered(definition('output: kind: "$0"'), ["Deployment", "ConfigMap"]));
  test("the kinds of the apiVersion", () =>
    checkOffered(definition('outputs: a: {apiVersion: "batch/v1", kind: "$0"}'), ["Job"], ["Service"]));
  test("the versions of the kind", () =>
    checkCompletion(definition('output: {apiVersion: "$0", kind: "Service"}'), ["v1"]));
  test("an empty sibling rules nothing out", () =>
    checkOffered(definition('output: {apiVersion: "$0", kind: ""}'), ["apps/v1"]));
  test("without quotes", () => checkAccepted(definition("output: kind: $0"), "Job", 'output: kind: "Job"'));
  test("in the outputs of a loop", () =>
    checkOffered(definition('outputs: {for a in b {"c-\\(a)": {kind: "$0"}}}'), ["Service"]));
  test("a custom kind", () =>
    checkCompletion(
      { files: { crd, open: definition('output: {apiVersion: "shop.example/v1", kind: "$0"}') } },
      ["Basket"],
    ));
  for (const call of [
    'kube.#Apply & {$params: value: kind: "$0"}',
    'kube.#ApplyInParallel & {$params: value: [{kind: "$0"}]}',
    'op.#Read & {value: {kind: "$0"}}',
  ])
    test(`in ${call}`, () => checkOffered(step(`a: ${call}`), ["Service"]));
  for (const other of ['parameter: kind: "$0"', 'a: value: kind: "$0"', 'output: spec: kind: "$0"'])
    test(`not in ${other}`, () => checkCompletion(definition(other), []));
});

suite("the object that a call gives back", () => {
  const job = '{apiVersion: "batch/v1", kind: "Job", metadata: name: "a"}';
  const read = `a: kube.#Read & {$params: value: ${job}}`;

  for (const action of ["Apply", "Read"]) {
    test(`of kube.#${action}`, () =>
      checkOffered(step(`a: kube.#${action} & {$params: value: ${job}}\nb: a.$returns.value.$0`), [
        "status",
      ]));
    test(`of op.#${action}`, () =>
      checkOffered(step(`a: op.#${action} & {value: ${job}}\nb: a.value.status.$0`), ["succeeded"]));
  }
  test("of kube.#Get in a component", () =>
    checkOffered(imports + definition(`a: kube.#Get & {$params: resource: ${job}}\nb: a.$returns.$0`), [
      "status",
    ]));
  test("through a let", () =>
    checkOffered(step(`${read}\nlet b = a.$returns.value\nc: b.status.$0`), ["failed"]));
  test("has its hover", () =>
    checkHoverHas(step(`${read}\nb: a.$returns.value.status.fai$0led`), "failed: int"));
  test("not of an unknown kind", () =>
    checkCompletion(step(`${read.replace("Job", "Chore")}\nb: a.$returns.value.$0`), []));
  test("not where the call is given its own result", () =>
    checkCompletion(step("a: kube.#Read & {$params: value: a.$returns.value}\nb: a.$returns.value.$0"), []));
});

suite("completion where little is known of an object", () => {
  test("its head, in a call that takes one", () =>
    checkOffered(step("a: kube.#Apply & {$params: value: {\n$0\n}}"), ["apiVersion", "kind", "metadata"]));

  test("the usual requests and limits", () => {
    const pod = 'output: {apiVersion: "v1", kind: "Pod", spec: containers: [{resources: limits: {\n$0\n}}]}';
    checkOffered(definition(pod), ["cpu", "memory"], ["storage"]);
    const claim =
      'output: {apiVersion: "v1", kind: "PersistentVolumeClaim", spec: resources: requests: {\n$0\n}}';
    checkOffered(definition(claim), ["storage"], ["cpu"]);
  });

  test("the hidden input of a helper", () =>
    checkOffered(definition("P: {_params: {image: string}}\nq: P & {_params: {\n$0\n}}"), ["image"]));
});
