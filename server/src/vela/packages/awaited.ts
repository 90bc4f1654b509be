/** What lies behind the result of a call that did not run cannot be seen. */
import { isDeclaration, type Name, namesIn } from "../../cue/names";
import type { Node, SourceFile } from "../../cue/syntax/ast";
import { pickedName } from "../analysis/references";
import { type Call, callName } from "./calls";

/** The first that has no result, although the template reads it. */
export function awaitedCall(calls: readonly Call[], template: SourceFile): Call | undefined {
  const names = namesIn(template);
  return calls.find(
    (call) => !call.ran && /read|write/.test(call.action?.effect ?? "") && isRead(call, names),
  );
}

/** From beside a nested call, a reference spells only the end of its path. */
function isRead(call: Call, names: readonly Name[]): boolean {
  return names.some((name) => {
    const path = isDeclaration(name) ? undefined : pathOf(name.role === "member" ? name.parent : name.node);
    return path !== undefined && `.${callName(call)}`.endsWith(`.${path}`);
  });
}

function pathOf(node: Node): string | undefined {
  if (node.kind === "identifier") return node.name;
  if (node.kind !== "selector" && node.kind !== "index") return undefined;
  const target = pathOf(node.target);
  const step = pickedName(node);
  return target && step ? `${target}.${step}` : undefined;
}
