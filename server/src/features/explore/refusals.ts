/** What Kubernetes would refuse in the rendered objects, as far as no choice of made-up values is behind it. */
import { formatPath, isObject, type JsonPath, startsWith, stringifyJson, valueAt } from "../../base/json";
import { type Refusal, validate } from "../../kubernetes/validation";
import { type Origin, originsOf } from "../../vela/provenance";
import type { RenderedObject } from "../../vela/render/component";
import { placeholder } from "../../vela/render/unknowns";
import { describeRefusal, fieldsOf } from "../application/refusals";
import type { Bench, Fault, Trial } from "./bench";

export async function refusalsIn(bench: Bench, trial: Trial): Promise<Fault[]> {
  const { objects = [], input, stages = [] } = trial.result ?? {};
  const { evaluator, environment } = bench.core;
  const ownStage = (input?.uses.length ?? 1) - 1;
  const faults: Fault[] = [];
  for (const object of objects) {
    const isOwn = object.stage === ownStage;
    if (!isOwn && object.key !== undefined) continue;
    for (const refusal of validate(object.resource, environment.kinds)) {
      const aspects = fieldsOf(refusal).map((path) => ({ ...refusal, path }));
      if (aspects.some((each) => isUndecided(trial, object, each) || isPlainlyOfInput(trial, object, each)))
        continue;
      if (!isOwn && isForAnotherKind(trial, refusal)) continue;
      const traced = await Promise.all(
        aspects.map(async (aspect) => {
          const origins = await originsOf(
            evaluator,
            { entries: [], input, stages, objects },
            object,
            aspect.path,
          );
          return { aspect, own: origins.filter(({ stage }) => stage === ownStage) };
        }),
      );
      if (traced.some(({ aspect, own }) => isOwedToInput(trial, object, aspect, own))) continue;
      const own = traced.flatMap((each) => each.own);
      if (!isOwn && (own.length === 0 || (await fitsAnotherWorkload(bench, trial, refusal)))) continue;

      const [place, ...others] = own.filter(({ kind }) => kind === "template" || kind === "patch");
      const declared = own.find(
        ({ kind, isWritten }) => isWritten && (kind === "property" || kind === "default"),
      );
      const location = (place ?? declared)?.location ?? bench.stored.definition.location;
      const related = [...(place && declared ? [declared] : []), ...others.slice(0, 2)].map((each) => ({
        location: each.location,
        message: each === declared ? "The value comes from here" : "Also involved",
      }));
      faults.push({
        key: `${refusal.type} ${location.span.start} ${refusal.path.findLast((step) => typeof step === "string")}`,
        problem: { location, related, ...describeRefusal(object.resource, refusal) },
      });
    }
  }
  return faults;
}

/** A cluster will fill it in, or it is meant for an older Kubernetes than the schemas describe. */
function isUndecided({ input, result }: Trial, { resource }: RenderedObject, { path }: Refusal): boolean {
  if (input.context?.clusterVersion !== undefined && /^(apiVersion|kind)$/.test(formatPath(path)))
    return true;
  return (
    Boolean(result?.notes.length) &&
    stringifyJson(valueAt(resource, ...path) ?? placeholder).includes(placeholder)
  );
}

/** A trait that does not name its workloads, and patches a `spec.x` that the stand-in lacks, may be for a custom one. */
function isForAnotherKind({ input }: Trial, { type, path }: Refusal): boolean {
  return input.standIn?.isGuess === true && type === "unknown" && path.length <= 2;
}

/** The template's own mistakes, whatever the value: a field that does not exist, or one of another type. */
function isOfStructure({ type, reason }: Refusal): boolean {
  return (
    type === "unknown" ||
    /^is no field|^must be (a string|an integer|a number|true or false|a list|a map)/.test(reason)
  );
}

/** Tracing is slow, and most refusals are about a made-up value, or a struct that was handed through whole. */
function isPlainlyOfInput({ written }: Trial, { resource }: RenderedObject, refusal: Refusal): boolean {
  if (isOfStructure(refusal))
    return refusal.type === "unknown" && written.keys.has(String(refusal.path.at(-1)));
  const value = valueAt(resource, ...refusal.path);
  return (
    typeof value === "string" && written.madeUp.some((path) => valueAt(written.properties, ...path) === value)
  );
}

function isOwedToInput(
  { written }: Trial,
  { resource }: RenderedObject,
  refusal: Refusal,
  origins: readonly Origin[],
): boolean {
  const given = origins.filter(({ kind }) => kind === "property");
  const isAmong = (paths: readonly JsonPath[]): boolean =>
    given.some(({ path = [] }) => paths.some((each) => startsWith(path, each)));
  if (isAmong(written.untyped) || origins.some(({ isKey }) => isKey)) return true;
  if (isOfStructure(refusal)) return false;
  // Which fields a struct has is up to the user where the template hands it through.
  const value = valueAt(resource, ...refusal.path);
  const isScalar = value !== undefined && !isObject(value) && !Array.isArray(value);
  return isScalar ? isAmong(written.madeUp) : given.length > 0;
}

/** A trait may leave it to its user to match the properties to the workload. */
async function fitsAnotherWorkload(bench: Bench, { input }: Trial, { path }: Refusal): Promise<boolean> {
  for (const standIn of bench.standIns.filter((each) => each !== input.standIn)) {
    const { resource } = (await bench.run({ ...input, standIn })).result?.objects[0] ?? {};
    if (resource === undefined || valueAt(resource, ...path) === undefined) continue;
    if (!validate(resource, bench.core.environment.kinds).some((each) => startsWith(path, each.path)))
      return true;
  }
  return false;
}
