import assert from "node:assert/strict";
import { applyEdits } from "../../../server/src/base/edit";
import { parameterOffers } from "../../../server/src/features/extract-parameter";
import { objectsOf, projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";

const note = (spec: string) => `output: {apiVersion: "example.com/v1", kind: "Note", spec: ${spec}}`;
const pod = (container: string) =>
  `output: {apiVersion: "v1", kind: "Pod", spec: containers: [{image: "a", ${container}}]}`;
const indented = (text: string, margin: string) => text.replace(/^(?=.)/gm, margin);

const cue = (template: string, type = "component") =>
  `a: type: "${type}"\ntemplate: {\n${indented(template, "\t")}\n}\n`;
const yaml = (scalar: string) =>
  `apiVersion: core.oam.dev/v1beta1\nkind: ComponentDefinition\nmetadata: {name: a}\nspec:\n  schematic:\n    cue:\n      template: ${scalar}\n`;
const block = (template: string) => yaml(`|\n${indented(template, " ".repeat(8))}`);
const named = (text: string) => ({ [text.startsWith("apiVersion") ? "a.yaml" : "a.cue"]: text });

function offersIn(marked: string) {
  const start = marked.indexOf("$0");
  const { file, workspace } = projectOf(named(marked.replace("$0", "")));
  return parameterOffers(file, { start, end: start }, workspace);
}

/** The text after the refactoring at `$0`, which must render as it did. */
async function extracted(marked: string, index = 0) {
  const offer = offersIn(marked)[index];
  assert.ok(offer && "edits" in offer, JSON.stringify(offer));
  const before = marked.replace("$0", "");
  const after = applyEdits(before, offer.edits);
  assert.ok(after.startsWith(`${offer.name}: `, offer.nameOffset), after);
  assert.deepEqual(await objectsOf(named(after)), await objectsOf(named(before)), after);
  return after;
}

async function check(before: string, after: string) {
  assert.equal(await extracted(cue(before)), cue(after));
  assert.equal(await extracted(block(before)), block(after));
}

function refusalIn(marked: string) {
  const [offer] = offersIn(marked);
  return offer && "refusal" in offer ? offer.refusal : "";
}

suite("turning a literal into a parameter", function () {
  this.timeout(60_000);
  const [size, read] = [note("size: $03"), note("size: parameter.size")];
  const added = "\t// +usage=The size of the output\n\tsize: *3 | int";

  test("declares parameter if there is none", () => check(size, `${read}\nparameter: {\n${added}\n}`));

  test("avoids the name that KubeVela rewrites", async () => {
    assert.match(await extracted(cue(note('page: "error": $0"oops"'))), /\tpageError: \*"oops"/);
  });

  test("leaves alternatives of open structs as they are", () => {
    const union = "parameter: *{a: 1} | {b: string}";
    return check(`${size}\n${union}`, `${read}\n${union}\nparameter: {\n${added}\n}`);
  });

  test("adds to the braces, however they are laid out", async () => {
    await check(`parameter: {}\n${size}`, `parameter: {\n${added}\n}\n${read}`);
    await check(`${size}\nparameter: {a?: int}`, `${read}\nparameter: {\n\ta?: int\n${added}\n}`);
    await check(
      `${size}\nparameter: {\n\ta?: int // b\n}`,
      `${read}\nparameter: {\n\ta?: int // b\n${added}\n}`,
    );
    await check(
      `${size}\nparameter: {\n\ta?: int\n\t...\n}`,
      `${read}\nparameter: {\n\ta?: int\n${added}\n\t...\n}`,
    );
  });

  test("gives a chain braces, and its comment stays with its field", () =>
    check(
      `${size}\n// +usage=An a\nparameter: a?: int // b`,
      `${read}\nparameter: {\n\t// +usage=An a\n\ta?: int // b\n${added}\n}`,
    ));

  test("adds to a definition that only parameter uses, and embeds any other value", async () => {
    await check(
      `${size}\nparameter: #P\n#P: {\n\ta?: int\n}`,
      `${read}\nparameter: #P\n#P: {\n\ta?: int\n${added}\n}`,
    );
    const shared = "#P: {a?: int}\n_other: #P";
    await check(`${size}\nparameter: #P\n${shared}`, `${read}\nparameter: {\n\t#P\n${added}\n}\n${shared}`);
    await extracted(cue(`${size}\nparameter: *close({a?: int}) | close({b: int})`));
    await extracted(cue(`${size}\nparameter: {a?: int}\nparameter: close({a?: int})`));
  });

  test("keeps a file's line breaks and indentation, and works in a quoted scalar", async () => {
    const spaced = block(`${size}\nparameter: {\n  a?: int\n}`).replaceAll("\n", "\r\n");
    assert.match(
      await extracted(spaced),
      /int\r\n {10}\/\/ \+usage=The size of the output\r\n {10}size: \*3 \| int\r\n {8}\}/,
    );
    await extracted(yaml(JSON.stringify(`${note('text: "$0a\\\\b"')}\n`)));
  });

  test("takes every kind of literal", async () => {
    for (const [literal, declared] of [
      ["-$01.5", "*-1.5 | number"],
      ["$0true", "*true | bool"],
      ["$0null", "*null | _"],
      ["$0'a'", "*'a' | bytes"],
      ['#"$0\\(a)"#', '*#"\\(a)"# | string'],
      ["$09223372036854775807", "*9223372036854775807 | int"],
      ['$0["a", "b"]', '*["a", "b"] | [...string]'],
      ["$0[{a: 1}]", "*[{a: 1}] | [...{...}]"],
      ['$0{a: 1, b: c: "d"}', '{a: *1 | int, b: c: *"d" | string}'],
      ['"""\n\t\t$0a\n\n\t\t b\n\t\t"""', '*"""'],
    ])
      assert.ok((await extracted(cue(note(`size: ${literal}`)))).includes(`\tsize: ${declared}`), literal);
  });

  test("a label stands for its value, and an element offers its list too", async () => {
    assert.match(await extracted(cue(note("si$0ze: 3"))), /size: \*3/);
    assert.match(await extracted(cue(pod('args: ["$0a", "b"]'))), /args: \[parameter.arg, "b"\]/);
    assert.match(await extracted(cue(pod('args: ["$0a", "b"]')), 1), /args: parameter.args/);
  });

  test("a trait still merges into the list, by any key", async () => {
    const others = {
      "t.cue": definition(
        "trait",
        "t",
        'patch: spec: {\n// +patchKey=ip\nhosts: [{ip: "b"}, {ip: "a", up: true}]\n}',
      ),
      "app.yaml": application("\n  components: [{name: a, type: a, traits: [{type: t}]}]"),
    };
    for (const hosts of ['$0[{ip: "a"}, {ip: "c"}]', '[{ip: $0"a"}, {ip: "c"}]']) {
      const [{ spec }] = await objectsOf({
        ...named(await extracted(cue(note(`hosts: ${hosts}`)))),
        ...others,
      });
      assert.deepEqual(spec.hosts, [{ ip: "a", up: true }, { ip: "c" }, { ip: "b" }]);
    }
    assert.match(refusalIn(cue(note("$0{hosts: [{ip: 1}]}"))), /could clash/);
  });

  test("the name and the comment fit the place", async () => {
    for (const [template, declared] of [
      [pod('imagePullPolicy: $0"Always"'), "Image pull policy\n\t\timagePullPolicy:"],
      [pod('env: [{name: "LOG_LEVEL", value: $0"debug"}]'), "The value of LOG_LEVEL\n\t\tlogLevel:"],
      [pod("ports: [{port: $080}]"), "The port of the container\n\t\tport:"],
      [pod('resources: limits: cpu: $0"1"'), "The cpu of the limits\n\t\tlimitsCpu:"],
      [note('labels: "example.com/tier": $0"a"'), "The example.com/tier label\n\t\ttierLabel:"],
      [
        note('{if context.namespace == $0"prod" {a: 1}}'),
        "What namespace is compared with\n\t\texpectedNamespace:",
      ],
      [note('host: $0"www." + context.name'), "The prefix of the host of the output\n\t\thostPrefix:"],
      [note('"1\\n+short": $01'), "The 1 short of the output\n\t\tshort:"],
    ]) {
      const after = await extracted(cue(template));
      assert.ok(after.includes(`// +usage=${declared}`), after);
    }
  });

  test("the name is free: not declared, not read, and hiding nothing", async () => {
    for (const rest of [
      "parameter: size?: string",
      "if parameter.size != _|_ {output: a: 1}\nparameter: {}",
      "size: 5\nparameter: {a: *size | int}\noutput: a: parameter.a",
    ])
      assert.match(await extracted(cue(`${size}\n${rest}`)), /size2: \*3/);
    assert.match(await extracted(cue(note('string: $0"a"'))), /string2: \*"a"/);
  });

  test("reaches past a field that is called parameter", async () => {
    const after = await extracted(cue(note("{parameter: size: 1, size: $03}")));
    assert.match(after, /size: size2\}[^]*let size2 = parameter.size/);
  });

  test("still beats a default that the literal beat", async () => {
    assert.match(await extracted(cue(`${size}\noutput: spec: size: *1 | int`)), /parameter.size \+ 0/);
    await extracted(cue(`_base: {a: *"x" | string}\n_own: a: $0"y"\n${note("_base & _own")}`));
    await extracted(cue(note("{[string]: *false | bool, a: $0true}")));
    await extracted(cue(note("{a: $0[1], a: *[2] | [...int]}")));
    await extracted(
      cue('// +patchKey=name\npatch: spec: template: spec: containers: [{name: $0"b", image: "c"}]', "trait"),
    );
  });

  test("an argument is read as it is", async () => {
    const after = await extracted(`import "list"\n${cue(note('a: list.Contains(["b"], $0"b")'))}`);
    assert.match(after, /Contains\(\["b"\], parameter.containsArgument\)/);
    await extracted(`import "list"\n${cue(note('a: list.Contains([$0"b"], "b")'))}`);
  });

  test("says why not, where another parameter would change the result", () => {
    assert.match(refusalIn(cue(`${size}\noutput: data: parameter\nparameter: a: 1`)), /as a whole/);
    assert.match(refusalIn(cue(`${size}\nlet p = parameter\nfor k, v in p {output: (k): v}`)), /as a whole/);
    assert.match(refusalIn(cue(`${size}\nparameter: [string]: string`)), /any key/);
    assert.match(refusalIn(yaml(`'${size}'`)), /block scalar/);
    assert.match(refusalIn(cue(note('["a"] * $02'))), /list.Repeat/);
  });

  test("is not offered on names, on what declares parameters, in metadata or in broken code", () => {
    for (const text of [
      cue(note('"$0a": context.name')),
      cue(note('context["$0name"]')),
      cue(note('"$0a\\(context.name)"')),
      cue("parameter: a: *$01 | int"),
      cue("parameter: a: #A\n#A: b: *$01 | int"),
      cue(`${size}\nb: (`),
      cue("", "$0trait"),
      `import "$0list"\n${cue("")}`,
    ])
      assert.deepEqual(offersIn(text), [], text);
  });
});
