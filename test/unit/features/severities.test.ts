import { checkDiagnostics } from "../../support/core";
import { application, definition } from "../../support/sources";

const component = (parameters: string) =>
  definition("component", "a", `output: kind: "A"\nparameter: {${parameters}\n}`);

suite("severities", () => {
  test("the line wins over the file, and the file over the setting", () =>
    checkDiagnostics(
      {
        "a.cue": component(`
      // vela-ls-file: unused-parameter=warning
      a: int // vela-ls: unused-parameter -- kept for old Applications
      // vela-ls: missing-kind, unused-parameter=error
      // +usage=Another
      b: int
   // ^ error unused-parameter
      c: int
   // ^ warning unused-parameter`),
      },
      { severities: { "unused-parameter": "off" } },
    ));

  test("a setting alone", () =>
    checkDiagnostics({ "a.cue": component("a: int") }, { severities: { "unused-parameter": "off" } }));

  test("a YAML comment, and a code that does not exist", () =>
    checkDiagnostics({
      "a.yaml": application(`
  components:
    - name: a
      type: absent # vela-ls: unknown-type=info
      #     ^^^^^^ info unknown-type
      # vela-ls: unknown-typ
    # ^^^^^^^^^^^^^^^^^^^^^^ warning invalid-directive: Did you mean unknown-type?`),
    }));

  for (const [form, text] of [
    ["block", "|\n          # vela-ls-file: unknown-type\n          // vela-ls-file: unknown-type, nonsense"],
    ["quoted string", "'a # vela-ls-file: unknown-type -- a'"],
  ])
    test(`what a YAML ${form} holds is no comment`, () =>
      checkDiagnostics({
        "a.yaml": application(`
  components:
    - name: a
      type: absent
      #     ^^^^^^ error unknown-type
      properties:
        script: ${text}`),
      }));

  test("nor is what a CUE string holds", () =>
    checkDiagnostics({
      "a.cue": definition(
        "component",
        "a",
        `
      output: {kind: "A", script: """
        // vela-ls-file: unused-parameter
        """}
      parameter: a: int
              // ^ hint unused-parameter`,
      ),
    }));

  test("a comment counts below a quote that is not closed yet", () =>
    checkDiagnostics({
      "a.yaml": application(`
  components:
    - name: "a
      type: absent # vela-ls: unknown-type
# vela-ls-file: syntax-error`),
    }));

  const resource = (schematic: string) => `apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: a}
spec:
  workload: {type: autodetects.core.oam.dev}
  schematic:
    ${schematic}`;

  test("a comment counts in a Terraform module", () =>
    checkDiagnostics({
      "a.yaml": resource(`terraform:
      configuration: |
        variable "a" { type = strin } # vela-ls: schema-unavailable
        output "b" { value = " # vela-ls: nonsense" }
        locals {
          /* # vela-ls: nonsense */
          script = <<EOT
        # vela-ls: nonsense
        EOT
          key = "\${lookup(local.all, "a # vela-ls: nonsense")}"
        }`),
    }));

  test("a comment in a quoted template is about the template's line", () =>
    checkDiagnostics({
      "a.yaml": resource(String.raw`cue:
      template: "parameter: {\na: int\nb: int // vela-ls: unused-parameter\n}\noutput: kind: \"A\""
      #                        ^ hint unused-parameter`),
    }));

  test("a comment counts after a quote that opens no string", () =>
    checkDiagnostics({
      "a.yaml": application(`
  components:
    - {name: a, type: absent, properties: {size: 12"}} # vela-ls: unknown-type`),
    }));
});

suite("beside the official CUE extension", () => {
  const options = { besideCueExtension: true };

  test("a CUE file's syntax errors are left to it", () =>
    checkDiagnostics({ "a.cue": definition("trait", "a", "patch: )") }, options));

  test("but not those inside a status string", () =>
    checkDiagnostics(
      {
        "a.cue": definition("trait", "a", "patch: {}", {
          attributes: 'status: customStatus: #"""\nmessage: )\n//       ^ error syntax-error\n"""#',
        }),
      },
      options,
    ));
});
