import type { IGrammar } from "vscode-textmate";
import { checkScopes, loadGrammar } from "../../support/grammar";
import { yamlColouringSuite } from "../../support/yaml-colouring";

suite("CUE colouring", () => {
  let grammar: IGrammar;
  suiteSetup(async () => (grammar = await loadGrammar("source.cue")));
  const check = (source: string) => checkScopes(grammar, source);

  test("package and imports", () =>
    check(`
package main
^^^^^^^ keyword.other.package
        ^^^^ entity.name.namespace
import s "strings"
^^^^^^ keyword.control.import
         ^^^^^^^^^ string`));

  test("labels, even those spelt like keywords and types", () =>
    check(`
if?: string: $params!: #Port
^^ entity.name.tag -keyword
  ^ keyword.operator.constraint
     ^^^^^^ entity.name.tag -support
             ^^^^^^^ entity.name.tag
                       ^^^^^ entity.name.type.definition
_#größe: _hidden
^^^^^^^ entity.name.type.definition
         ^^^^^^^ variable.other -constant`));

  test("comprehensions, selectors and calls", () =>
    check(`
for k, v in parameter.int if v != _|_ let n = len(v) {
^^^ keyword.control
         ^^ keyword.control
                      ^^^ variable.other.property -support
                               ^^ keyword.operator
                                  ^^^ constant.language.bottom
                                      ^^^ keyword.control
                                              ^^^ support.function.builtin
x: [...uint8] & strings.Join(format, _)
    ^^^ keyword.operator
       ^^^^^ support.type
                        ^^^^ entity.name.function
                             ^^^^^^ variable.other -keyword
                                     ^ constant.language.top`));

  test("numbers", () =>
    check(`
[1_000, 1.5Gi, 0xfF, 0o17, 0b10, .5e-3, v1]
 ^^^^^ constant.numeric
        ^^^^^ constant.numeric
               ^^^^ constant.numeric
                     ^^^^ constant.numeric
                           ^^^^ constant.numeric
                                 ^^^^^ constant.numeric
                                        ^^ -constant`));

  test("escapes and nested interpolation", () =>
    check(String.raw`
"a\"\q \(len(")") + 1) // b" // c
  ^^ constant.character.escape
    ^^ invalid
                    ^ constant.numeric
                       ^^^^^ string -comment -meta.interpolation
                             ^^^^ comment -string`));

  test("hashes change what an escape is", () =>
    check(String.raw`
#"\(a) " \#(b)"# + ##'\#n \##n'## + ###"\q"##"### + c
  ^^^^^^ string -meta.interpolation
            ^ variable.other
                      ^^^ string -constant
                          ^^^^ constant.character.escape
                                        ^^^^^ string -invalid
                                                    ^ -string`));

  test("only a multi-line string outlives its line", () =>
    check(String.raw`
a: "open \(b
c: '''
^ entity.name.tag -string
  d: "e"
  ^^^^^^ string.quoted.multiline
  ''' + f
        ^ -string`));

  test("attributes", () =>
    check(`
a: 1 @step(2, f(x)) & b
     ^^^^^ entity.other.attribute-name
                ^^^ meta.attribute
                      ^ -meta.attribute`));

  test("KubeVela's comment tags", () =>
    check(`
//+usage=Add a+short=b +short=i
  ^^^^^^ storage.type.tag
         ^^^^^^^^^^^^^ comment -storage
                              ^ variable.other.tag-value
// +patchKey=name
   ^^^^^^^^^ storage.type.tag
// +ignore +ignored
   ^^^^^^^ storage.type.tag
           ^^^^^^^^ -storage
a: "// +usage=x"
       ^^^^^^ -storage`));

  test("CUE inside status strings", () =>
    check(String.raw`
status: customStatus: #"""
        ^^^^^^^^^^^^ entity.name.tag
  message: "\(ready) up"
  ^^^^^^^ meta.embedded entity.name.tag -string
              ^^^^^ variable.other
  """#
  ^^^^ string
details: """
  count: 1
         ^ constant.numeric
  """
healthPolicy: #"isHealth: "a" == b"#, c: 1
                ^^^^^^^^ meta.embedded entity.name.tag
                                      ^ entity.name.tag -meta.embedded
healthPolicy: "isHealth: true"
                         ^^^^ constant.language
details: "plain words"
          ^^^^^^^^^^^ string -meta.embedded
other: #"""
  count: 1
  ^^^^^^^^ string -meta.embedded`));

  test("a status string ends at its quotes even when its CUE is broken", () =>
    check(`
healthPolicy: #"""
  isHealth: {(
  a: '''
  """#
type: "component"
^^^^ entity.name.tag -meta.embedded -string`));
});

// The editor suite does the same with the grammar that VS Code ships.
yamlColouringSuite("CUE colouring in TextMate's YAML grammar", () => [
  { scopeName: "source.yaml", path: "node_modules/tm-grammars/grammars/yaml.json" },
]);
