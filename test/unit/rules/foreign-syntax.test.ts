import { foreignSyntax } from "../../../server/src/features/rules/references/foreign-syntax";
import { unguardedOptional } from "../../../server/src/features/rules/references/unguarded-optional";
import { unmarkedDefault } from "../../../server/src/features/rules/references/unmarked-default";
import { checkFix, checkRule } from "../../support/rules";
import { definition } from "../../support/sources";

const component = (code: string) =>
  definition("component", "a", `${code}\nparameter: {tag?: string, on?: bool}`);

suite("foreign-syntax", () => {
  test("single quotes in an object", () =>
    checkFix(foreignSyntax, component(`output: spec: args: ['say "hi"']`), String.raw`["say \"hi\""]`));

  test("fields that are only indented", () =>
    checkFix(
      foreignSyntax,
      component(`output: data:\n  a: "1"\n  b: {\n    c: 2\n  } // last\nother: 1`),
      `output: data: {\n  a: "1"\n  b: {\n    c: 2\n  } // last\n}\nother: 1`,
    ));

  test("a field without a value", () =>
    checkRule(
      foreignSyntax,
      component(`#Disk: {
  size:
//^^^^ warning foreign-syntax: size has no value, so name on the next line is inside it
  name: string
}`),
    ));

  test("nor a chain that is broken for a tag, or that starts behind a brace", () =>
    checkRule(
      foreignSyntax,
      component(`patch: spec:\n// +patchKey=name\nenv: []\noutput: {metadata:\n  name: "x"\n  data: {}\n}`),
    ));

  test("but not one field on a line of its own", () =>
    checkRule(foreignSyntax, component(`output: {\n  metadata:\n    name: "a"\n  spec:\n  {a: 1}\n}`)));

  test("but not where bytes are meant", () =>
    checkRule(
      foreignSyntax,
      component(
        `output: {kind: "Secret", data: a: 'b', spec: n: len('a')}\n_key: 'a'\noutputs: a: binaryData: a: 'b'`,
      ),
    ));

  test("a placeholder of another language", () => {
    checkFix(foreignSyntax, component('output: a: "x:${parameter.tag}"'), String.raw`"x:\(parameter.tag)"`);
    checkFix(
      foreignSyntax,
      component('output: a: #"{"a": ${context.name}}"#'),
      String.raw`: \#(context.name)}"#`,
    );
    checkFix(foreignSyntax, component('output: a: "{{ .parameter.tag }}"'), String.raw`"\(parameter.tag)"`);
  });

  test("but not one that is for another program", () =>
    checkRule(foreignSyntax, component('output: a: "${HOME} {{ .Values.tag }} ${context.awsRequestId}"')));

  test("nor one that the template fills itself, nor a script's own context", () =>
    checkRule(
      foreignSyntax,
      component(
        '_t: "{{ parameter.tag }}"\noutput: {a: len("${parameter.tag}"), b: """\n${context.name}\n"""}',
      ),
    ));

  test("bytes as the default of a text, and in a ConfigMap", () => {
    checkFix(foreignSyntax, component("parameter: a: *'b' | string"), '*"b" | string');
    checkFix(foreignSyntax, component(`output: {kind: "ConfigMap", data: a: 'b'}`), 'a: "b"');
  });
});

suite("unmarked-default", () => {
  test("a fallback without a star", () => {
    checkFix(unmarkedDefault, component('output: a: parameter.tag | "b"'), '*parameter.tag | "b"');
    checkFix(unmarkedDefault, component('output: a: "\\(parameter.tag | "b")"'), '*parameter.tag | "b"');
    checkRule(unmarkedDefault, component('output: a: *parameter.tag | "b"'));
  });

  test("a parameter's default without one", () => {
    checkFix(unmarkedDefault, component("parameter: a: b: 1 | int"), "*1 | int");
    checkRule(unmarkedDefault, component('parameter: {a?: 1 | int, b: "x" | "y" | string, c: "auto" | int}'));
  });
});

suite("a guard that is written as in another language", () => {
  test("is mended", () => {
    checkFix(
      unguardedOptional,
      component("output: {if parameter.tag != null {a: 1}}"),
      "parameter.tag != _|_",
    );
    checkFix(
      unguardedOptional,
      component("output: {if parameter.tag == nil {a: 1}}"),
      "parameter.tag == _|_",
    );
  });

  test("is told from a test of a boolean", () =>
    checkRule(
      unguardedOptional,
      component(`
output: {if parameter.tag {a: 1}}
//          ^^^^^^^^^^^^^ warning unguarded-optional: write parameter.tag != _|_
output: {if parameter.on {a: 1}}
//          ^^^^^^^^^^^^ warning unguarded-optional: without a guard`),
    ));
});
