/** What the API server demands of a HorizontalPodAutoscaler. */
import { clash, oneOf, type Place, required, within } from "./checks";
import { absent, type Refusal } from "./refusal";

/** The field that describes each type of metric. */
const sources = new Map([
  ["Resource", "resource"],
  ["ContainerResource", "containerResource"],
  ["Pods", "pods"],
  ["Object", "object"],
  ["External", "external"],
]);

export function* checkAutoscaler(autoscaler: Place): Generator<Refusal> {
  const spec = autoscaler.at("spec");
  const [least, most] = [spec.at("minReplicas"), spec.at("maxReplicas")];
  yield* within(least, 1);
  if (typeof least.value === "number" && typeof most.value === "number" && most.value < least.value)
    yield clash(most, [least], `is ${most.value}, which is below minReplicas, ${least.value}`);
  yield* within(most, 1);
  yield* required(most, spec.at("scaleTargetRef", "kind"), spec.at("scaleTargetRef", "name"));
  // The other versions have other fields for their metrics.
  if (/\/v2(beta2)?$/.test(autoscaler.at("apiVersion").text ?? ""))
    for (const metric of spec.items("metrics")) yield* checkMetric(metric);
}

function* checkMetric(metric: Place): Generator<Refusal> {
  const type = metric.at("type");
  yield* [...required(type), ...oneOf(type, [...sources.keys()])];
  const field = sources.get(type.text ?? "");
  if (field === undefined) return;
  const [source, target] = [metric.at(field), metric.at(field, "target")];
  const name = type.text?.endsWith("Resource") ? source.at("name") : source.at("metric", "name");
  yield* required(source, name, target.at("type"));
  yield* oneOf(target.at("type"), ["Utilization", "Value", "AverageValue"]);
  yield* within(target.at("averageUtilization"), 1);
  if (["averageUtilization", "averageValue", "value"].every((amount) => !target.at(amount).isWritten))
    yield absent(target.path, "needs an amount, such as averageValue");
}
