import { isPlainLabel } from "../../../cue/names";
import { hasInOrder, nearestTo } from "../../../base/spelling";
import { dataMembersOf, memberOf } from "../../../cue/shapes/members";
import { type Shape, unknown } from "../../../cue/shapes/shape";
import type { Index, Selector } from "../../../cue/syntax/ast";
import { isUnderGuard } from "../../../vela/analysis/guards";
import { isPartOfParameter } from "../../../vela/analysis/parameter-fields";
import { pickedName, referencesIn, type Trail, trailOf } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import type { CodeFix } from "../rule";

export interface AbsentMember {
  readonly node: Selector | Index;
  readonly name: string;
  /** Of the node. */
  readonly trail: Trail;
  readonly meant?: string;
  /** A sentence to append, or nothing. */
  readonly suggestion: string;
  readonly fixes: readonly CodeFix[];
}

/** The places that pick, from something inside `root`, a field that it certainly does not declare. */
export function* absentMembers(unit: Unit, root: "parameter" | "context"): Generator<AbsentMember> {
  for (const node of referencesIn(unit)) {
    if (node.kind === "identifier") continue;
    const name = pickedName(node);
    if (name === undefined) continue;
    const trail = trailOf(unit, node);
    if (trail === undefined || trail.steps.length === 0 || (trail.root ?? "parameter") !== root) continue;
    const shape = holderOf(unit, node, trail);
    if (!isKnownInFull(shape) || memberOf(shape, name)) continue;
    if (trail.root === undefined && !isPartOfParameter(unit, shape)) continue;
    // The guard has been reported, and this only repeats it.
    if (isUnderGuard(unit, node, trail)) continue;

    const known = dataMembersOf(shape).map((member) => member.name);
    const { meant, suggestion } = adviceOn(name, known, isOutputKey(unit, trail));
    const repeats = referencesIn(unit).filter((each) => trailOf(unit, each)?.key === trail.key);
    const edits =
      meant === undefined
        ? []
        : repeats.flatMap((each) => (each.kind === "identifier" ? [] : renaming(each, meant)));
    const fixes = edits.length > 0 ? [{ title: `Change to ${meant}`, edits }] : [];
    yield { node, name, trail, meant, suggestion, fixes };
  }
}

function adviceOn(
  name: string,
  known: readonly string[],
  isOutput: boolean,
): { meant?: string; suggestion: string } {
  const nearest = nearestTo(name, known);
  if (nearest !== undefined) return { meant: nearest, suggestion: ` Did you mean ${nearest}?` };
  if (!isOutput) return { suggestion: "" };
  if (known.length === 0) return { suggestion: " The template has no outputs." };
  const longer = known.filter((each) => hasInOrder(each.toLowerCase(), name.toLowerCase()));
  return {
    meant: longer.length === 1 ? longer[0] : undefined,
    suggestion: ` The template's ${known.length > 1 ? "outputs are" : "only output is"} ${known.join(", ")}.`,
  };
}

function isOutputKey({ isStatus }: Unit, { root, steps }: Trail): boolean {
  return isStatus && root === "context" && steps.length === 2 && steps[0] === "outputs";
}

/** A status block's `context.outputs` has just the keys that the template writes. */
function holderOf(unit: Unit, node: Selector | Index, trail: Trail): Shape {
  const { shapes, template } = unit;
  if (!isOutputKey(unit, trail) || template === undefined) return shapes.of(node.target);
  // A stray brace may have pushed them anywhere.
  if (template.isBroken) return unknown;
  return memberOf(template.shapes.of(template.syntax), "outputs")?.shape ?? [{ kind: "struct" }];
}

function isKnownInFull(shape: Shape): boolean {
  return shape.every(({ kind, open }) => kind !== "any" && !open);
}

function renaming(node: Selector | Index, name: string): CodeFix["edits"] {
  if (node.kind === "index") return [{ span: node.index, text: JSON.stringify(name) }];
  if (isPlainLabel(name)) return [{ span: node.member, text: name }];
  return [{ span: { start: node.target.end, end: node.end }, text: `[${JSON.stringify(name)}]` }];
}
