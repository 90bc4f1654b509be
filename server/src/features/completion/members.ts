/** The fields of what stands before a dot or an opening bracket. */
import { isPlainLabel } from "../../cue/names";
import { type Span, touches } from "../../base/span";
import { membersOf } from "../../cue/shapes/members";
import type { Member } from "../../cue/shapes/shape";
import type { Index, Selector } from "../../cue/syntax/ast";
import { exportedNames, packageMember, packagesNamedBy } from "../../vela/analysis/imports";
import type { Cursor, Unit } from "../../vela/analysis/unit";
import { explainField, isPlainField } from "../explain/fields";
import { explainPackageMember } from "../explain/packages";
import type { Offer } from "./offer";
import { quotedAt } from "./values";

/** How to write a member's name at the cursor, if it can be written there. */
type Writer = (member: Member) => Pick<Offer, "span" | "text" | "filterText"> | undefined;

export function offerMembers(cursor: Cursor): Offer[] | undefined {
  const { unit, path, offset } = cursor;
  const access = path.findLast((node) => node.kind === "selector" || node.kind === "index");
  if (!access || offset <= access.target.end) return undefined;
  const write = access.kind === "selector" ? afterDot(access, cursor) : inBrackets(access, cursor);
  if (!write) return undefined;

  const packages = packagesNamedBy(unit, access.target);
  if (packages.length > 0)
    return packages.flatMap((each) => offerExports(unit, each, unit.textOf(access.target), write));
  return membersOf(unit.shapes.of(access.target))
    .filter((member) => !isHidden(member) || isPlainField(unit, member))
    .flatMap((member) => {
      const written = write(member);
      return written ? { label: member.name, ...explainField(unit, member), ...written } : [];
    });
}

function offerExports(unit: Unit, path: string, qualifier: string, write: Writer): Offer[] {
  return exportedNames(unit, path).flatMap((label) => {
    const member = packageMember(unit, path, label);
    const written = member && write(member);
    return written
      ? { label, ...explainPackageMember(unit, path, qualifier, member), ...written, needs: path }
      : [];
  });
}

function afterDot({ target, member }: Selector, { unit, offset }: Cursor): Writer | undefined {
  if (member.kind === "string" && touches(member, offset)) return quoted(member);
  // A name on the next line continues the selector for CUE, but not for someone who has just typed the dot.
  const span = touches(member, offset) ? member : { start: offset, end: offset };
  const dot = unit.textOf({ start: target.end, end: span.start });
  if (dot.trim() !== ".") return undefined;
  return (each) =>
    isPlainLabel(each.name) || isHidden(each)
      ? { span, text: each.name }
      : {
          span: { start: target.end, end: span.end },
          text: `[${JSON.stringify(each.name)}]`,
          filterText: dot + each.name,
        };
}

function inBrackets({ index }: Index, cursor: Cursor): Writer | undefined {
  if (index.kind === "missing" && index.start === cursor.offset)
    return (each) => (isHidden(each) ? undefined : { span: index, text: JSON.stringify(each.name) });
  const span = quotedAt(index, cursor);
  return span && quoted(span);
}

function quoted(span: Span): Writer {
  return (member) => {
    const text = JSON.stringify(member.name);
    return isHidden(member) ? undefined : { span, text, filterText: text };
  };
}

function isHidden({ declarations }: Member): boolean {
  return declarations.some(({ hidden }) => hidden);
}
