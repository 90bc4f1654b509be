/** A definition's status blocks, evaluated on live objects. */
import { type Json, type JsonObject, objectAt, stringAt, valueAt } from "../base/json";
import type { Outcome } from "../base/problem";
import { withStored } from "../vela/definition/stored";
import type { Definition } from "../vela/model";
import { statusOf } from "../vela/status/status";
import { writeYaml } from "../yaml/write";
import type { Core } from "./core";
import { hideSecrets } from "./hide-secrets";
import { resultData } from "./status";
import { comment, notes } from "./text";

export interface LiveInput {
  /** Of the definition that it is for. */
  readonly kind: Definition["kind"];
  readonly name: string;
  /** Where it is from, as it would follow "from". */
  readonly origin: string;
  readonly context?: JsonObject;
  readonly properties?: JsonObject;
  /** Where the component runs. */
  readonly namespace?: string;
  /** For a trait: its component and the traits before it, as a case has them. */
  readonly workload?: JsonObject;
  /** Why there is no `context`, or why it may be out of date. */
  readonly trouble?: string;
}

export function liveStatus(
  { evaluator }: Core,
  definition: Definition,
  { origin, context, properties, trouble }: LiveInput,
): Promise<Outcome<string>> {
  return withStored(evaluator, definition, async (stored) => {
    const heading = notes(`LIVE, from ${origin}.`);
    if (context === undefined) return { value: heading + notes(trouble ?? ""), problems: [] };
    const result = resultData(await statusOf(evaluator, stored, context, properties));
    // Together, so that a secret in the context is known again in the message.
    const { value: shown } = hideSecrets({ result, context });
    const text = [
      heading,
      trouble ? notes(`OUT OF DATE: ${trouble}`) : "",
      writeYaml({ live: valueAt(shown, "result") ?? null }),
      statusesComment(valueAt(shown, "context")),
    ];
    return { value: text.join(""), problems: [] };
  });
}

/** What the author is most likely to read. */
function statusesComment(context: Json | undefined): string {
  const outputs = Object.entries(objectAt(context, "outputs") ?? {}).map(
    ([key, each]) => [`outputs.${key}`, each] as const,
  );
  return [["output", valueAt(context, "output")] as const, ...outputs]
    .flatMap(([path, object]) => {
      if (object === undefined) return [];
      const status = objectAt(object, "status") ?? {};
      const subject = `context.${path} is the ${stringAt(object, "kind")} ${stringAt(object, "metadata", "name")}`;
      if (stringAt(object, "kind") === "Secret") return comment(`${subject}, with its values left empty.`);
      if (Object.keys(status).length === 0) return comment(`${subject}, which has no status.`);
      const lines = writeYaml(status).trimEnd().split("\n");
      return comment(`${subject}, with the status:`, ...lines.map((line) => `  ${line}`));
    })
    .join("");
}
