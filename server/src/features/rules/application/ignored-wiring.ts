/** The `dependsOn` and `inputs` of components that no step follows. */
import { startsWith } from "../../../base/json";
import { inputsIn } from "../../../vela/application/deferred";
import type { Component } from "../../../vela/application/spec";
import { dependenciesOf, followsWiring, inputsOf } from "../../../vela/application/wiring";
import type { Step } from "../../../vela/application/workflow";
import { locateKey } from "../../../yaml/navigate";
import { contains, type Remark } from "./rule";
import type { Subject } from "./subject";

/** Those that may really wait for what they name. */
export function wiredComponents(subject: Subject): Component[] {
  const unsent = subject.plan?.unsent ?? [];
  return subject.components.filter(
    (each) => !unsent.some(({ name }) => name === each.name) && !ignoringStep(subject, each),
  );
}

export function* ignoredWiring(subject: Subject): Generator<Remark> {
  const order = subject.plan?.deliveries.map(({ step }) => step) ?? [];
  for (const component of subject.components) {
    const step = ignoringStep(subject, component);
    if (step === undefined) continue;
    const [node] = component.nodes;
    const ignoring = (key: string): Remark => ({
      location: locateKey(node, [key]),
      severity: "warning",
      message: `The step ${step.name} ignores the ${key} of ${component.name}. Only apply-component and deploy follow ${key}.`,
    });
    // An earlier step may see to the order.
    const isEarlier = (name: string): boolean =>
      sendersOf(subject, name).some((each) => order.indexOf(each) < order.indexOf(step));
    if (!dependenciesOf(component).every(({ text }) => isEarlier(text))) yield ignoring("dependsOn");
    if (inputsOf(component).length === 0) continue;
    const paths = inputsIn([component.rest]).map(({ path }) => path);
    yield {
      ...ignoring("inputs"),
      causes: ({ code, location, property }) =>
        code === "missing-property" &&
        contains(node.location, location) &&
        paths.some((path) => property && startsWith(path, property)),
    };
  }
}

/** The first step that applies the component, unless some step follows its wiring. */
function ignoringStep(subject: Subject, { name }: Component): Step | undefined {
  const steps = sendersOf(subject, name);
  return steps.some(followsWiring) ? undefined : steps[0];
}

function sendersOf({ plan }: Subject, name: string): Step[] {
  return (plan?.deliveries ?? []).filter(({ component }) => component.name === name).map(({ step }) => step);
}
