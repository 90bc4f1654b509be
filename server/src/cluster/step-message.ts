/** A failed step's message, without the layers that the controller wraps around its cause. */
const call = /^function call error for [^:\n]*: /;
const oneError = /^Found 1 errors\. \[\((.*)\)\]$/s;
const layer = /^(Dispatch|pre-dispatch dryrun failed|cannot apply ApplyOption): /;
const inCluster = /^error encountered in cluster ([\w.-]+): /;

/** Kubernetes repeats a refused value, even a whole pod. */
const refusedValue = /(?<=Invalid value: )[\w.&]*\{.{0,20000}?\}(?=: )/g;

export function causeIn(message: string): string {
  // The call itself follows, as CUE.
  const bare = call.test(message)
    ? message.replace(call, "").replace(/ \(value: (#|cue\/format|\{).*\)$/s, "")
    : message;
  return unwrapped(bare).replace(refusedValue, (value) => (value.length > 100 ? "{…}" : value));
}

function unwrapped(message: string, layers = 10): string {
  const [lead = "", cluster] = inCluster.exec(message) ?? [];
  const inner = message.slice(lead.length).replace(layer, "").replace(oneError, "$1");
  if (inner === message || layers === 0) return message;
  return (cluster ? `In cluster ${cluster}: ` : "") + unwrapped(inner, layers - 1);
}
