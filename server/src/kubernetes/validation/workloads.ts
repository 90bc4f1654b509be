/** What the API server demands of the kinds that run pods. */
import { checkMetadata, clash, countOrPercent, notNegative, type Place, required, syntax } from "./checks";
import { checkSchedule, checkTimeZone } from "./cron";
import { checkPodSpec, type StatefulParts } from "./pods";
import { absent, type Refusal } from "./refusal";
import { checkSelector } from "./selectors";

export function* checkWorkload(workload: Place, set?: StatefulParts): Generator<Refusal> {
  const spec = workload.at("spec");
  yield* notNegative(spec, "replicas", "minReadySeconds");
  yield* checkSelector(spec.at("selector"));
  const terms = [...spec.entries("selector", "matchLabels"), ...spec.items("selector", "matchExpressions")];
  // The first betas took their selector from the pod's labels.
  if (terms.length === 0 && !workload.at("apiVersion").text?.endsWith("beta1"))
    yield absent(spec.at("selector").path);
  for (const [key, wanted] of spec.entries("selector", "matchLabels")) {
    const label = spec.at("template", "metadata", "labels", key);
    if (label.value !== wanted.value)
      yield clash(label, [wanted], `must be ${JSON.stringify(wanted.text ?? "")}, as in the selector`);
  }
  yield* syntax(spec.at("template", "spec", "restartPolicy"), (policy) => policy === "Always", 'be "Always"');
  yield* checkMetadata(spec.at("template", "metadata"));
  yield* checkPodSpec(spec.at("template", "spec"), set);
}

export function* checkDeployment(deployment: Place): Generator<Refusal> {
  const strategy = deployment.at("spec", "strategy");
  const rolling = strategy.at("rollingUpdate");
  const [surge, unavailable] = [rolling.at("maxSurge"), rolling.at("maxUnavailable")];
  yield* checkWorkload(deployment);
  yield* notNegative(deployment.at("spec"), "revisionHistoryLimit", "progressDeadlineSeconds");
  yield* checkNotRolling(strategy, "Recreate");
  yield* [...countOrPercent(surge, Infinity), ...countOrPercent(unavailable)];
  if (isZero(surge) && isZero(unavailable))
    yield clash(unavailable, [surge], "cannot be 0 where maxSurge is 0");
}

/** Here just one of the two limits may be above 0. They default to a surge of 0 and 1 unavailable. */
export function* checkDaemonSet(daemons: Place): Generator<Refusal> {
  const strategy = daemons.at("spec", "updateStrategy");
  const [type, rolling] = [strategy.at("type"), strategy.at("rollingUpdate")];
  const [surge, unavailable] = [rolling.at("maxSurge"), rolling.at("maxUnavailable")];
  yield* checkWorkload(daemons);
  if (type.text === "OnDelete") return;
  yield* [...countOrPercent(surge), ...countOrPercent(unavailable)];
  const hasSurge = surge.isWritten && !isZero(surge);
  if (hasSurge === isZero(unavailable)) return;
  yield hasSurge
    ? clash(surge, [unavailable, type], "must be 0 unless maxUnavailable is 0")
    : clash(surge, [unavailable, type], "must be above 0 where maxUnavailable is 0");
}

function isZero({ value }: Place): boolean {
  return value === 0 || (typeof value === "string" && /^0+%$/.test(value));
}

export function* checkStatefulSet(set: Place): Generator<Refusal> {
  const strategy = set.at("spec", "updateStrategy");
  const claims = set
    .items("spec", "volumeClaimTemplates")
    .flatMap((claim) => claim.at("metadata", "name").text ?? []);
  yield* checkWorkload(set, { claims });
  yield* checkNotRolling(strategy, "OnDelete");
  yield* notNegative(strategy.at("rollingUpdate"), "partition");
}

function* checkNotRolling(strategy: Place, typeName: string): Generator<Refusal> {
  const [type, rolling] = [strategy.at("type"), strategy.at("rollingUpdate")];
  if (type.text === typeName && rolling.isSet)
    yield clash(rolling, [type], `must be absent where the type is ${typeName}`);
}

export function* checkJobSpec(spec: Place): Generator<Refusal> {
  const policy = spec.at("template", "spec", "restartPolicy");
  yield* required(policy);
  yield* syntax(policy, (text) => text !== "Always", 'be "Never" or "OnFailure"');
  yield* notNegative(
    spec,
    "parallelism",
    "completions",
    "backoffLimit",
    "activeDeadlineSeconds",
    "ttlSecondsAfterFinished",
  );
  yield* checkMetadata(spec.at("template", "metadata"));
  yield* checkPodSpec(spec.at("template", "spec"));
}

export function* checkCronJob(job: Place): Generator<Refusal> {
  const spec = job.at("spec");
  yield* checkSchedule(spec.at("schedule"));
  yield* checkTimeZone(spec.at("timeZone"));
  yield* notNegative(spec, "startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit");
  yield* syntax(job.at("metadata", "name"), (name) => name.length <= 52, "be at most 52 characters");
  yield* checkJobSpec(spec.at("jobTemplate", "spec"));
}
