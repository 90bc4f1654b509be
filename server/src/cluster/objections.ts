/** Takes a refusal apart into what is said about each field. */
import { type Json, listAt, stringAt } from "../base/json";
import type { ApplyFailure, Objection } from "../protocol";
import { ClusterError, failureOf } from "./failure";

export function applyFailureOf(error: unknown): ApplyFailure {
  const failure = failureOf(error);
  if (!(error instanceof ClusterError) || error.kind === "conflict") return failure;
  const said = stringAt(error.status, "message") ?? "";
  const [, webhook, reason] = /admission webhook "(.*?)" denied the request:?(.*)/s.exec(said) ?? [];
  if (reason === undefined) {
    const objections = serverObjections(said, error.status);
    return objections.length > 0 ? { ...failure, objections } : failure;
  }
  // A webhook chooses its own status code, and 403 then says nothing about the user's rights.
  const objections = webhookObjections(reason.replace(/\s*\(requestUID=[^)]*\)\s*$/, ""));
  const reasons = objections.map(({ message }) => message).join(" ");
  return { kind: "refused", message: `The webhook ${webhook} refused: ${reasons}`, objections };
}

/** KubeVela 1.11 numbers its objections, and earlier releases run them together. */
function webhookObjections(reason: string): Objection[] {
  for (const heading of [/\n {2}\d+\) "(.*?)": /, /field "([^"]*)": [\w ]+ error encountered, /]) {
    const [, ...parts] = reason.split(heading);
    if (parts.length === 0) continue;
    return parts.flatMap((field, index) =>
      index % 2 === 0 ? [{ field, message: (parts[index + 1] ?? "").trim() }] : [],
    );
  }
  return [{ field: /\b(?:spec|metadata)(?:\.\w+|\[[^\]]*\])+/.exec(reason)?.[0], message: reason.trim() }];
}

function serverObjections(said: string, status: Json | undefined): Objection[] {
  const unknown = [...said.matchAll(/unknown field "([^"]+)"/g)];
  if (unknown.length > 0) return unknown.map(([message, field]) => ({ field, message }));
  if (said.startsWith("failed to create typed patch object"))
    return [...said.matchAll(/(?:: |\n\s*)\.(\S+): (.*)/g)].map(([, field, text]) => ({
      field,
      message: `${field}: ${text}`,
    }));
  if (stringAt(status, "reason") !== "Invalid") return [];
  return listAt(status, "details", "causes").flatMap((cause) => {
    const [field, text = ""] = [stringAt(cause, "field"), stringAt(cause, "message")];
    // This one only says that the others have kept some rules from being checked.
    return field === "<nil>" ? [] : [{ field, message: field ? `${field}: ${text}` : text }];
  });
}
