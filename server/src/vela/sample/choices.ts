/** The words that a template can use in a property, where its type allows any. */
import { isDeepStrictEqual } from "node:util";
import type { JsonPath } from "../../base/json";
import { Scopes } from "../../cue/scopes";
import type { Node, SourceFile } from "../../cue/syntax/ast";
import { labelName, walk } from "../../cue/syntax/tree";
import { type Lookup, lookupsIn, operandOf } from "../lookups";
import { keyFor, manifest } from "./hints";

/** A property, and the keys of the map that it picks from, or a text that its parser takes. */
export interface Choice {
  readonly property: JsonPath;
  readonly words: readonly string[];
}

/** What each function of the standard library can parse as its last argument. */
const parsable = new Map([
  ["base64.Decode", "ZXhhbXBsZQ=="],
  ["hex.Decode", "6578616d706c65"],
  ["json.Unmarshal", JSON.stringify(manifest)],
  ["yaml.Unmarshal", JSON.stringify(manifest)],
  ["net.SplitHostPort", "example.com:80"],
  ["strconv.Atoi", "1"],
  ["strconv.ParseBool", "true"],
  ["time.ParseDuration", "30s"],
]);

/** Most templates compute no key and parse nothing, and need not be parsed themselves. */
export function mayHaveChoices(text: string): boolean {
  return /[\w)}\]]\[[^"\d\]]/.test(text) || [...parsable.keys()].some((name) => text.includes(name));
}

export function choicesIn(syntax: SourceFile, lookups = lookupsIn(syntax)): Choice[] {
  return [...keyChoices(lookups), ...parsedChoices(syntax)];
}

function parsedChoices(syntax: SourceFile): Choice[] {
  const scopes = new Scopes(syntax);
  const choices: Choice[] = [];
  walk(syntax, (node) => {
    if (node.kind !== "call" || node.target.kind !== "selector") return;
    const { target, member } = node.target;
    const word = target.kind === "identifier" && parsable.get(`${target.name}.${labelName(member)}`);
    const argument = node.args.at(-1);
    const property = word && argument && operandOf(argument, syntax, scopes).property;
    // A document's fields cannot be guessed, except where it is rendered as an object.
    if (labelName(member) === "Unmarshal" && !isObjectValue(node, scopes)) return;
    if (word && property) choices.push({ property, words: [word] });
  });
  return choices;
}

function isObjectValue(node: Node, scopes: Scopes): boolean {
  const labels: (string | undefined)[] = [];
  for (let outer = scopes.parentOf(node); outer; outer = scopes.parentOf(outer))
    if (outer.kind === "field") labels.unshift(labelName(outer.label));
  const depth = labels[0] === "output" ? 1 : labels[0] === "outputs" ? 2 : 0;
  return scopes.parentOf(node)?.kind === "field" && labels.length === depth;
}

/** Where a template has a fallback, a made-up word renders too, and is the only way to reach it. */
function keyChoices(lookups: readonly Lookup[]): Choice[] {
  const guarded = new Set(
    lookups.flatMap(({ key, isGuarded }) => (isGuarded ? [key.property?.join(".")] : [])),
  );
  return lookups.flatMap(({ map, key: { property } }) => {
    const keys = map.property?.length ? [keyFor(map.property)] : (map.keys ?? map.likelyKeys);
    return property && keys && !guarded.has(property.join(".")) ? [{ property, words: keys }] : [];
  });
}

/** Those that suit every use of the property. */
export function choicesFor(choices: readonly Choice[], path: JsonPath): readonly string[] {
  const uses = choices.filter(({ property }) => isDeepStrictEqual(property, path));
  return uses[0]?.words.filter((word) => uses.every(({ words }) => words.includes(word))) ?? [];
}
