import assert from "node:assert/strict";
import fc from "fast-check";
import { formatEmbedded, formatFile } from "../../../server/src/features/format";
import { editsBetween } from "../../../server/src/features/format/edits";
import { projectOf } from "../../support/core";
import { definition } from "../../support/sources";

async function formatted(name: string, text: string, format = formatFile) {
  const { core, file } = projectOf({ [name]: text });
  return (await format(core, file)).value;
}

const trait = (template: string) => `apiVersion:   core.oam.dev/v1beta1 # odd,   but not ours
kind: TraitDefinition
metadata: {name:   a}
spec:
  schematic:
    cue:
      template: ${template}
  stage:   PostDispatch
`;

suite("formatting", () => {
  test("a CUE file is formatted as by cue fmt, with its line breaks", async () => {
    assert.equal(await formatted("a.cue", "a:{\nb:1\n  long:2}"), "a: {\n\tb:    1\n\tlong: 2\n}\n");
    assert.equal(await formatted("a.cue", "// c\r\na:{\r\nb:1\r\n}"), "// c\r\na: {\r\n\tb: 1\r\n}\r\n");
  });

  test("a broken file is left alone", async () => {
    assert.equal(await formatted("a.cue", "a:  {"), undefined);
    assert.equal(await formatted("a.yaml", trait("|\n        a:  {")), undefined);
  });

  test("a status string is formatted only on demand", async () => {
    const text = (code: string) =>
      definition("trait", "a", "a: 1", { attributes: `status: customStatus: #"""\n\t\t${code}\n\t\t"""#` });
    assert.match((await formatted("a.cue", text('message:"a"')))!, /message:"a"/);
    assert.equal(await formatted("a.cue", text('message:"a"'), formatEmbedded), text('message: "a"'));
  });

  for (const header of ["|", "|-", "|+", "|2 # why"]) {
    test(`a block scalar ${header} keeps its margin and its ending`, async () => {
      const before = trait(`${header}\n\n        a:{\n            b:1\n\n          c:2\n        }\n`);
      const after = trait(`${header}\n\n        a: {\n        \tb: 1\n\n        \tc: 2\n        }\n`);
      assert.equal(await formatted("a.yaml", before), after);
      const crlf = (text: string) => text.replaceAll("\n", "\r\n");
      assert.equal(await formatted("a.yaml", crlf(before)), crlf(after));
    });
  }

  test("folded and quoted scalars stay as they are", async () => {
    for (const scalar of [
      ">\n        a:1,\n        b:2",
      '"a:1\\nb:2"',
      "'a:1'",
      ">\n        if true {a:1}, b:{c:1,\n        d:2}",
    ])
      assert.equal(await formatted("a.yaml", trait(scalar)), trait(scalar));
  });

  test("in a Helm template, only blocks that Helm would not touch are formatted", async () => {
    const chart = (code: string) =>
      trait(`|\n        ${code}`).replace("PostDispatch", "{{ .Values.stage }}");
    assert.equal(await formatted("a.yaml", chart("a:1")), chart("a: 1"));
    for (const code of ["a:{{ .Values.a }}", 'a:"{{ .Values.a }}"', "a:{ {b: 1} }"])
      assert.equal(await formatted("a.yaml", chart(code)), chart(code));
  });

  test("edits touch only what changes", () => {
    assert.deepEqual(editsBetween("a:1\r\n  b: 2\r\n", "a: 1\r\nb: 2\r\n"), [
      { span: { start: 2, end: 2 }, text: " " },
      { span: { start: 5, end: 7 }, text: "" },
    ]);
  });

  test("edits always give the new text", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "b", ",", " ", "\t", "\n", "\r\n", "😀") });
    const holds = fc.property(text, text, (before, after) => {
      const edited = editsBetween(before, after).reduceRight(
        (all, { span, text }) => all.slice(0, span.start) + text + all.slice(span.end),
        before,
      );
      assert.equal(edited, after);
    });
    fc.assert(holds, { seed: 1, numRuns: 500 });
  });
});
