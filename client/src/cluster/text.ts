/** Short phrases about resources and contexts, for lenses and dialogs. */
import type { ResourceName } from "../../../server/src/protocol";

/** `CONTEXT / NAMESPACE`, naming every namespace that the resources go to. */
export function destination(context: string, resources: readonly { namespace: string }[]): string {
  const namespaces = [...new Set(resources.map((resource) => resource.namespace))];
  return namespaces.length > 0 ? `${context} / ${namespaces.join(", ")}` : context;
}

export function describe({ kind, name }: ResourceName): string {
  return `${kind} ${name}`;
}

/** The first few lines, so that a dialog keeps its buttons on the screen. */
export function abridge(lines: readonly string[], limit = 6): string {
  if (lines.length <= limit) return lines.join("\n");
  return [...lines.slice(0, limit - 1), `… and ${lines.length - limit + 1} more`].join("\n");
}

/** Whether a pattern, in which `*` stands for any run of characters, matches all of a name. */
export function matches(pattern: string, name: string): boolean {
  const literals = pattern.split("*").map((literal) => literal.replace(/\W/g, "\\$&"));
  return new RegExp(`^${literals.join(".*")}$`).test(name);
}
