import assert from "node:assert/strict";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";
import { checkProperties } from "./support";

async function problemsOf(parameter: string, properties: string) {
  const imports = ["list", "struct", "regexp"]
    .filter((name) => parameter.includes(`${name}.`))
    .map((name) => `import "${name}"`)
    .join("\n");
  const template = `output: {apiVersion: "example.com/v1", kind: "Note", spec: parameter}\nparameter: {${parameter}}`;
  const text = application(`\n  components: [{name: a, type: own, properties: {${properties}}}]`);
  const { core, file } = projectOf({
    "own.cue": definition("component", "own", template, { imports }),
    "app.yaml": text,
  });
  return { text, problems: await diagnoseFile(core, file) };
}

/** Each expected line is the underlined text, and then the message of an error. */
async function check(parameter: string, properties: string, ...expected: string[]) {
  const { text, problems } = await problemsOf(parameter, properties);
  assert.deepEqual(
    problems.map(({ location: { span }, message }) => `${text.slice(span.start, span.end)}: ${message}`),
    expected,
  );
  assert.ok(problems.every(({ severity }) => severity === "error"));
}

suite("a union with a tag", () => {
  const open = 'to: {by: "mail", text: string} | {by: "fax", pages: int, tone?: "low" | "high"}';
  const closed = '#Mail: {by: "mail", text: string}, #Fax: {by: "fax", pages: int}, to: #Mail | #Fax';

  for (const [name, union] of Object.entries({ open, closed }))
    test(`blames the field of the ${name} alternative that the tag picks`, () =>
      check(union, "to: {by: fax, pages: few}", 'few: to.pages must be an integer, not the string "few".'));

  test("and the tag only if it picks none", () =>
    check(open, "to: {by: owl}", 'owl: to.by must be "fax" or "mail", not the string "owl".'));

  test("and no second tag", () =>
    check(
      'to: {by: "fax", as: "a", pages: int} | {by: "fax", as: "b", text: string} | {by: "mail", as: "a"}',
      "to: {by: fax, as: a, pages: few}",
      'few: to.pages must be an integer, not the string "few".',
    ));

  test("leaves out what another alternative wants of the same field", () =>
    check(
      'to: {by: "mail", size: string} | {by: "fax", size: int}',
      "to: {by: fax, size: true}",
      "true: to.size must be an integer, not the boolean true.",
    ));

  test("refuses a field of another closed alternative", () =>
    check(closed, "to: {by: fax, pages: 1, text: hi}", "hi: to.text is not allowed here."));

  test("in a list, and with the tag further down", () =>
    check(
      'all: [...{via: by: "mail"} | {via: by: "fax", wait: int}]',
      "all: [{via: {by: fax}, wait: long}]",
      'long: all[0].wait must be an integer, not the string "long".',
    ));

  test("finds the field though CUE reports only the tags", () =>
    check(
      'to: {by: "mail"} | {by: "post"} | {by: "fax", tone: *"low" | "high"}',
      "to: {by: fax, tone: odd}",
      'odd: to.tone: does not fit the alternative with by "fax"',
    ));
});

suite("a validator", () => {
  const hosts = "hosts: [...string] & list.MinItems(1) & list.MaxItems(2)";

  test("of size counts what there is", async () => {
    await check(hosts, "hosts: [a, b, c]", "hosts: hosts must satisfy list.MaxItems(2), but has 3 items.");
    await check(
      "tags: {[string]: string} & struct.MinFields(1)",
      "tags: {}",
      "tags: own: tags must satisfy struct.MinFields(1), but has 0 keys.",
    );
  });

  test("of a property that is left out", () =>
    check(hosts, "", "properties: own: hosts is not set, and must satisfy list.MinItems(1)."));

  test("of content gives its reason", () =>
    check(
      "ids: list.UniqueItems()",
      "ids: [7, 7]",
      "ids: ids must satisfy list.UniqueItems: equal value (7) at position 0 and 1.",
    ));

  test("is not confused by parentheses", async () => {
    await check("re: regexp.Valid", 're: "(("', '"((": re must satisfy regexp.Valid, not the string "((".');
    await check('re: =~"(a): (b)"', "re: c", 'c: re must satisfy =~"(a): (b)", not the string "c".');
  });

  test("matchN does not ask for what it forbids", async () => {
    const message = 'root: user must match none of ["admin", "root"], but matches 1.';
    await check('user: matchN(0, ["admin", "root"])', "user: root", message);
    await check(
      '#Admin: "admin", user: matchN(0, [#Admin, "root"])',
      "user: root",
      message.replace('"admin"', "#Admin"),
    );
  });

  test("matchN does not ask for all of its schemas", async () => {
    const from = "from: matchN(1, [{url!: string}, {file!: string}]) & {url?: string, file?: string}";
    const message = "from: from must match exactly 1 of [{url!: string}, {file!: string}], but matches none.";
    await check(from, "from: {}", message);
    assert.deepEqual((await problemsOf(from, "from: {}")).problems[0]?.fixes, []);
  });

  test("matchIf is quoted", () =>
    check(
      "pool: matchIf({small: true}, {\nsize: <3\n...\n}, _) & {small: bool, size: int}",
      "pool: {small: true, size: 5}",
      "pool: pool must satisfy matchIf({small: true}, {size: <3, ...}, _): invalid value 5 (out of bound <3).",
    ));
});

suite("a property", () => {
  test("that a closed struct refuses is not said to be passed on", () =>
    check(
      "#Door: {width: int}, door: #Door",
      "door: {width: 1, colour: red}",
      "colour: own has no property door.colour. It takes width.",
    ));

  test("that fits several alternatives is not called missing", () =>
    check(
      "from: {url: string} | {file: string}",
      "from: {url: a}",
      `from: from fits several of the definition's alternatives, and nothing decides between them: {url:"a"} | {url:"a",file:string}.`,
    ));

  test("is where the definition's own error stands", () =>
    check('plan: "free" | error("only free")', "plan: paid", "paid: own: parameter.plan: only free"));

  test("is linked once to each line that declares it", async () => {
    const rows = async (parameter: string) =>
      (await problemsOf(parameter, "size: huge")).problems.map(({ related }) => related?.length);
    assert.deepEqual(await rows('size: "s" | "m" | "l"'), [1]);
    assert.deepEqual(await rows('size: "s" | "m" | "l" | "xl" |\n"xxl"'), [2]);
  });

  test("must fit Kubernetes' 32 bits", async () => {
    await checkProperties(`
        image: shop
        replicas: 2147483647`);
    await checkProperties(`
        image: shop
        replicas: 2147483648
        #         ^^^^^^^^^^ error refused-object: must be a 32-bit integer`);
  });
});
