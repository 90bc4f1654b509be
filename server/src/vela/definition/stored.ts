import { Attached } from "../../base/attached";
import { objectAt, stringAt } from "../../base/json";
import { hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import type { Location } from "../../base/span";
import { Code } from "../../cue/engine/code";
import { type Evaluator, guarded } from "../../cue/engine/evaluator";
import { syntaxErrors } from "../../cue/engine/syntax-errors";
import { locateValue } from "../../yaml/navigate";
import { type Definition, type Resource, type StatusBlock, statusBlocks, type YamlForm } from "../model";
import { mayReadContext } from "../reads";
import { mismatches } from "../structure";
import { attributeStructures } from "./attributes";
import { storeCueForm, storeUnformatted } from "./from-cue";

/**
 * A definition as a cluster holds it. Storing a CUE file simplifies its text, which can move a comment
 * tag to another field, so it is the stored text that must be evaluated.
 */
export interface Stored {
  readonly definition: Definition;
  readonly resource: Resource;
  readonly template?: Code;
  readonly status: Partial<Record<StatusBlock, Code>>;
}

const storedForms = new Attached<Definition, Outcome<Stored>>();

/** There is a value whenever the template can be evaluated, even if KubeVela would refuse the definition. */
export function storeDefinition(evaluator: Evaluator, definition: Definition): Promise<Outcome<Stored>> {
  return guarded(definition.location, async () => {
    const { form } = definition;
    const stored =
      storedForms.get(definition) ??
      (await (form.language === "cue"
        ? storeCueForm(evaluator, definition, form)
        : storeYamlForm(evaluator, definition, form)));
    storedForms.set(definition, stored);
    return stored;
  });
}

const renderedForms = new Attached<Definition, Outcome<Stored>>();

/** The same, but the code may keep the file's layout, and the resource then lacks it. It serves no schema either. */
export function storeForRendering(evaluator: Evaluator, definition: Definition): Promise<Outcome<Stored>> {
  return guarded(definition.location, async () => {
    const { form } = definition;
    const stored =
      renderedForms.get(definition) ??
      (form.language === "cue" ? await storeUnformatted(evaluator, definition, form) : undefined);
    if (stored === undefined) return storeDefinition(evaluator, definition);
    renderedForms.set(definition, stored);
    return stored;
  });
}

/** Does `work` on the stored form, and reports the problems of both. It is `sound` if KubeVela would store it. */
export async function withStored<T>(
  evaluator: Evaluator,
  definition: Definition,
  work: (stored: Stored, sound: boolean) => Promise<Outcome<T>>,
): Promise<Outcome<T>> {
  const { value: stored, problems } = await storeDefinition(evaluator, definition);
  if (stored === undefined) return { problems };
  const outcome = await guarded(definition.location, () => work(stored, !hasErrors(problems)));
  return { value: outcome.value, problems: [...problems, ...outcome.problems] };
}

async function storeYamlForm(
  evaluator: Evaluator,
  definition: Definition,
  form: YamlForm,
): Promise<Outcome<Stored>> {
  if (hasErrors(form.problems)) return { problems: form.problems };
  const problems = [...form.problems, ...(form.templated ? [] : resourceProblems(definition, form))];
  const template = definition.template && Code.of(definition.template);
  const broken = template ? await syntaxErrors(evaluator, template) : [];
  if (broken.length > 0) return { problems: [...problems, ...broken] };

  const status: Stored["status"] = {};
  for (const block of statusBlocks) {
    const source = definition.status[block];
    if (source) status[block] = Code.of(source);
  }
  return { value: { definition, resource: form.node.value, template, status }, problems };
}

/** Unknown fields are left alone: the API server drops them, and older releases had more. */
function resourceProblems(definition: Definition, { node }: YamlForm): Problem[] {
  const invalid = (location: Location, message: string): Problem =>
    problem("error", "invalid-metadata", location, message);
  const problems = mismatches(node.value.spec, attributeStructures[definition.kind], ["spec"])
    .filter((mismatch) => !mismatch.unknownField)
    .map(({ path, message }) => invalid(locateValue(node, path), message));
  if (definition.name === "")
    problems.push(invalid(definition.location, "A definition needs metadata.name."));
  return problems;
}

export function isTerraform({ resource }: Stored): boolean {
  return objectAt(resource, "spec", "schematic", "terraform") !== undefined;
}

/** Such a trait is applied once its workload is healthy. */
export function isPostDispatch({ resource }: Stored): boolean {
  return stringAt(resource, "spec", "stage") === "PostDispatch";
}

/** No other trait can count on `context.output.status`. */
export function readsLiveStatus(stored: Stored): boolean {
  const text = isPostDispatch(stored) ? (stored.template?.text ?? "") : "";
  // After `let workload = context.output`, only the word tells that the status is meant.
  return /[."]status\b/.test(text) && mayReadContext(text, "output", "status");
}

/** Such a policy transforms the Application itself, and renders no objects. */
export function isApplicationScoped({ resource }: Stored): boolean {
  return Boolean(stringAt(resource, "spec", "scope"));
}

/** There is none where KubeVela would refuse to make one. */
export async function definitionResource(
  evaluator: Evaluator,
  definition: Definition,
): Promise<Outcome<Resource>> {
  const { value, problems } = await storeDefinition(evaluator, definition);
  return { value: hasErrors(problems) ? undefined : value?.resource, problems };
}
