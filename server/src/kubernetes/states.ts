/** What an object looks like on a cluster at each stage of its life, for trying status code without one. */
import { type JsonObject, objectAt, stringAt } from "../base/json";
import { withDefaults } from "./defaults";
import { requiredFields, withQuantitiesAsText } from "./encoding";
import { groupOf, type Kinds } from "./kinds";
import { guessedStatus, lifeOf, time } from "./lives";
import { ObjectSchema } from "./object-schema";

export const states = ["created", "progressing", "ready", "failing"] as const;
export type State = (typeof states)[number];

export function stateName(state: State): string {
  return state === "created" ? "just created" : state;
}

export function inState(applied: JsonObject, state: State, kinds: Kinds): JsonObject {
  const schema = ObjectSchema.of(applied, kinds);
  const isOwn = !isCustom(applied, kinds);
  const encoded = isOwn && schema ? withQuantitiesAsText(applied, schema) : applied;
  const object = lifeOf(applied)?.stored?.(encoded, state) ?? encoded;
  const written = objectAt(object, "spec");
  const spec = written && isOwn ? withDefaults(stringAt(object, "kind") ?? "", written) : written;
  const status = isOwn
    ? builtInStatus(applied, state, spec ?? {}, schema)
    : state === "created"
      ? objectAt(schema?.field("status")?.json, "default")
      : guessedStatus(state, spec ?? {});
  const metadata = {
    ...objectAt(object, "metadata"),
    uid: "00000000-0000-4000-8000-000000000000",
    resourceVersion: "1",
    ...(!lacksGeneration(object) && { generation: 1 }),
    creationTimestamp: time,
  };
  const fields = Object.entries(object).filter(([key]) => key !== "status");
  return { ...Object.fromEntries(fields), metadata, ...(spec && { spec }), ...(status && { status }) };
}

export function isCustom(object: JsonObject, kinds: Kinds): boolean {
  return lifeOf(object) === undefined && !ObjectSchema.of(object, kinds)?.isBuiltIn;
}

/** Otherwise `inState` can only guess at the object's status once it is no longer new. */
export function hasKnownStates(object: JsonObject, kinds: Kinds): boolean {
  const life = lifeOf(object);
  if (life) return !life.isGuessedLater;
  const schema = ObjectSchema.of(object, kinds);
  return schema !== undefined && schema.isBuiltIn && schema.field("status") === undefined;
}

function builtInStatus(
  object: JsonObject,
  state: State,
  spec: JsonObject,
  schema: ObjectSchema | undefined,
): JsonObject | undefined {
  const life = lifeOf(object);
  const known = life?.status?.(state, spec);
  const statusSchema = schema?.field("status");
  if (statusSchema === undefined) return known;
  const isGuessed = state !== "created" && (life === undefined || life.isGuessedLater);
  const guess = isGuessed ? Object.entries(guessedStatus(state, spec)) : [];
  return {
    ...requiredFields(statusSchema),
    ...Object.fromEntries(guess.filter(([name]) => statusSchema.field(name))),
    ...known,
  };
}

/** In other groups it depends on the kind and the cluster's version, so those get one. */
function lacksGeneration(object: JsonObject): boolean {
  const apiVersion = stringAt(object, "apiVersion") ?? "";
  if (apiVersion === "v1")
    return !/^(Pod|PodTemplate|ReplicationController)$/.test(stringAt(object, "kind") ?? "");
  return groupOf(apiVersion) === "rbac.authorization.k8s.io";
}
