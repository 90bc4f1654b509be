/** Hides the values of Secrets wherever they lie, and whatever else is recognisably a credential. */
import { createHmac, randomBytes } from "node:crypto";
import { isObject, type Json, type JsonObject, parseJson, stringifyJson } from "../base/json";
import {
  isCredentialArgument,
  mapAssignedCredentials,
  namesCredential,
  namesCredentials,
  soundsSecret,
} from "./credential-names";

/** A private key, a password in a URL, or a Secret's manifest as text. */
const credentialText = /PRIVATE KEY-----|:\/\/[^\s/:@]*:[^\s/@]+@|\bkind"?: *["']?Secret\b/;

/** What identifies an object stays, even if a Secret has the same word. */
const identifiers = new Set(["apiVersion", "kind", "name", "namespace", "type"]);

/** A shorter value could be part of any text by chance. */
const shortestInText = 8;

const markKey = randomBytes(32);

/** Equal values get equal marks, so a diff still shows a change. The key dies with the process. */
export function hiddenMark(text: string): string {
  return `(hidden ${createHmac("sha256", markKey).update(text).digest("hex").slice(0, 6)})`;
}

/** A value that is secret in one place is hidden in all, as is one that is secret in `related`. */
export function hideSecrets(value: Json, related: Json = null): { value: Json; hasSecrets: boolean } {
  const known = new Set<string>();
  mapTexts([value, related], [], false, (text, isSecret) => {
    if (isSecret) known.add(text).add(decoded(text) ?? text);
    return text;
  });
  const long = [...known].filter(({ length }) => length >= shortestInText);
  let hasSecrets = false;
  const hidden = mapTexts(value, [], false, (text, isSecret, key) => {
    const isRepeat =
      !identifiers.has(key) &&
      ((text.length > 3 && known.has(text)) || long.some((each) => text.includes(each)));
    if (text === "" || !(isSecret || isRepeat)) return text;
    hasSecrets = true;
    return hiddenMark(text);
  });
  return { value: hidden, hasSecrets };
}

type Change = (text: string, isSecret: boolean, key: string) => string;

/** `path` has the keys above `value`, the nearest first. */
function mapTexts(value: Json, path: readonly string[], isSecret: boolean, change: Change): Json {
  const [key = "", parent] = path;
  if (Array.isArray(value))
    return value.map((item, index) =>
      mapTexts(item, path, isSecret || isSecretItem(item, value[index - 1], key), change),
    );
  if (isObject(value)) {
    const fields = Object.entries(value).map(([name, each]) => [
      name,
      mapTexts(each, [name, key], isSecret || isSecretField(value, name, key), change),
    ]);
    return Object.fromEntries(fields) as JsonObject;
  }
  if (typeof value === "number" || typeof value === "bigint")
    return isSecret ? change(String(value), true, key) : value;
  if (typeof value !== "string") return value;
  if (isSecret) return change(value, true, key);
  // A definition's template is code, whatever it makes.
  if (key === "template" && parent === "cue") return value;

  const embedded = embeddedJson(value);
  if (embedded === undefined) {
    if (credentialText.test(value)) return change(value, true, key);
    return change(
      mapAssignedCredentials(value, (each) => change(each, true, key)),
      false,
      key,
    );
  }
  const changed = stringifyJson(mapTexts(embedded, path, false, change));
  return changed === stringifyJson(embedded) ? value : changed;
}

function isSecretItem(item: Json, previous: Json | undefined, listName: string): boolean {
  if (typeof item === "object") return false;
  return (
    namesCredentials(listName) ||
    (typeof previous === "string" && isCredentialArgument(previous, String(item)))
  );
}

function isSecretField(owner: JsonObject, name: string, ownerKey: string): boolean {
  const value = owner[name];
  if (name === "stringData") return true;
  // The second is how the trait `storage` and its like take a Secret.
  if (name === "data") return owner.kind === "Secret" || /secrets?$/i.test(ownerKey);
  // A workflow's context has the outputs of its steps.
  if (name === "vars")
    return typeof value === "string" && (ownerKey === "data" || ownerKey === "workflowContext");
  if (/^(secrets|passwords)$/.test(name) && isObject(value)) return true;
  if (typeof value === "object") return false;
  if (name === "value" && typeof owner.name === "string") return soundsSecret(owner.name);
  return namesCredential(name);
}

/** As in the annotations that keep the last applied configuration. */
function embeddedJson(text: string): Json | undefined {
  try {
    return /^\s*[{[]/.test(text) ? parseJson(text) : undefined;
  } catch {
    return undefined;
  }
}

function decoded(text: string): string | undefined {
  const bytes = Buffer.from(text, "base64");
  return bytes.toString("base64") === text ? bytes.toString() : undefined;
}
