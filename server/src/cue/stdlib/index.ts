/** CUE's standard library, without `tool/*`. scripts/build-stdlib.ts writes the data. */
import generated from "./generated.json";

export interface StandardPackage {
  readonly path: string;
  /** In the manner of a Go comment: paragraphs, and indented examples. It may be empty. */
  readonly doc: string;
  readonly members: readonly StandardMember[];
}

export type StandardMember = StandardFunction | StandardConstant;

export interface StandardFunction {
  readonly kind: "function";
  readonly name: string;
  readonly doc: string;
  readonly parameters: readonly StandardParameter[];
  /** A type, as CUE. */
  readonly result: string;
}

export interface StandardParameter {
  readonly name: string;
  /** As CUE. */
  readonly type: string;
  /** It has a default. */
  readonly optional?: boolean;
}

export interface StandardConstant {
  readonly kind: "constant";
  readonly name: string;
  readonly doc: string;
  /** As CUE. */
  readonly value: string;
}

const packages = new Map((generated.packages as StandardPackage[]).map((each) => [each.path, each]));

/** By import path. */
export function standardPackages(): ReadonlyMap<string, StandardPackage> {
  return packages;
}

export function standardMember(path: string, name: string): StandardMember | undefined {
  return packages.get(path)?.members.find((member) => member.name === name);
}

/** Whether a call may leave out the first argument, to constrain the value that it is unified with. */
export function isValidator({ parameters, result }: StandardFunction): boolean {
  return result === "bool" && parameters.length > 0;
}
