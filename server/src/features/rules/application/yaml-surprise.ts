import { formatPath, stringifyJson } from "../../../base/json";
import type { Fix } from "../../../base/problem";
import type { Location } from "../../../base/span";
import type { Shape } from "../../../cue/shapes/shape";
import { withNote } from "./examples";
import { type ApplicationRule, type Remark, sourceAt } from "./rule";
import type { Subject } from "./subject";
import type { Written } from "./written";

export const yamlSurprise: ApplicationRule = {
  code: "yaml-surprise",
  severity: "warning",
  summary: "YAML reads a bare word or number as something other than it seems.",
  details:
    "Kubernetes' tools read YAML 1.1, where `off`, `no` and `y` are booleans, `0644` is 420 and `1.10` is 1.1. " +
    "Nothing is reported where the definition takes only that type, as for `off` in a `bool`, except for an " +
    "octal number. That is a hint in a file mode, where it is usually meant.",
  example: withNote("components: [{name: a, type: example, properties: {size: 010}}]"),

  *check(subject) {
    for (const written of subject.values) {
      const { entry } = written;
      const text = entry && sourceAt(subject, entry.keyLocation);
      if (entry && text && /^[\w.+-]+$/.test(text) && text !== entry.key) {
        const message = `YAML reads the key ${text} as "${entry.key}".`;
        yield { location: entry.keyLocation, message, fixes: [quoting(entry.keyLocation, text)] };
      }
      const remark = surpriseIn(subject, written);
      if (remark) yield remark;
    }
  },
};

export function quoting({ span }: Location, text: string): Fix {
  return { title: `Quote it: ${JSON.stringify(text)}`, edits: [{ span, text: JSON.stringify(text) }] };
}

/** How a bare boolean or number is read, if that is not as it is written. */
export function misreading(subject: Subject, { node }: Written): string | undefined {
  const { value, location } = node;
  const text = sourceAt(subject, location);
  if (typeof value === "object" || typeof value === "string" || !/^[\w.+-]+$/.test(text)) return undefined;
  const read = stringifyJson(value);
  if (text.toLowerCase() === read) return undefined;
  if (typeof value === "boolean") return `YAML reads ${text} as the boolean ${read}.`;
  return `YAML reads ${text} as ${isOctal(text) ? "octal, which is" : "the number"} ${read}.`;
}

function surpriseIn(subject: Subject, written: Written): Remark | undefined {
  const { node, expected, path } = written;
  const fact = misreading(subject, written);
  const kinds = typeof node.value === "boolean" ? ["bool"] : ["int", "float", "number"];
  // A value of the wrong type is an error already.
  if (fact === undefined || !takes(expected, kinds)) return undefined;
  const { location } = node;
  const text = sourceAt(subject, location);
  const takesText = takes(expected, ["string"]);
  // Where nothing is known, `1.0`, `.5` or `0xff` is as likely meant as a number.
  const isPlainlyNumber =
    /^-?([\d_]+(\.0)?|\.\d+|0[xob]\w+)$/.test(text) && !expected.some(({ kind }) => kind === "string");
  if (!isOctal(text) && (!takesText || isPlainlyNumber)) return undefined;

  const literal =
    isOctal(text) && !isFileMode(written) ? text.replace(/(?<=^[-+]?)0+/, "") : stringifyJson(node.value);
  const fixes = [
    ...(takesText && !isFileMode(written) ? [quoting(location, text)] : []),
    { title: `Change to ${literal}`, edits: [{ span: location.span, text: literal }] },
  ];
  return {
    location,
    message: `${formatPath(path)}: ${fact}`,
    severity: isFileMode(written) ? "hint" : undefined,
    fixes,
  };
}

function takes(expected: Shape, kinds: readonly string[]): boolean {
  return expected.some(({ kind }) => kind === "any" || kinds.includes(kind));
}

function isOctal(text: string): boolean {
  return /^[-+]?0+[1-7][0-7]+$/.test(text);
}

function isFileMode({ path, node }: Written): boolean {
  return typeof node.value === "number" && /mode$|permission|umask/i.test(String(path.at(-1)));
}
