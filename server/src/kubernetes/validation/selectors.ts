/** Selectors of labels, and of nodes. */
import { clash, labelKey, labels, labelValue, oneOf, type Place, required } from "./checks";
import type { Refusal } from "./refusal";

const operators = ["In", "NotIn", "Exists", "DoesNotExist"];

export function* checkSelector(selector: Place): Generator<Refusal> {
  yield* labels(selector.at("matchLabels"));
  for (const requirement of selector.items("matchExpressions")) {
    yield* oneOf(requirement.at("operator"), operators);
    yield* checkRequirement(requirement);
    yield* requirement.items("values").flatMap(labelValue);
  }
}

/** The schema lists a node's operators, which include `Gt` and `Lt`. */
export function* checkRequirement(requirement: Place): Generator<Refusal> {
  const [key, operator, values] = [
    requirement.at("key"),
    requirement.at("operator"),
    requirement.at("values"),
  ];
  yield* [...required(key, operator), ...labelKey(key)];
  const where = `where the operator is ${operator.text}`;
  if (/^(In|NotIn|Gt|Lt)$/.test(operator.text ?? "")) yield* required(values);
  if (/^(Gt|Lt)$/.test(operator.text ?? "") && values.items().length > 1)
    yield clash(values, [operator], `must have just one value ${where}`);
  if (/^(Exists|DoesNotExist)$/.test(operator.text ?? "") && values.isSet)
    yield clash(values, [operator], `must be empty ${where}`);
}
