import { formatPath, type JsonObject, type JsonPath, startsWith, valueAt } from "../../../base/json";
import type { Problem, RelatedLocation } from "../../../base/problem";
import { nearestTo } from "../../../base/spelling";
import { dataMembersOf, elementOf, memberOf } from "../../../cue/shapes/members";
import { narrow } from "../../../cue/shapes/narrow";
import {
  isConditional,
  isUnknown,
  type Member,
  type Shape,
  unknown,
  type Variant,
} from "../../../cue/shapes/shape";
import { strangersOf } from "../../../vela/analysis/strangers";
import { joinKey, pathOfKey, splitKey, targetOfKey } from "../../../vela/application/parameter-key";
import { splitType } from "../../../vela/revision";
import { nodeAt } from "../../../yaml/navigate";
import type { YamlEntry, YamlMap, YamlNode } from "../../../yaml/node";
import { conditionTexts, listsField, takesUnlistedFields } from "../../shapes";
import { withNote } from "./examples";
import { replacingIn } from "./expression";
import { type InputKey, inputKeysOf } from "./input-keys";
import { referenceStrangers } from "./referred-objects";
import { type ApplicationRule, contains, type Remark, rewriting } from "./rule";
import type { Subject } from "./subject";
import { keySpellingRemark } from "./key-spelling";
import type { Owner, Written } from "./written";

export const unknownProperty: ApplicationRule = {
  code: "unknown-property",
  severity: "warning",
  summary: "A property is none of the definition's parameters.",
  details:
    "KubeVela takes it without a word, and the default stays in force. It is an error where rendering then " +
    "fails and in `ref-objects`, and an info where the template passes the whole map on. Where a definition takes any further " +
    "field, only a slip of one letter is reported. The `parameterKey` of an input is checked in the same way. " +
    "It must also be a CUE path, and can fill a key that needs quotes only if the properties have that key. " +
    "They must also have each list on its way, and each item that it reaches into.",
  example: withNote("components: [{name: a, type: example, properties: {txet: hi}}]"),

  *check(subject) {
    const refused = [...referenceStrangers(subject)];
    yield* refused;
    for (const written of subject.values) {
      const { node, owner } = written;
      if (node.kind !== "map" || owner === undefined) continue;
      for (const entry of node.entries) {
        const remark = judge(subject, { ...written, node, owner }, entry);
        if (remark && !refused.some(({ location }) => contains(location, remark.location))) yield remark;
      }
    }
    for (const input of inputKeysOf(subject)) {
      const remark = judgeInput(subject, input) ?? keySpellingRemark(subject, input);
      if (remark) yield remark;
    }
  },
};

interface Holder extends Written {
  readonly node: YamlMap;
  readonly owner: Owner;
}

function judge(
  subject: Subject,
  holder: Holder,
  { key, keyLocation: location }: YamlEntry,
): Remark | undefined {
  const { node, owner, path, parent } = holder;
  const structs = holder.expected.filter(({ kind }) => kind === "struct");
  const declared = dataMembersOf(structs).find((member) => member.name === key);
  if (declared) {
    const conditions = owner.site.isPatch
      ? []
      : unmetConditions(declared, structs, node, !mayGainValues(subject));
    const message = `${typesOf(owner)} has the property ${formatPath([...path, key])} only if ${conditions.join(" or ")}.`;
    return conditions.length > 0 ? { location, message, related: linksTo(declared) } : undefined;
  }

  const verdict = verdictOn(subject, holder, key, node.value);
  if (verdict === undefined) return undefined;
  const { fact, advice, meant, ...rest } = verdict;
  const isIndented =
    path.length === 0 &&
    parent !== undefined &&
    listsField(parent.expected, key) &&
    valueAt(parent.node.value, key) === undefined;
  return {
    ...rest,
    ...(isIndented && { messageIfRefused: undefined }),
    location,
    message: isIndented ? `${fact}. Outdent it, to stand beside properties.` : fact + advice,
    fixes:
      meant && !isIndented && !Object.hasOwn(node.value, meant) ? rewriting(subject, location, meant) : [],
    causes: (other) =>
      contains(location, other.location) || followsFrom(other, holder, [...path, key], meant),
  };
}

function judgeInput(subject: Subject, { key, owner, path, isDeployed }: InputKey): Remark | undefined {
  const steps = splitKey(key.text).slice(-path.length);
  const [first] = path;
  const whole = { start: 0, end: key.text.length };
  const { stage, path: inner } = targetOfKey(path);
  const isPrefixed = isDeployed && inner.length > 0 && inner.length < path.length;
  if (isPrefixed && !isUnknown(owner.shape) && !listsField(owner.shape, String(first))) {
    const advice = stage > 0 ? "Only apply-component can fill a trait." : `Write ${joinKey(inner)}.`;
    return {
      location: key.locate(whole),
      message: `A deploy step puts properties. before a parameterKey, so this sets properties.${key.text}. ${advice}`,
      fixes: stage > 0 ? [] : replacingIn(key, whole, joinKey(inner)),
    };
  }
  const [root, index, field = "properties"] = pathOfKey(key.text);
  if (owner.site.kind === "trait" && root === "traits" && field !== "properties") {
    const meant = joinKey([root, index ?? 0, "properties", ...path]);
    return {
      location: key.locate(whole),
      message: `This sets a field beside the trait's properties, which nothing reads. Write ${meant}.`,
      fixes: replacingIn(key, whole, meant),
    };
  }

  let expected = owner.shape;
  for (const [index, { step, span }] of (path.length > 0 ? steps : []).entries()) {
    const above = path.slice(0, index);
    const isStranger = typeof step === "string" && !listsField(expected, step);
    const verdict = isStranger ? verdictOn(subject, { owner, expected, path: above }, step, {}) : undefined;
    if (verdict) {
      const { fact, advice, meant, ...rest } = verdict;
      return {
        ...rest,
        location: key.locate(span),
        message: fact + advice,
        fixes: meant ? replacingIn(key, span, meant) : [],
        causes: (other) =>
          other.code === "missing-property" &&
          followsFrom(other, { owner, node: owner.site.node }, path, meant),
      };
    }
    expected = typeof step === "number" ? elementOf(expected) : (memberOf(expected, step)?.shape ?? unknown);
  }
  return undefined;
}

