import { isValidator, type StandardFunction, standardMember } from "../cue/stdlib";
import { builtins } from "../cue/stdlib/predeclared";
import type { Call } from "../cue/syntax/ast";
import { labelName } from "../cue/syntax/tree";
import { packagesNamedBy } from "../vela/analysis/imports";
import { type Cursor, cursorAt, type Unit } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { markdownOfGoDoc, parameterText } from "./explain/standard";

export interface SignatureHelp {
  readonly signatures: readonly Signature[];
  readonly activeSignature: number;
  readonly activeParameter: number;
}

export interface Signature {
  readonly label: string;
  /** Markdown. */
  readonly documentation: string;
  /** Parts of the label. */
  readonly parameters: readonly string[];
}

/** The builtin or standard function whose arguments are being written at an offset of the file. */
export function signatureHelp(
  file: VelaFile,
  offset: number,
  environment: Environment,
): SignatureHelp | undefined {
  const cursor = cursorAt(file, offset, environment);
  const call = cursor && callAround(cursor);
  const called = call && functionOf(cursor.unit, call);
  if (!called) return undefined;

  const name = cursor.unit.textOf(call.target);
  const [subject, ...rest] = called.parameters;
  const signatures = [signatureOf(name, called)];
  if (isValidator(called) && rest.some(({ optional }) => !optional))
    signatures.push(signatureOf(`${subject?.type} & ${name}`, { ...called, parameters: rest, result: "" }));
  const parent = cursor.unit.shapes.scopes.parentOf(call);
  const constrains = parent?.kind === "binary" && parent.operator === "&" && call.args.length <= rest.length;
  return {
    signatures,
    activeSignature: constrains ? signatures.length - 1 : 0,
    activeParameter: argumentsBefore(cursor, call),
  };
}

/** Inside a struct that is an argument, the author's mind is on its fields. */
function callAround({ unit, path, offset }: Cursor): Call | undefined {
  const around = path.findLast((node) => {
    if (node.kind === "struct") return node.start < offset && offset < node.end;
    if (node.kind !== "call" || offset <= node.target.end) return false;
    const isClosed = unit.code.text[node.end - 1] === ")" && node.args.at(-1)?.end !== node.end;
    return offset < node.end || !isClosed;
  });
  return around?.kind === "call" ? around : undefined;
}

function functionOf(unit: Unit, { target }: Call): StandardFunction | undefined {
  if (target.kind === "identifier")
    return unit.shapes.scopes.resolve(target) ? undefined : builtins.get(target.name);
  if (target.kind !== "selector") return undefined;
  return packagesNamedBy(unit, target.target)
    .map((path) => standardMember(path, labelName(target.member) ?? ""))
    .find((member) => member?.kind === "function");
}

function argumentsBefore({ unit, offset }: Cursor, { args }: Call): number {
  return args.filter(({ end }) => /^\s*,/.test(unit.textOf({ start: end, end: offset }))).length;
}

function signatureOf(name: string, { parameters, result, doc }: StandardFunction): Signature {
  const texts = parameters.map(parameterText);
  const label = `${name}(${texts.join(", ")})${result && `: ${result}`}`;
  return { label, documentation: markdownOfGoDoc(doc), parameters: texts };
}
