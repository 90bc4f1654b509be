import assert from "node:assert/strict";
import fc from "fast-check";
import { nodeAt } from "../../../server/src/yaml/navigate";
import { problemsOf, read, rootOf, textAt } from "./support";

suite("YAML scalars", () => {
  const cases = {
    yes: true,
    No: false,
    on: true,
    y: true,
    yEs: "yEs",
    "~": null,
    "0644": 420,
    "089": 89,
    "0o17": 15,
    "-0x1F": -31,
    "0b1": 1,
    "1_000": 1000,
    "1e3": 1000,
    ".5": 0.5,
    "._5": "._5",
    "1.0": 1,
    "1e400": "1e400",
    "12:30": "12:30",
    "2024-01-31": "2024-01-31",
    "9007199254740993": 9007199254740993n,
    "9223372036854775808": 2 ** 63,
    '"yes"': "yes",
    '"it\\\'s"': "it's",
    "!!str 1": "1",
    '!!int "3"': 3,
    "!!binary aGk=": "hi",
    "!custom 1": "1",
  };
  for (const [text, value] of Object.entries(cases)) {
    test(`reads ${text}`, () => assert.deepEqual(rootOf(`a: ${text}`).value, { a: value }));
  }

  for (const text of [".inf", "-.Inf", ".nan", "!!int x", "!!binary a"]) {
    test(`refuses ${text}`, () =>
      assert.deepEqual(problemsOf(`a: ${text}`), [`syntax-error 1:${text.split(" ").at(-1)}`]));
  }
});

suite("YAML maps", () => {
  test("prints keys that are not strings", () => {
    const { value } = rootOf("on: a\n0x10: b\n1.50: c\n1e7: d\n3.14159265358: e");
    assert.deepEqual(value, { true: "a", 16: "b", 1.5: "c", "1e+07": "d", 3.1415927: "e" });
  });

  test("refuses null and a list as keys", () =>
    assert.deepEqual(problemsOf("~: 1\n[a]: 2"), ["syntax-error 1:~", "syntax-error 2:[a]"]));

  test("keeps __proto__ as data", () =>
    assert.deepEqual(rootOf("__proto__: {a: 1}").value, JSON.parse('{"__proto__": {"a": 1}}')));

  test("warns of a repeated key, and takes the last", () => {
    assert.deepEqual(problemsOf("a: 1\na: 2"), ["duplicate-key 2:a"]);
    assert.deepEqual(read("a: 1\na: 2")[0].root?.value, { a: 2 });
  });

  test("lets a merge overwrite the keys before it, but not those after", () => {
    const root = rootOf("base: &x {a: 1, b: 1}\nuse: {a: 2, <<: *x, b: 3}");
    assert.deepEqual(nodeAt(root, "use")?.value, { a: 1, b: 3 });
    assert.equal(nodeAt(root, "use", "a"), nodeAt(root, "base", "a"));
  });

  test("prefers the first of several merged maps", () =>
    assert.deepEqual(rootOf('<<: [{a: 1}, {a: 2, b: 2}]\n"<<": 3').value, { a: 1, b: 2, "<<": 3 }));

  test("refuses bad aliases and merges", () =>
    assert.deepEqual(problemsOf("a: *x\nb: &y [*y]\n<<: 1"), [
      "syntax-error 1:*x",
      "syntax-error 2:*y",
      "syntax-error 3:<<",
    ]));
});

suite("YAML streams", () => {
  test("reads several documents after a byte-order mark, with CRLF", () => {
    const text = "\ufeff# é\r\n---\r\na: |\r\n  x\r\n  z\r\n---\r\n---\r\nb: two\r\n";
    const documents = read(text);
    assert.deepEqual(
      documents.map(({ root }) => root?.value),
      [{ a: "x\nz\n" }, undefined, { b: "two" }],
    );
    assert.equal(textAt(text, nodeAt(documents[2].root, "b")!.location), "two");
  });

  test("takes a lone carriage return for a line break", () => {
    const text = "a: 1\rb: two\r";
    assert.deepEqual(rootOf(text).value, { a: 1, b: "two" });
    assert.equal(textAt(text, nodeAt(rootOf(text), "b")!.location), "two");
  });

  test("reads an escaped slash in JSON, and a tab after a colon", () => {
    assert.deepEqual(rootOf('{"a": "x\\/y"}').value, { a: "x/y" });
    assert.deepEqual(rootOf('- a:\t"\\\\/"').value, [{ a: "\\/" }]);
  });

  test("reads JSON indented with tabs", () =>
    assert.deepEqual(rootOf('{\n\t"a":{"b":[1,null]}\n}').value, { a: { b: [1, null] } }));

  test("accepts a great many strings that are indented too little", () => {
    const keys = Array.from({ length: 60 }, (_, index) => `k${index}`);
    const text = keys.map((key) => `${key}: 'p\nq'\n`).join("");
    assert.deepEqual(rootOf(text).value, Object.fromEntries(keys.map((key) => [key, "p q"])));
  });

  test("accepts any indentation inside brackets and quotes", () => {
    const text = 'a:\n  b: [\n1,\n22\n]\n  c: "p\nq"';
    assert.deepEqual(rootOf(text).value, { a: { b: [1, 22], c: "p q" } });
    assert.equal(textAt(text, nodeAt(rootOf(text), "a", "b", 1)!.location), "22");
  });
});

