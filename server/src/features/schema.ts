/** The schema of a definition, or of each definition that an Application uses. */
import type { ProblemCode } from "../base/codes";
import { isObject, type Json, type JsonObject } from "../base/json";
import { hasErrors, messageOf, type Outcome, type Problem, problem } from "../base/problem";
import { findDefinition, withOneOffer } from "../vela/application/resolve";
import { entriesOf } from "../vela/application/spec";
import { remoteModuleOf, schemaOf } from "../vela/definition/schema";
import { storeDefinition, withStored } from "../vela/definition/stored";
import type { Application, Definition } from "../vela/model";
import { writeYaml } from "../yaml/write";
import type { Core, Item } from "./core";
import { type Answer, documents, notes } from "./text";

const caveats: readonly ProblemCode[] = ["schema-unavailable", "schema-incomplete", "remote-module"];

export async function schema(core: Core, item: Item): Promise<Outcome<Answer>> {
  if (item.type === "application") return usedSchemas(core, item);
  const { value, problems } = await withStored(core.evaluator, item, (stored) =>
    schemaOf(core.evaluator, core.modules, stored),
  );
  const remarks = problems.filter(({ code }) => caveats.includes(code)).map(({ message }) => message);
  const heading = notes(
    `The properties of the ${item.kind.replace("-", " ")} ${item.name}.`,
    ...new Set(remarks),
  );
  return { value: value && { data: value, text: heading + writeYaml(inReadingOrder(value)) }, problems };
}

/** Its data maps `kind/name` to the schema. */
async function usedSchemas(core: Core, application: Application): Promise<Outcome<Answer>> {
  if (hasErrors(application.form.problems)) return { problems: application.form.problems };
  const found = entriesOf(application).map(({ kind, entry }) =>
    findDefinition(core.environment, kind, entry),
  );
  const problems = withOneOffer(found.flatMap((each) => each.problems));
  const data: JsonObject = {};
  const texts: string[] = [];
  const definitions = new Set(found.flatMap(({ value }) => value ?? []));
  for (const definition of definitions) {
    const answer = await schema(core, definition);
    problems.push(...answer.problems.filter(({ severity }) => severity === "error"));
    if (answer.value === undefined) continue;
    data[`${definition.kind}/${definition.name}`] = answer.value.data;
    texts.push(answer.value.text);
  }
  const text =
    texts.length > 0 ? documents(texts) : notes(`No definition that ${application.name} uses is at hand.`);
  return {
    value: { data, text, partial: texts.length < definitions.size || found.some(({ value }) => !value) },
    problems,
  };
}

const leadingKeywords = ["title", "description", "type", "default", "enum", "required"];

/** Puts what a field is before what it holds. */
function inReadingOrder(node: JsonObject): JsonObject {
  const rank = (key: string): number =>
    leadingKeywords.includes(key) ? leadingKeywords.indexOf(key) : leadingKeywords.length;
  const entries = Object.entries(node).sort(([a], [b]) => rank(a) - rank(b));
  return Object.fromEntries(
    entries.map(([key, value]): [string, Json] => {
      if (!isObject(value)) return [key, value];
      if (key === "items" || key === "additionalProperties") return [key, inReadingOrder(value)];
      const fields = Object.entries(value).map(
        ([name, field]) => [name, isObject(field) ? inReadingOrder(field) : field] as const,
      );
      return [key, key === "properties" ? Object.fromEntries(fields) : value];
    }),
  );
}

/** Clones the repository of a `remote` Terraform definition. Says whether it had one, and got it. */
export async function fetchRemoteModule(
  core: Core,
  definition: Definition,
): Promise<{ fetched: boolean; problems: Problem[] }> {
  const { value: stored } = await storeDefinition(core.evaluator, definition);
  const remote = stored && remoteModuleOf(stored);
  try {
    if (remote) await core.modules.fetch(remote);
    return { fetched: remote !== undefined, problems: [] };
  } catch (error) {
    return {
      fetched: false,
      problems: [problem("error", "fetch-failed", definition.location, messageOf(error))],
    };
  }
}