interface Verdict extends Pick<Remark, "severity" | "related" | "messageIfRefused"> {
  readonly fact: string;
  /** Goes on where the fact ends. */
  readonly advice: string;
  readonly meant?: string;
}

/** On a key that is not declared. There is none if it may be meant all the same. */
function verdictOn(
  subject: Subject,
  { owner, expected, path }: Pick<Holder, "owner" | "expected" | "path">,
  key: string,
  siblings: JsonObject,
): Verdict | undefined {
  const structs = expected.filter(({ kind }) => kind === "struct");
  const members = dataMembersOf(structs);
  const fate = strangersOf(owner.definitions, structs, subject.environment);
  if (
    structs.length === 0 ||
    (members.length === 0 && (path.length > 0 || fate.isPassedOn)) ||
    fate.isRead(key)
  )
    return undefined;

  const isOpen =
    fate.isOpen || (owner.isInternal && owner.site.kind === "policy") || takesUnlistedFields(expected);
  const free = members
    .filter(({ name }) => !isOpen || !Object.hasOwn(siblings, name))
    .map(({ name }) => name);
  const meant = nearestTo(key, free, isOpen ? 1 : undefined);
  const fact = `${typesOf(owner)} has no property ${formatPath([...path, key])}`;
  if (meant !== undefined)
    return { fact, advice: `. Did you mean ${meant}?`, meant, related: linksTo(memberOf(structs, meant)) };
  if (isOpen) return undefined;
  const related = owner.definitions.map(({ location, name }) => ({
    location,
    message: `The definition of ${name}`,
  }));
  const advice = `.${elsewhere(key, members) ?? offered(members)}`;
  if (!fate.isPassedOn) return { fact, advice, related };
  // Only the engine knows whether the struct is closed.
  const messageIfRefused = fact + advice;
  return { fact, advice: ", and passes it on unchecked.", severity: "info", related, messageIfRefused };
}

function typesOf({ site }: Owner): string {
  return [...new Set(site.targets.map(({ type }) => splitType(type).name))].join(" or ");
}

/** From a patch, an input or Helm. What is not written may then have another value than its default. */
function mayGainValues({ isPartial, sites, waits }: Subject): boolean {
  return (
    isPartial ||
    sites.some(({ isPatch, node }) => isPatch || nodeAt(node, "inputs")) ||
    waits.all.some(({ entry }) => entry.nodes.length > 1)
  );
}

/** Those under which the member is declared, if its siblings rule them all out. */
function unmetConditions(
  member: Member,
  structs: Shape,
  { value }: YamlMap,
  withDefaults: boolean,
): string[] {
  const hasIt = (struct: Variant): boolean | undefined =>
    narrow([struct], { ...(withDefaults && defaultsOf(struct)), ...value })[0]?.fields?.has(member.name);
  if (!isConditional(member) || structs.some(hasIt)) return [];
  return conditionTexts(member);
}

function defaultsOf(struct: Variant): JsonObject {
  const defaults = dataMembersOf([struct])
    .filter(({ declarations }) =>
      declarations.every(({ conditions, optional }) => !optional && conditions.length === 0),
    )
    .map(
      ({ name, shape }) => [name, shape.find((each) => each.default !== undefined)?.literal ?? null] as const,
    );
  return Object.fromEntries(defaults);
}

/** A slip in the indentation leaves a key beside its parent. */
function elsewhere(key: string, members: readonly Member[]): string | undefined {
  const [parent, ...others] = members.filter(({ shape }) => listsField(shape, key));
  return parent && others.length === 0 ? ` Does it belong under ${parent.name}?` : undefined;
}

function offered(members: readonly Member[]): string {
  if (members.length === 0) return " It takes none.";
  return members.length > 8 ? "" : ` It takes ${members.map(({ name }) => name).join(", ")}.`;
}

function linksTo(member: Member | undefined): RelatedLocation[] {
  const { syntax, source } = member?.declarations[0] ?? {};
  return syntax && source
    ? [{ location: source.locate(syntax.label), message: `The parameter ${member?.name}` }]
    : [];
}

/** The engine refuses the key or the map that has it, or misses the one that was meant. */
function followsFrom(
  { property, location }: Problem,
  { owner, node }: { owner: Owner; node: YamlNode },
  path: JsonPath,
  meant: string | undefined,
): boolean {
  if (property === undefined) return false;
  const isSameEntry = contains(owner.site.node.location, location) || contains(node.location, location);
  const isMeant = meant !== undefined && startsWith(property, [...path.slice(0, -1), meant]);
  return isSameEntry && (startsWith(path, property) || isMeant);
}
