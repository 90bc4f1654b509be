import assert from "node:assert/strict";
import fc from "fast-check";
import type { Json } from "../../../../server/src/base/json";
import { runCase } from "../../../../server/src/features/cases/run";
import { differences, inShapeOf } from "../../../../server/src/vela/cases/match";
import { coverageOf } from "../../../../server/src/vela/probe/coverage";
import { projectOf } from "../../../support/core";
import { assertMarks, withoutMarks } from "../../../support/marks";
import { withCase, withFile } from "./fixtures";

async function check(outcome: string, files: Record<string, string>) {
  const { unmarked, marks } = withoutMarks(files);
  const { core, file } = projectOf(unmarked);
  const [cases] = file.suites!;
  const verdict = await runCase(core, cases, cases.cases.at(-1)!);
  assertMarks(file, verdict.problems, marks);
  assert.equal(verdict.outcome, outcome);
}

function example(title: string, outcome: string, definition: string, lines: string) {
  test(title, () => check(outcome, withCase(definition, lines)));
}

suite("running a case", () => {
  example(
    "each difference stands on its line",
    "failed",
    "web",
    `
    properties: {image: a}
    expect:
      output:
        spec:
          replicas: "2"
                  # ^^^ error case-failed: output.spec.replicas should be the string "2", but is the number 2
          selector: null
                  # ^^^^ error case-failed: should be absent
      outputs:
        servce: {}
      # ^^^^^^ error case-failed: Did you mean service?
        service:
          spec:
            ports: []
          # ^^^^^ error case-failed: should have 0 items, but has 1
      healthy: true
             # ^^^^ error case-failed: healthy should be true, but is false`,
  );

  example(
    "a misspelt key of expect",
    "broken",
    "shelf",
    `
    expect:
      helthy: true
    # ^^^^^^ error invalid-case: Did you mean healthy?`,
  );

  example(
    "an expectation without a value",
    "broken",
    "shelf",
    `
    expect:
      output:
    # ^^^^^^ error invalid-case: is empty`,
  );

  example(
    "an expectation that a second would replace",
    "broken",
    "shelf",
    `
    expect: {output: {kind: Wrong}}
    expect: {}
  # ^^^^^^ error duplicate-key`,
  );

  example(
    "the absence of a misspelt field",
    "passed",
    "web",
    `
    properties: {image: a}
    expect: {output: {spec: {pased: null}}}
                           # ^^^^^ warning invalid-case: Did you mean paused?`,
  );

  example(
    "an error that does not come",
    "failed",
    "shelf",
    `
    expect: {error: rows}
                  # ^^^^ error case-failed: but there is none`,
  );

  example(
    "another error than the expected one",
    "failed",
    "shelf",
    `
    properties: {rows: 10}
    expect: {error: label}
                  # ^^^^^ error case-failed: at most 9 rows fit`,
  );

  example(
    "a failure to render is the only message",
    "failed",
    "shelf",
    `
    properties: {rows: x}
                     # ^ error invalid-property
    expect: {output: {kind: Shelf}, healthy: true}`,
  );

  example(
    "a status block that fails gives the fallback",
    "passed",
    "shelf",
    `
    expect: {healthy: false}
           # ^^^^^^^ warning status-error: KubeVela hides this error`,
  );

  example(
    "an unknown field of context",
    "broken",
    "shelf",
    `
    context: {appname: a}
            # ^^^^^^^ error invalid-case: Did you mean appName?`,
  );

  example(
    "a workload for what is no trait",
    "broken",
    "shelf",
    `
    workload: {type: web}
  # ^^^^^^^^ error invalid-case: Only a trait`,
  );

  example(
    "a workload that does not render is no expected error",
    "broken",
    "settings",
    `
    workload: {type: web, properties: {image: 1}}
                                            # ^ error invalid-property
    expect: {error: image}`,
  );

  example(
    "a result for a call that is not made",
    "broken",
    "borrow",
    `
    properties: {title: a}
    returns: {aks: {statusCode: 200}}
            # ^^^ error invalid-case: makes no call aks`,
  );

  example(
    "a result that the call cannot have",
    "broken",
    "borrow",
    `
    properties: {title: a}
    returns: {ask: {statusCode: fine}}
            # ^^^ error invalid-case: cannot return this`,
  );

  example(
    "a step that fails itself",
    "failed",
    "borrow",
    `
        # ^ error case-failed: The step fails with "Not on the shelf"
    properties: {title: a}
    returns: {ask: {statusCode: 404, body: ""}}`,
  );

  example(
    "a call that is not made",
    "failed",
    "borrow",
    `
    properties: {title: a}
    returns: {ask: {statusCode: 200, body: ""}}
    expect: {calls: {stop: {}}}
                   # ^^^^ error case-failed: calls.stop should be a map, but is absent`,
  );

  example(
    "an absence that proves nothing",
    "passed",
    "borrow",
    `
    properties: {title: a}
    expect:
      calls:
        stop: null
      # ^^^^ warning invalid-case: ask has no result in returns
        sya: null
      # ^^^ warning invalid-case: always holds`,
  );

  const step = (template: string, expected: string) => ({
    "step.cue": `import "vela/http"\nstep: type: "workflow-step"\ntemplate: {\n${template}\n}`,
    ...withCase("step", `\n    expect:\n      calls:\n        ${expected}`),
  });
  const ask = 'http.#HTTPDo & {$params: {method: "GET", url: "https://example.com/stop"}}';

  test("a nested call answers to the fields around it", async () => {
    for (const calls of ["outer: null", "outer: {inner: null}"]) {
      const { core, file } = projectOf(step(`outer: inner: ${ask}`, calls));
      const [suite] = file.suites!;
      assert.equal((await runCase(core, suite, suite.cases[0])).outcome, "failed", calls);
    }
    await check("passed", step(`outer: inner: ${ask}`, "outer: {inner: {method: GET}}"));
  });

  test("but not to its own field alone, which may be another call's", async () => {
    await check(
      "passed",
      step(`outer: inner: ${ask}`, "inner: null\n      # ^^^^^ warning invalid-case: always holds"),
    );
    const other = ask.replace("GET", "PUT");
    await check("passed", step(`outer: inner: ${ask}\ninner: ${other}`, "inner: {method: PUT}"));
  });

  test("a misspelt field of a result is warned of", () =>
    check("passed", {
      ...step(`ask: ${ask}`, ""),
      ...withCase(
        "step",
        `
    returns:
      ask: {statuscode: 500}
      #     ^^^^^^^^^^ warning invalid-case: Did you mean statusCode?`,
      ),
    }));

  test("accepting keeps what still holds", async () => {
    const expected = [{ name: "a", command: null }];
    assert.deepEqual(inShapeOf([{ a: 1 }], [{ b: 1 }, { a: 2 }]), [{ b: 1 }, { a: 2 }]);
    assert.deepEqual(inShapeOf(expected, [{ name: "b", image: "c" }, 1]), [{ name: "b", command: null }, 1]);
    const { core, file } = projectOf(step(`ask: ${ask}`, "ask: {method: PUT}\n      error: null"));
    const [suite] = file.suites!;
    const { accepted } = await runCase(core, suite, suite.cases[0]);
    assert.deepEqual(accepted, { calls: { ask: { method: "GET" } }, error: null });
  });

  test("a comment or a string is no call", () =>
    check(
      "passed",
      step(`// Then stop.\nask: ${ask}`, "stop: null\n      # ^^^^ warning invalid-case: always holds"),
    ));

  test("a comment or a string reads no result", () =>
    check(
      "passed",
      step(`// See ask.\nask: ${ask}\nnote: "ask.x"\nif false {again: ${ask}}`, "again: null"),
    ));

  test("a result may be read by index", () =>
    check(
      "passed",
      step(
        `ask: ${ask}\nif ask["$returns"].body != _|_ {again: ${ask}}`,
        "again: null\n      # ^^^^^ warning invalid-case: ask has no result",
      ),
    ));

  test("a computed label may name any call", () =>
    check("passed", step(`for n in [1, 2] if n < 2 {"ask-\\(n)": ${ask}}`, "ask-2: null")));

  test("a file from Windows", () => {
    const files = withCase(
      "shelf",
      "\n    properties: {rows: 10}\n    expect:\n      error: |-\n        at most 9",
    );
    return check("passed", {
      ...files,
      "a.cases.yaml": `\uFEFF${files["a.cases.yaml"].replaceAll("\n", "\r\n")}`,
    });
  });

  test("a newer version", () =>
    check(
      "broken",
      withFile(`
version: 2
       # ^ error invalid-case: Update it
definition: shelf
cases: [{name: a, novelty: 1}]`),
    ));

  test("a missing definition", () =>
    check(
      "broken",
      withFile(`
version: 1
definition: shelv
          # ^^^^^ error unknown-type: Did you mean shelf?
cases: [{name: a}]`),
    ));

  test("a built-in definition that is not at hand", () =>
    check(
      "broken",
      withFile(`
version: 1
definition: worker
          # ^^^^^^ error missing-built-ins
cases: [{name: a}]`),
    ));

  test("a name that two kinds have", () =>
    check(
      "broken",
      withFile(`
version: 1
definition: paint
          # ^^^^^ error invalid-case: Add kind
cases: [{name: a}]`),
    ));

  example(
    "a repeated name",
    "broken",
    "shelf",
    `
  - name: a
        # ^ error invalid-case: Another case is named "a"`,
  );

  example(
    "names that YAML reads as one number",
    "passed",
    "shelf",
    `
  - name: 1.1
  - name: 1.10`,
  );

  test("coverage counts both ways, in a case that errs too, and nothing in a skipped body", async () => {
    const count = async (definition: string, lines: string) => {
      const { core, file } = projectOf(withCase(definition, lines));
      const [cases] = file.suites!;
      const verdicts = await Promise.all(
        cases.cases.map((each) => runCase(core, cases, each, { coverage: true })),
      );
      const decisions = coverageOf(
        verdicts[0].definition!,
        verdicts.map(({ branches }) => branches!),
      );
      return decisions.map(({ block, taken, skipped }) => `${block} ${taken}/${skipped}`);
    };
    const shelf = await count("shelf", "\n  - {name: b, properties: {rows: 10, label: x}}");
    assert.deepEqual(shelf, ["details 0/1", "template 1/1", "template 1/1"]);
    const borrow = await count("borrow", "\n    properties: {title: a}");
    assert.deepEqual(borrow, ["template 0/1", "template 0/0", "template 0/0"]);
  });

  test("an accepted expectation matches, and differs only if the old one did not", () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, 1, "1", true),
        fc.array(tie("value"), { maxLength: 2 }),
        fc.dictionary(fc.constantFrom("a", "b"), tie("value"), { noNullPrototype: true }),
      ),
    }));
    const property = fc.property(value, value, (expected, actual) => {
      const accepted = inShapeOf(expected as Json, actual as Json);
      assert.deepEqual(differences(accepted, actual as Json), []);
      assert.equal(accepted === expected, differences(expected as Json, actual as Json).length === 0);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
