import { type Json, listAt, stringAt, valueAt } from "../base/json";
import { messageOf } from "../base/problem";
import type { ClusterFailure, ClusterFailureKind, ClusterTarget } from "../protocol";

/** A fault, in words for the user. Its message never quotes a credential. */
export class ClusterError extends Error {
  constructor(
    readonly kind: ClusterFailureKind,
    message: string,
    /** The API server's `Status` object, if it sent one. */
    readonly status?: Json,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

export function isFailure(error: unknown, kind: ClusterFailureKind): error is ClusterError {
  return error instanceof ClusterError && error.kind === kind;
}

export function failureOf(error: unknown): ClusterFailure {
  return { kind: error instanceof ClusterError ? error.kind : "refused", message: messageOf(error) };
}

export function noKubeVela({ context }: ClusterTarget): ClusterError {
  const advice = 'Install it with "vela install", or choose another context.';
  return new ClusterError("noKubeVela", `KubeVela is not installed in ${context}. ${advice}`);
}

export function noGateway(cluster: string): ClusterError {
  const advice = 'Look for it in "vela cluster list".';
  return new ClusterError("unreachable", `The hub has no gateway to ${cluster}. ${advice}`);
}

export function timedOut({ context, server }: ClusterTarget): ClusterError {
  return new ClusterError("timeout", `${context} did not answer in time at ${server}. Check your network.`);
}

const networkReasons: Record<string, string> = {
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was cut",
  ENOTFOUND: "its host name is unknown",
  EAI_AGAIN: "its host name cannot be looked up",
};

export function networkError({ context, server }: ClusterTarget, error: unknown): ClusterError {
  const code = (error as NodeJS.ErrnoException).code ?? "";
  const reason = networkReasons[code] ?? (messageOf(error) || code);
  const advice = /CERT|SIGNATURE/.test(code)
    ? "Check the cluster's certificate authority in the kubeconfig."
    : "Check that the cluster is running, and your network.";
  return new ClusterError("unreachable", `Cannot reach ${context} at ${server}: ${reason}. ${advice}`);
}

const longestPauseSeconds = 300;

/** Explains an HTTP error, or an `ERROR` event of a watch. */
export function statusError(
  { context }: ClusterTarget,
  code: number,
  status: Json | undefined,
  retryAfterHeader?: string,
): ClusterError {
  const said = stringAt(status, "message") ?? `HTTP status ${code}`;
  const retryAfter = Number(retryAfterHeader ?? valueAt(status, "details", "retryAfterSeconds")) || 0;
  const error = (kind: ClusterFailureKind, message: string): ClusterError =>
    new ClusterError(kind, message, status, Math.min(retryAfter, longestPauseSeconds) * 1000);

  switch (code) {
    case 401:
      return error("credentials", `${context} does not accept your credentials. Log in to it again.`);
    case 403:
      return error(
        "forbidden",
        `${context} does not allow this: ${ended(said)} Ask its administrator for the right.`,
      );
    case 404: {
      if (stringAt(status, "details", "kind") !== "namespaces")
        return error("notFound", `${context}: ${said}`);
      const namespace = stringAt(status, "details", "name");
      return error("noNamespace", `${context} has no namespace "${namespace}". Create it, or name another.`);
    }
    case 410:
      return error(
        "expired",
        `${context} no longer has the changes that were missed. They must be read anew.`,
      );
    case 429:
      return error("busy", `${context} has too many requests to answer now. Give it a moment.`);
    case 502:
    case 503:
      return error(
        "unreachable",
        `${context} is not available now: ${ended(said)} Check that it is running.`,
      );
    case 504:
      return error("timeout", `${context} did not finish in time: ${said}`);
    default:
      return error(
        conflictsIn(status).length > 0 ? "conflict" : "refused",
        `${context} refused: ${gist(said)}`,
      );
  }
}

function ended(sentence: string): string {
  return sentence.trimEnd().replace(/\.?$/, ".");
}

/** A field whose value another manager has set. */
export interface Conflict {
  readonly manager: string;
  readonly field: string;
}

export function conflictsIn(status: Json | undefined): Conflict[] {
  return listAt(status, "details", "causes")
    .filter((cause) => stringAt(cause, "reason") === "FieldManagerConflict")
    .map((cause) => ({
      manager: /"(.*?)"/.exec(stringAt(cause, "message") ?? "")?.[1] ?? "another manager",
      field: (stringAt(cause, "field") ?? "").replace(/^\./, ""),
    }));
}

/** A manifest that does not fit its schema is reported as an internal error, behind a long preamble. */
function gist(message: string): string {
  return message.replace(/^failed to create typed patch object \(.*?\): /, "");
}

/** For what is good to know, and that not everyone may read. */
export function unlessForbidden<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error: unknown) => {
    if (isFailure(error, "forbidden")) return undefined;
    throw error;
  });
}
