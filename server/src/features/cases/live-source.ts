/** The inputs of a new case, taken from a running component, without its secrets. */
import { isDeepStrictEqual } from "node:util";
import {
  isObject,
  type Json,
  type JsonObject,
  mergedOver,
  objectAt,
  stringAt,
  valueAt,
} from "../../base/json";
import type { Refusable } from "../../protocol";
import type { CaseEvaluation } from "../../vela/cases/evaluate";
import type { Definition } from "../../vela/model";
import type { Core } from "../core";
import { hideSecrets } from "../hide-secrets";
import type { LiveInput } from "../live-status";
import { tryInputs } from "./propose";
import { type Source, withoutEmpty } from "./sources";

type Excerpt = (object: JsonObject) => JsonObject;

const statusOnly: Excerpt = (object) =>
  withoutEmpty({
    metadata: withoutEmpty({ generation: valueAt(object, "metadata", "generation") }),
    status: object.status,
  });
const withSpec: Excerpt = (object) => withoutEmpty({ ...statusOnly(object), spec: object.spec });
const whole: Excerpt = (object) =>
  mergedOver(object, {
    metadata: { managedFields: null },
    ...(object.kind === "Secret" && { data: null, stringData: null }),
  });

export async function liveSource(
  shared: Core,
  definition: Definition,
  { context, properties, namespace, workload, trouble }: LiveInput,
): Promise<Refusable<Source>> {
  if (context === undefined || trouble) return { refusal: trouble ?? "The cluster has no objects for it." };
  // Its cache, which comes to hold the secrets, ends with the request.
  const core = { ...shared, evaluator: shared.evaluator.apart() };
  const { name, appName, appRevision } = context;
  const given = withoutEmpty({
    properties,
    context: withoutEmpty({ name, appName, appRevision, namespace }),
    workload,
  });
  const { value: bare, refusal } = await tryInputs(core, definition, given);
  // Only the objects tell which properties end in a Secret.
  if (bare?.rendered === undefined)
    return { refusal: refusal ?? `${definition.name}, as it is here, fails with the cluster's properties.` };

  const inputsWith = (excerpt: Excerpt): JsonObject =>
    withoutEmpty({ ...given, live: liveOf(context, bare, excerpt) });
  const statusWith = async (excerpt: Excerpt): Promise<unknown> =>
    (await tryInputs(core, definition, inputsWith(excerpt))).value?.status;
  // The least of the objects that gives the status blocks the same result.
  const real = await statusWith(whole);
  let least = whole;
  for (const excerpt of [withSpec, statusOnly])
    if (isDeepStrictEqual(await statusWith(excerpt), real)) least = excerpt;

  const objects = bare.rendered.objects.map(({ resource }) => resource);
  const related = [
    context,
    objects,
    { stringData: textsInSecrets([properties ?? null, workload ?? null], objects) },
  ];
  const { context: names = {}, ...rest } = inputsWith(least);
  const { value: hidden, hasSecrets } = hideSecrets(rest, related);
  return {
    value: {
      definition,
      inputs: withoutEmpty({
        properties: valueAt(hidden, "properties"),
        context: names,
        ...objectAt(hidden),
      }),
      name: `${stringAt(name)} in ${stringAt(appName)}, live`,
      notes: hasSecrets
        ? ['What looked secret was replaced by "(hidden …)". Read the case before you commit it.']
        : [],
    },
  };
}

/** Only of the objects that the definition renders here. A trait's status blocks do not see the workload. */
function liveOf(context: JsonObject, { statusContext }: CaseEvaluation, excerpt: Excerpt): JsonObject {
  const at = (...path: string[]): JsonObject | undefined => {
    const object = objectAt(statusContext, ...path) && objectAt(context, ...path);
    return object && excerpt(object);
  };
  const keys = Object.keys(objectAt(context, "outputs") ?? {});
  const outputs = withoutEmpty(Object.fromEntries(keys.map((key) => [key, at("outputs", key)])));
  return withoutEmpty({ output: at("output"), outputs });
}

/** The texts of `given` that are a part of a value in a Secret, as a password is of a connection string. */
function textsInSecrets(given: Json, objects: readonly JsonObject[]): string[] {
  const values = objects
    .filter(({ kind }) => kind === "Secret")
    .flatMap(({ data = null, stringData = null }) => [
      ...textsIn([data, stringData]),
      ...textsIn(data).map((text) => Buffer.from(text, "base64").toString()),
    ]);
  return textsIn(given).filter((text) => values.some((value) => value.includes(text)));
}

function textsIn(value: Json): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(textsIn) : [];
}
