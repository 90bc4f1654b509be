/** The fields of a pod's spec that choose its node. */
import {
  clash,
  dnsLabel,
  labelKey,
  labels,
  labelValue,
  type Place,
  required,
  unique,
  within,
} from "./checks";
import type { Refusal } from "./refusal";
import { checkRequirement, checkSelector } from "./selectors";

const demands = "requiredDuringSchedulingIgnoredDuringExecution";
const wishes = "preferredDuringSchedulingIgnoredDuringExecution";

export function* checkScheduling(spec: Place): Generator<Refusal> {
  yield* labels(spec.at("nodeSelector"));
  yield* checkNodeAffinity(spec.at("affinity", "nodeAffinity"));
  yield* checkPodAffinity(spec.at("affinity", "podAffinity"));
  yield* checkPodAffinity(spec.at("affinity", "podAntiAffinity"));
  for (const toleration of spec.items("tolerations")) yield* checkToleration(toleration);
  yield* checkSpread(spec.items("topologySpreadConstraints"));
}

function* checkNodeAffinity(affinity: Place): Generator<Refusal> {
  if (affinity.at(demands).isSet) yield* required(affinity.at(demands, "nodeSelectorTerms"));
  for (const term of affinity.items(demands, "nodeSelectorTerms"))
    for (const requirement of term.items("matchExpressions")) {
      yield* checkRequirement(requirement);
      yield* requirement.items("values").flatMap(labelValue);
    }
  for (const wish of affinity.items(wishes)) {
    yield* checkWeight(wish);
    for (const requirement of wish.items("preference", "matchExpressions"))
      yield* checkRequirement(requirement);
  }
}

function* checkPodAffinity(affinity: Place): Generator<Refusal> {
  const wished = affinity.items(wishes);
  yield* wished.flatMap(checkWeight);
  for (const term of [...affinity.items(demands), ...wished.map((wish) => wish.at("podAffinityTerm"))]) {
    yield* [...required(term.at("topologyKey")), ...labelKey(term.at("topologyKey"))];
    yield* term.items("namespaces").flatMap(dnsLabel);
    yield* checkSelector(term.at("labelSelector"));
    yield* checkSelector(term.at("namespaceSelector"));
  }
}

function checkWeight(wish: Place): Refusal[] {
  return [...within(wish.at("weight"), 1, 100), ...required(wish.at("weight"))];
}

function* checkToleration(toleration: Place): Generator<Refusal> {
  const [key, value, effect] = [toleration.at("key"), toleration.at("value"), toleration.at("effect")];
  const seconds = toleration.at("tolerationSeconds");
  const operator = toleration.at("operator").text ?? "Equal";
  yield* labelKey(key);
  if (operator === "Exists" && value.isSet)
    yield clash(value, [toleration.at("operator")], "must be empty where the operator is Exists");
  if (operator === "Equal") {
    if (!key.isSet)
      yield clash(key, [toleration.at("operator")], "is required unless the operator is Exists");
    yield* labelValue(value);
  }
  if (seconds.isWritten && effect.text !== "NoExecute")
    yield clash(seconds, [effect], "can be set only where the effect is NoExecute");
}

function* checkSpread(constraints: readonly Place[]): Generator<Refusal> {
  const modeOf = (constraint: Place): string | undefined => constraint.at("whenUnsatisfiable").text;
  for (const constraint of constraints) {
    const [skew, domains] = [constraint.at("maxSkew"), constraint.at("minDomains")];
    yield* [...within(skew, 1), ...within(domains, 1)];
    yield* required(skew, constraint.at("topologyKey"), constraint.at("whenUnsatisfiable"));
    if (domains.isWritten && modeOf(constraint) === "ScheduleAnyway")
      yield clash(
        domains,
        [constraint.at("whenUnsatisfiable")],
        "can be set only where whenUnsatisfiable is DoNotSchedule",
      );
    yield* checkSelector(constraint.at("labelSelector"));
  }
  for (const mode of new Set(constraints.map(modeOf)))
    yield* unique(constraints.filter((each) => modeOf(each) === mode).map((each) => each.at("topologyKey")));
}
