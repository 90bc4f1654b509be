import {
  checkAccepted,
  checkCompletion,
  checkOffered,
  definition,
  withOptions,
  yamlDefinition,
} from "../../support/language";

const withStatus = (block: string, template = "", type = "component") =>
  definition(template, type, `attributes: status: ${block}`);

suite("completion of a bare name", () => {
  const check = (template: string, offered: string[], withheld?: string[]) =>
    checkOffered(definition(template), offered, withheld);

  test("the innermost first, then what KubeVela and CUE give", () =>
    check(
      "_a: 1\n#B: {}\nlet c = 1\nd: {for k, v in c {e: x$0}}\nf: g: 1",
      ["k", "v", "_a", "#B", "c", "parameter", "context", "string", "len", "strings"],
      ["g"],
    ));
  test("in a gap, though the next line could be the value", () =>
    checkAccepted(definition("a: $0\nb: 1"), "context", "a: context"));
  test("in an unfinished condition", () =>
    checkAccepted(definition("if $0\nb: 1"), "parameter", "if parameter"));
  test("in an interpolation", () =>
    checkAccepted(definition('a: "x\\($0)"'), "context", 'a: "x\\(context)"'));
  test("in an index", () => check("a: 1\nb: c[a$0]", ["a"]));
  test("the alias of a pattern", () => check("a: [Key=string]: b: K$0", ["Key"]));
  test("not the field itself", () => check("a: {text: t$0, title: 1}", ["title"], ["text"]));
  test("not the struct that it would be embedded in", () => check("a: {$0}\nb: {}", ["b"], ["a"]));
  test("not a loop variable in its own source", () => check("for item in i$0 {}", ["parameter"], ["item"]));
  test("not where a name is being chosen", () => {
    for (const line of ["let a$0 = 1", "for a$0 in b {}"]) checkCompletion(definition(line), []);
  });
  test("not after a whole value", () => checkCompletion(definition("a: 1 $0"), []));
  test("not on the characters that ask for something else", () => {
    for (const line of ["a: 1 +$0", "a: [...$0]", 'a: "b"$0', "let a =$0"])
      checkCompletion(definition(line), []);
  });
  test("keywords where a declaration starts", () =>
    check("a: {\n\t$0\n}", ["if", "for", "let"], ["import", "string"]));
  test("keywords in a list", () => checkAccepted(definition("a: [f$0]"), "for", "a: [for ]"));
  test("values in the body of a list's loop", () => check("a: [for v in b {$0}]", ["v", "len", "strings"]));
  test("the values that a compared field can have", () =>
    checkAccepted(
      definition('parameter: mode: *"a" | "b"\nif parameter.mode == "$0" {}'),
      "b",
      'if parameter.mode == "b" {}',
    ));
  test("a struct's own hidden fields after a dot", () =>
    checkAccepted(definition("a: {#B: 1}\nc: a.$0"), "#B", "c: a.#B"));
  test("no builtin that the chosen KubeVela lacks", () =>
    checkOffered(withOptions({ version: "1.10" as never }, definition("a: $0")), ["len"], ["matchN"]));
  test("no plain fields beside the CUE extension", () =>
    checkOffered(
      withOptions({ besideCueExtension: true }, definition("a: 1\nparameter: {}\nb: $0")),
      ["parameter", "context"],
      ["a"],
    ));
});

suite("completion of context", () => {
  test("in a component", () =>
    checkOffered(
      definition("a: context.$0"),
      ["name", "namespace"],
      ["stepName", "componentType", "status"],
    ));
  test("in a step", () =>
    checkOffered(definition("a: context.$0", "workflow-step"), ["stepName"], ["output"]));
  test("in an older KubeVela", () =>
    checkOffered(
      withOptions({ version: "1.5" as never }, definition("a: context.$0")),
      ["appLabels"],
      ["cluster"],
    ));
  test("at depth", () =>
    checkCompletion(definition("a: context.clusterVersion.$0"), [
      "major",
      "minor",
      "gitVersion",
      "platform",
    ]));
  test("in a trait's status", () =>
    checkOffered(
      withStatus("healthPolicy: {isHealth: context.$0}", "", "trait"),
      ["outputs"],
      ["output", "namespace"],
    ));

  const outputs = 'outputs: "a-b": {apiVersion: "v1", kind: "Service"}';
  test("the keys of outputs", () =>
    checkAccepted(
      withStatus("customStatus: {\nmessage: context.outputs.$0\n}", outputs),
      "a-b",
      'message: context.outputs["a-b"]',
    ));
  test("the status of an output", () =>
    checkOffered(withStatus('customStatus: {message: context.outputs["a-b"].status.$0}', outputs), [
      "loadBalancer",
    ]));
  test("the status of the workload", () =>
    checkOffered(
      withStatus(
        'healthPolicy: "isHealth: context.output.status.$0"',
        'output: {apiVersion: "apps/v1", kind: "Deployment"}',
      ),
      ["readyReplicas"],
    ));
  test("the details that later blocks see", () =>
    checkCompletion(
      withStatus(
        "{\ndetails: {a: 1, $b: 2, _c: 3, d: 4 @local()}\ncustomStatus: {message: context.status.details.$0}\n}",
      ),
      ["a", "$b"],
    ));
});

suite("completion in other files", () => {
  const addon = (name: string, text: string) => ({
    files: {
      "metadata.yaml": "name: shop",
      "parameter.cue": "parameter: {image: string, port: *80 | int}",
      [name]: text,
    },
  });
  test("an addon's template reads its parameter.cue", () =>
    checkCompletion(addon("template.cue", "package main\noutput: a: parameter.$0"), ["image", "port"]));
  test("so do its resources", () =>
    checkAccepted(
      addon("resources/web.cue", "package main\nweb: {\n\ta: parameter.p$0\n"),
      "port",
      "a: parameter.port",
    ));
  test("its views do not", () => checkCompletion(addon("views/pods.cue", "a: parameter.$0"), []));
  test("plain CUE has its own names and the standard library", () =>
    checkOffered("a: 1\nb: $0", ["a", "strings"], ["context", "parameter", "kube"]));
  test("plain CUE has no blocks and no tags", () => {
    checkOffered("a: 1\n$0", ["import"], ["output"]);
    checkCompletion("// +$0\na: 1", []);
  });
  test("on a blank last line of a block scalar", () =>
    checkAccepted(
      yamlDefinition("schematic:\n  cue:\n    template: |\n      output: {}\n      $0"),
      "parameter",
      "parameter: ",
    ));
  test("not in the YAML around a template", () =>
    checkOffered(
      yamlDefinition("$0\nschematic:\n  cue:\n    template: |\n      output: {}"),
      [],
      ["parameter", "if"],
    ));
});