suite("broken YAML", () => {
  const mended = {
    "a:\n  ima\n  port: 80": ["2:ima", { a: { ima: null, port: 80 } }],
    'a: "open\nb: "x"': ['1:"', { a: "open", b: "x" }],
    "a: [1, {b: 2\nc: 3": ["1:{", { a: [1, { b: 2 }], c: 3 }],
    "a: b: c\nd: 1": ["1::", { a: "b: c", d: 1 }],
    "a: @x\nb: 1": ["1:@", { a: "@x", b: 1 }],
  };
  for (const [text, [place, value]] of Object.entries(mended)) {
    test(`reads on in ${JSON.stringify(text)}`, () => {
      assert.deepEqual(problemsOf(text), [`syntax-error ${place}`]);
      assert.deepEqual(read(text)[0].root?.value, value);
    });
  }

  const places = {
    "a: 1\n  b: 2\nc: 3": "2:b: 2",
    "a:\n    b: 1\n  c: 2\n  d: 3": "3:c: 2",
    "a:\n\tb: 1\n\tc: 2": "2:b: 1",
    "a: |\n  \tx": "2:\t",
    "a:\n- \tx": "2:\t",
    'a: "\\\\/ \\/"': "1:\\",
    "a: 1\n\t\nb: 2": "2:\t",
    'a: "\\d"': "1:\\d",
    "a: \0\0": "1:\0",
  };
  for (const [text, place] of Object.entries(places)) {
    test(`gives one error for ${JSON.stringify(text)}`, () =>
      assert.deepEqual(problemsOf(text), [`syntax-error ${place}`]));
  }

  test("gives two errors for two faults", () =>
    assert.deepEqual(problemsOf("a:\n    b: 1\n  c: 2\nd:\n    e: 1\n  f: 2"), [
      "syntax-error 3:c: 2",
      "syntax-error 6:f: 2",
    ]));

  test("keeps a fault inside its document", () => assert.deepEqual(read('a: "x\n---\nb: 1')[1].problems, []));

  test("never throws, and keeps every location inside the text", () => {
    const pieces = [
      "a",
      ": ",
      "\n",
      "  ",
      "- ",
      "|",
      ">+",
      "[",
      "]",
      "{",
      "}",
      ",",
      '"',
      "'",
      "&x ",
      "*x",
      "<<",
    ];
    const more = [
      "? ",
      "#",
      "\t",
      "\r\n",
      "\\",
      "---",
      "...",
      "!!int ",
      "{{ .a }}",
      "{{ if b }}",
      "{{ end }}",
    ];
    const texts = fc.array(fc.constantFrom(...pieces, ...more), { maxLength: 25, size: "max" });
    const property = fc.property(texts, (parts) => {
      const text = parts.join("");
      for (const { location, root, problems } of read(text)) {
        for (const { span } of [
          location,
          root?.location ?? location,
          ...problems.map((each) => each.location),
        ]) {
          assert.ok(0 <= span.start && span.start <= span.end && span.end <= text.length);
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});

suite("YAML limits", () => {
  const levels = (count: number, line: (level: number) => string) =>
    Array.from({ length: count }, (_, level) => line(level + 1)).join("\n");
  const cases = {
    "an alias bomb": `a0: &a0 x\n${levels(30, (n) => `a${n}: &a${n} [${`*a${n - 1},`.repeat(9)}]`)}`,
    "a long text, aliased often": `a: &a ${"x".repeat(100_000)}\nb: [${"*a,".repeat(1000)}]`,
    "nested brackets": "[".repeat(50_000),
    "nested lists": `${"- ".repeat(50_000)}x`,
    "nesting through aliases": `a0: &a0 x\n${levels(300, (n) => `a${n}: &a${n} [*a${n - 1}]`)}`,
  };
  for (const [name, text] of Object.entries(cases)) {
    test(`refuses ${name}, and reads the next document`, () => {
      const [first, second] = read(`${text}\n---\nb: 1`);
      assert.deepEqual(
        first.problems.map(({ code }) => code),
        ["too-complex"],
      );
      assert.deepEqual(second.root?.value, { b: 1 });
    });
  }
});
