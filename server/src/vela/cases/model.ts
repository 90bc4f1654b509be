/** A `*.cases.yaml` file. docs/cases.md describes the format, which is a public contract. */
import { type Problem, problem } from "../../base/problem";
import type { Location } from "../../base/span";
import type { YamlMap } from "../../yaml/node";

export const casesVersion = 1;

/** Where new case files go, because `vela def apply` reads every YAML file among the definitions. */
export const casesFolder = "vela-tests";

export function isCaseFile(uri: string): boolean {
  return /\.cases\.ya?ml$/i.test(uri);
}

/** One document of a case file: the cases of one definition. */
export interface Suite {
  readonly type: "suite";
  /** Of its definition. */
  readonly name: string;
  /** Of the name. */
  readonly location: Location;
  readonly node: YamlMap;
  readonly cases: readonly Case[];
  /** What is wrong outside its cases. An error here fails them all. */
  readonly problems: readonly Problem[];
}

export interface Case {
  readonly name: string;
  /** Of the name. */
  readonly location: Location;
  /** With `properties`, `context`, `workload`, `returns`, `live` and `expect`. */
  readonly node: YamlMap;
  /** What is wrong with its form. An error here fails it. */
  readonly problems: readonly Problem[];
}

export function invalidCase(location: Location, message: string): Problem {
  return problem("error", "invalid-case", location, message);
}
