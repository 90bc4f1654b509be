import { nearestTo } from "../../../base/spelling";
import { elementOf, memberOf, membersOf } from "../../../cue/shapes/members";
import type { Shape } from "../../../cue/shapes/shape";
import type { Field, Label, Node } from "../../../cue/syntax/ast";
import { labelName } from "../../../cue/syntax/tree";
import { ancestorsOf } from "../../../vela/analysis/guards";
import { pathOf } from "../../../vela/analysis/objects";
import { isReferredTo, referencesIn } from "../../../vela/analysis/references";
import { slotOf } from "../../../vela/analysis/slots";
import type { Unit } from "../../../vela/analysis/unit";
import { listsField } from "../../shapes";
import { cueExample } from "../example";
import { type CodeFix, type Finding, relabelling, type Rule } from "../rule";
import { contentIn, guardsOf } from "./origins";
import { writesOf } from "./writes";

export const unknownKubernetesField: Rule = {
  code: "unknown-kubernetes-field",
  severity: "warning",
  summary: "An object, a patch or status code names a field that Kubernetes does not have.",
  details: `The API server drops a field that it does not know, so writing one has no effect. Reading one never \
gives a value, and behind a \`!= _|_\` guard the code silently never runs.

The fields come from the object's \`apiVersion\` and \`kind\`, and in a trait from \`appliesToWorkloads\`. Where \
several kinds are possible, a field that any of them has is fine. Where the kind is only likely, as under \
\`"*"\`, only a near miss of a known name is reported. A custom kind is checked once its CRD is in the workspace \
or on the connected cluster.`,
  example: cueExample(
    "trait",
    `
patch: spec: template: spec: serviceAcountName: parameter.name
parameter: name: string`,
    'appliesToWorkloads: ["deployments.apps"]',
  ),

  check(unit) {
    return [...written(unit), ...read(unit)];
  },
};

interface Stranger {
  /** `PodSpec has no field x`. */
  readonly fact: string;
  readonly meant?: string;
  readonly advice: string;
}

function* written(unit: Unit): Iterable<Finding> {
  const blamed = new Set<Node>();
  for (const { field, container, expected, through } of writesOf(unit)) {
    if (field === undefined || expected !== undefined) continue;
    // An optional field is rendered only if a property fills it.
    if (field.marker === "?" && !isInParameter(unit, field) && through === undefined) continue;
    const guards = guardsOf(unit, field);
    const isRead = isReferredTo(unit, field);
    // A field that is set in some cases and read elsewhere is a note to the template itself, as for `errs`.
    const mayBeMeant = (isRead && guards.length > 0) || looksAtWorkload(unit, guards);
    const stranger = strangerIn(container, field.label, mayBeMeant);
    if (stranger === undefined) continue;

    const { fact, meant, advice } = stranger;
    if (through && meant === undefined && isInParameter(unit, field)) {
      if (!blamed.has(through))
        yield { span: through, message: `${fact}, so Kubernetes drops it from ${unit.textOf(through)}.` };
      blamed.add(through);
      continue;
    }
    const isFree = !isRead && !isInParameter(unit, field) && !hasSibling(unit, field, meant);
    const fixes = isFree ? renaming(field.label, meant) : [];
    yield { span: field.label, message: `${fact}, so Kubernetes drops it.${advice}`, fixes };
  }
}

function* read(unit: Unit): Iterable<Finding> {
  if (unit.place === undefined) return;
  for (const node of referencesIn(unit)) {
    if (node.kind === "identifier" || unit.shapes.referredTo(node)) continue;
    const label = node.kind === "selector" ? node.member : node.index.kind === "string" && node.index;
    if (!label) continue;
    const stranger = strangerIn(
      unit.shapes.of(node.target),
      label,
      looksAtWorkload(unit, guardsOf(unit, node)),
    );
    if (stranger === undefined) continue;
    const { fact, meant, advice } = stranger;
    yield {
      span: label,
      message: `${fact}, so this never has a value.${advice}`,
      fixes: renaming(label, meant),
    };
  }
}

/** Nothing holds a trait to its `appliesToWorkloads`, and one that asks what it is on may be ready for more. */
function looksAtWorkload(unit: Unit, guards: readonly Node[]): boolean {
  const asks = /\bcontext\.(componentType|output\.(kind|apiVersion|(spec\.)?\w+ *[!=]= *_\|_))/;
  return unit.place === "trait" && guards.some((guard) => asks.test(unit.textOf(guard)));
}

/** Where the field may be meant, or the struct may be of another type, only a near miss counts. */
function strangerIn(struct: Shape, label: Label, mayBeMeant: boolean): Stranger | undefined {
  const name = labelName(label);
  const owners = ownersOf(struct);
  if (!name || owners.length === 0 || memberOf(struct, name)) return undefined;
  const meant = nearestTo(
    name,
    struct.flatMap(({ fields }) => [...(fields?.keys() ?? [])]),
  );
  const subject = owners.length === 1 ? `${owners[0]} has no` : `None of ${owners.join(", ")} has a`;
  const fact = `${subject} field ${name}`;
  if (meant) return { fact, meant, advice: ` Did you mean ${meant}?` };
  if (mayBeMeant || struct.some(({ kind, open }) => kind === "any" || open)) return undefined;
  const home = placeBelow(struct, name);
  return { fact, advice: home ? ` There is one in ${home}.` : "" };
}

function renaming(label: Label, name: string | undefined): CodeFix[] {
  return name === undefined ? [] : [relabelling(label, name)];
}

function ownersOf(struct: Shape): string[] {
  const declarations = struct.flatMap(({ fields }) => [...(fields?.values() ?? [])].flat());
  return [...new Set(declarations.flatMap(({ api }) => api?.owner ?? []))];
}

/** The nearest struct below that has the field, for one that was written a few levels too high. */
function placeBelow(struct: Shape, name: string): string | undefined {
  let level = [{ path: "", shape: struct }];
  for (let depth = 0; depth < 3; depth++) {
    level = level.flatMap(({ path, shape }) =>
      membersOf(shape).map((member) =>
        member.shape.some(({ elements }) => elements)
          ? { path: `${path}.${member.name}[]`, shape: elementOf(member.shape) }
          : { path: `${path}.${member.name}`, shape: member.shape },
      ),
    );
    const homes = level.filter(({ shape }) => listsField(shape, name));
    if (homes.length > 0)
      return homes.length <= 3 ? homes.map(({ path }) => path.slice(1)).join(" and in ") : undefined;
  }
  return undefined;
}

function isInParameter(unit: Unit, field: Field): boolean {
  return (
    pathOf(unit, ancestorsOf(unit, field).findLast((node) => node.kind === "field") ?? field)?.[0] ===
    "parameter"
  );
}

function hasSibling(unit: Unit, field: Field, name: string | undefined): boolean {
  const { value } = slotOf(field, unit.shapes.scopes);
  return contentIn(unit, [value]).fields.some(({ label }) => labelName(label) === name);
}
