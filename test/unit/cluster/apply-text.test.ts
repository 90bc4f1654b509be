import assert from "node:assert/strict";
import { noticeOf } from "../../../client/src/cluster/apply-text";
import { nextStepsAt } from "../../../server/src/cli/apply-next-steps";
import type { AppliedResource, NextStep } from "../../../server/src/protocol";

const application = (name: string, change = "created") =>
  ({
    resource: { kind: "Application", name, namespace: "team" },
    uid: name,
    change,
    warnings: [] as string[],
  }) as AppliedResource;
const definition = (name: string, change = "created", state = "ready") =>
  ({
    ...application(name, change),
    resource: { kind: "TraitDefinition", name, namespace: "vela-system" },
    definition: { state, revision: `${name}-v1`, message: `${name} is ${state}.` },
  }) as AppliedResource;
const step = (name: string) =>
  ({
    application: { name, uid: name, namespace: "team" },
    message: `${name} waits.`,
    remedies: ["publish"],
  }) as NextStep;

function said(applied: AppliedResource[], nextSteps?: NextStep[]) {
  const { severity, text } = noticeOf("dev", { applied, nextSteps });
  return `${severity}: ${text}`;
}

suite("what is said after an apply", () => {
  test("names the Application, and counts what came with it", () => {
    assert.equal(
      said([definition("a"), definition("b"), definition("c", "unchanged"), application("shop")]),
      "info: Application shop created in dev / team, with 2 definitions.",
    );
    assert.equal(
      said([application("a"), application("b", "changed")]),
      "info: 2 Applications applied in dev / team.",
    );
  });

  test("tells once of an Application that is outdated, also without next steps", () => {
    const outdated = {
      ...application("a"),
      outdated: { revision: "a-v1", isHeld: true, message: "a waits." },
    };
    for (const steps of [undefined, [step("a")]])
      assert.equal(said([outdated], steps), "warning: a waits. Application a created in dev / team.");
  });

  test("gives a lone definition's revision", () =>
    assert.equal(
      said([definition("a")]),
      "info: TraitDefinition a created in dev / vela-system, at revision a-v1.",
    ));

  test("starts with trouble, and tells of a silent controller once", () =>
    assert.equal(
      said([
        definition("a", "created", "unknown"),
        definition("b", "created", "unknown"),
        definition("c", "created", "failed"),
      ]),
      "error: c is failed. a is unknown. 3 definitions created in dev / vela-system.",
    ));

  test("starts with what is left to do", () => {
    assert.equal(
      said([application("shop", "unchanged")], [step("shop")]),
      "warning: shop waits. Application shop unchanged in dev / team. Nothing was written.",
    );
    assert.match(
      said([definition("x", "changed")], [..."abcde"].map(step)),
      /^warning: 5 Applications are not deployed again: a, b, c, … and 2 more\. TraitDefinition x changed/,
    );
  });

  test("in a terminal, a definition's users stand with it, and only the first few", () => {
    const applied = [definition("x", "changed"), application("a", "unchanged")];
    const result = { applied, nextSteps: [..."abcdefgh"].map(step) };
    assert.deepEqual(nextStepsAt(result, 0, "dev"), [
      ...[..."bcdef"].map((name) => `In team: ${name} waits.`),
      "Applications besides these that are not deployed again: 2.",
    ]);
    assert.deepEqual(nextStepsAt(result, 1, "dev"), ["a waits."]);
  });
});
