/** Tells, without evaluating, whether a case's result may have changed. */
import { createHash } from "node:crypto";
import { Attached } from "../../base/attached";
import { stringifyJson } from "../../base/json";
import type { Problem } from "../../base/problem";
import { findDefinition } from "../../vela/application/resolve";
import { definitionOf } from "../../vela/cases/lookup";
import { entriesOf, workloadOf } from "../../vela/cases/setting";
import type { Environment } from "../../vela/environment";
import type { Definition } from "../../vela/model";
import { librariesFor } from "../../vela/packages/libraries";
import type { Listed } from "./listed";

/** A digest of the case's values and of the definitions that it uses. Its place and its comments do not count. */
export function stampOf(environment: Environment, { suite, testCase }: Listed): string {
  const workload = workloadOf(testCase.node);
  const used = (workload ? entriesOf(workload) : []).map((entry, index) =>
    findDefinition(environment, index === 0 ? "component" : "trait", entry),
  );
  return digest([
    environment.version,
    testCase.node.value,
    messagesOf([...suite.problems, ...testCase.problems]),
    [definitionOf(suite, environment), ...used].map(({ value, problems }) => [
      value && [contentOf(value), librariesFor(environment, value.template?.text ?? "")],
      messagesOf(problems),
    ]),
  ]);
}

const contents = new Attached<Definition, string>();

function contentOf(definition: Definition): string {
  const { form } = definition;
  const content =
    contents.get(definition) ??
    digest(form.language === "cue" ? form.source.text : [form.node.value, messagesOf(form.problems)]);
  contents.set(definition, content);
  return content;
}

function messagesOf(problems: readonly Problem[]): string[] {
  return problems.map(({ message }) => message);
}

function digest(value: unknown): string {
  return createHash("sha256").update(stringifyJson(value)).digest("base64url");
}
