import {
  checkAccepted,
  checkCompletion,
  checkFileAccepted,
  checkOffered,
  definition,
  yamlDefinition,
} from "../../support/language";

const step = (name: string, template: string) =>
  `import "vela/${name}"\n${definition(template, "workflow-step")}`;

suite("completion in packages", () => {
  test("the standard library", () =>
    checkOffered(`import s "strings"\n${definition("a: s.$0")}`, ["Join", "ToUpper"]));
  test("the result of a call", () =>
    checkCompletion(
      `import "list"\n${definition("a: [for v in list.Concat([[{b: 1}], [{c: 1}]]) {v.$0}]")}`,
      ["b", "c"],
    ));
  test("the package that this kind gets", () => {
    checkOffered(definition("a: kube.$0"), ["#Get"], ["#Read"]);
    checkOffered(definition("a: kube.$0", "workflow-step"), ["#Read"], ["#Get"]);
  });
  test("not where a field has the package's name", () =>
    checkCompletion(definition("list: b: 1\na: list.$0"), ["b"]));
  test("the inputs of a call", () =>
    checkOffered(step("kube", "a: kube.#Read & {$0}"), ["$params"], ["$returns", "#do"]));
  test("below them", () =>
    checkOffered(step("kube", "a: kube.#List & {$params: resource: {$0}}"), ["apiVersion", "kind"]));
  test("in another piece of the call", () =>
    checkOffered(step("kube", "a: kube.#Read\na: $params: {$0}"), ["value", "cluster"]));
  test("their values", () =>
    checkAccepted(
      step("http", 'a: http.#HTTPDo & {\n$params: method: "$0"\n}'),
      "PUT",
      '$params: method: "PUT"',
    ));
  test("flat inputs, without the outputs", () =>
    checkOffered(step("op", "a: op.#HTTPDo & {$0}"), ["url"], ["response"]));
  test("what a call returns", () =>
    checkCompletion(step("kube", "a: kube.#Read & {}\nb: a.$returns.$0"), ["value", "err"]));
  test("an external package", () =>
    checkOffered(
      {
        files: {
          package: `apiVersion: cue.oam.dev/v1alpha1\nkind: Package\nmetadata: {name: dns}\nspec:\n  path: ext/dns\n  templates:\n    dns.cue: |\n      package dns\n      #Lookup: {$params: host: string}\n      _secret: 1`,
          open: definition("a: dns.$0"),
        },
      },
      ["#Lookup"],
      ["_secret"],
    ));
});

suite("completion of import paths", () => {
  test("those of the kind that are not imported", () =>
    checkOffered(
      `import "list"\nimport "$0"\n${definition("")}`,
      ["vela/kube", "strings"],
      ["list", "vela/op", "tool/exec"],
    ));
  test("in an open quote", () =>
    checkAccepted(`import "vela/o$0\n${definition("", "workflow-step")}`, "vela/op", 'import "vela/op"'));
  test("after the keyword", () => checkAccepted(`import $0\n${definition("")}`, "list", 'import "list"'));
  test("in a group", () =>
    checkAccepted(`import (\n\t"list"\n\tst$0\n)\n${definition("")}`, "strings", '"strings"'));
  test("only CUE's own in a status string", () =>
    checkOffered(
      definition("", "trait", 'attributes: status: details: """\nimport "$0"\n"""'),
      ["strings"],
      ["vela/kube"],
    ));
});

suite("automatic imports", () => {
  const check = (before: string, after: string) =>
    checkFileAccepted(before + definition("a: strings.J$0"), "Join", after + definition("a: strings.Join"));

  test("above the metadata", () => check("", 'import "strings"\n\n'));
  test("below a licence, above a comment", () =>
    check("// Licence\n\n// Web\n", '// Licence\n\nimport "strings"\n\n// Web\n'));
  test("below a package clause", () => check("package a\n\n", 'package a\n\nimport "strings"\n\n'));
  test("among single imports", () =>
    check('import "list" // why\n', 'import "list" // why\nimport "strings"\n'));
  test("into a group, in order", () =>
    check('import (\n\t"list"\n\t"vela/kube"\n)\n', 'import (\n\t"list"\n\t"strings"\n\t"vela/kube"\n)\n'));
  test("beside a group on one line", () => check('import ("uuid")\n', 'import "strings"\nimport ("uuid")\n'));
  test("not twice", () => check('import "strings"\n', 'import "strings"\n'));
  test("for the package's name", () =>
    checkFileAccepted(definition("a: $0"), "kube", `import "vela/kube"\n\n${definition("a: kube")}`));
  test("for an action", () =>
    checkFileAccepted(
      definition("a: kube.#A$0"),
      "#Apply",
      `import "vela/kube"\n\n${definition("a: kube.#Apply")}`,
    ));
  test("where the word is the first of the file", () =>
    checkFileAccepted("[l$0]", "list", 'import "list"\n\n[list]'));
  test("with the file's line ends", () =>
    checkFileAccepted("a: l$0\r\n", "list", 'import "list"\r\n\r\na: list\r\n'));

  const checkIn = (file: (code: string) => string, before: string, after: string) =>
    checkFileAccepted(file(`${before}strings.$0`), "Join", file(`${after}strings.Join`));
  const status = (value: string) => definition("", "trait", `attributes: status: customStatus: ${value}`);
  test("in a block scalar", () =>
    checkIn(
      (code) => yamlDefinition(`schematic:\n  cue:\n    template: |\n      ${code}`),
      "a: ",
      'import "strings"\n      a: ',
    ));
  test("in a status string", () =>
    checkIn((code) => status(`#"""\n\t\t${code}\n\t\t"""#`), "message: ", 'import "strings"\n\t\tmessage: '));
  test("in a quoted line", () =>
    checkIn((code) => status(`"${code}"`), "message: ", 'import \\"strings\\", message: '));
  test("in a raw line", () =>
    checkIn((code) => status(`#"${code}"#`), "message: ", 'import "strings", message: '));
  test("not in a status struct, which cannot import", () => {
    checkOffered(status("{message: $0}"), ["len"], ["strings"]);
    checkCompletion(status("{message: strings.$0}"), []);
  });
});
