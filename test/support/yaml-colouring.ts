import type { IGrammar } from "vscode-textmate";
import { checkScopes, loadGrammar, type GrammarFile } from "./grammar";

/** The YAML grammars in use treat indentation differently, so the injection is tried on each. */
export function yamlColouringSuite(title: string, hostGrammars: () => GrammarFile[]) {
  suite(title, () => {
    let grammar: IGrammar;
    suiteSetup(async () => (grammar = await loadGrammar("source.yaml", hostGrammars())));
    const check = (source: string) => checkScopes(grammar, source);

    test("colours a template, across blank lines, up to the next key", () =>
      check(`
spec:
  schematic:
    cue:
      template: |
      ^^^^^^^^ entity.name.tag.yaml
        // +usage=How many
           ^^^^^^ storage.type.tag.kubevela

        replicas: *1 | int
                       ^^^ meta.embedded.block.cue support.type.primitive.cue -string
      other: int
             ^^^ string -meta.embedded
  podDisruptive: false
  ^^^^^^^^^^^^^ entity.name.tag.yaml -meta.embedded -invalid`));

    test("colours each status block, whatever its header", () =>
      check(`
spec:
  status:
    customStatus: |- # shown in the view
                     ^^^^^^^^^^^^^^^^^^^ comment.line.number-sign.yaml
      message: "\\(context.name)"
                  ^^^^^^^ variable.other.cue
    healthPolicy: >+

      isHealth: true
                ^^^^ constant.language.cue
    details: |2
      $ready: 1
      ^^^^^^ entity.name.tag.cue`));

    test("ends with the block even when its CUE is broken", () =>
      check(`
spec:
  extension:
    template: |
      output: {
        text: """
          never closed \\(
  revision: 1
  ^^^^^^^^ entity.name.tag.yaml -meta.embedded
  status:
    healthPolicy: |
      isHealth: "open
---
kind: Application
^^^^ entity.name.tag.yaml -meta.embedded`));

    test("colours a definition nested in a list", () =>
      check(`
components:
  - type: raw
    properties:
      cue:
        template: |
          parameter: {}
          ^^^^^^^^^ entity.name.tag.cue
  - type: web
    ^^^^ entity.name.tag.yaml -meta.embedded`));

    test("leaves other tools' text alone", () =>
      check(`
release:
  template: |
    ## What's new
    ^^^^^^^^^^^^^ string.unquoted.block.yaml -meta.embedded
    version: 1
    ^^^^^^^^^^ string.unquoted.block.yaml -meta.embedded
  script: |
    cat <<END
    template: |
    ^^^^^^^^^^^ string.unquoted.block.yaml
      a: int
      ^^^^^^ string.unquoted.block.yaml -meta.embedded
  mytemplate: |
    a: int
    ^^^^^^ string.unquoted.block.yaml -meta.embedded`));
  });
}
