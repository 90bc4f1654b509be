/** The cases of a file as a client names them. */
import { Attached } from "../../base/attached";
import type { Suite, Case } from "../../vela/cases/model";
import type { VelaFile } from "../../vela/model";

export interface Listed {
  readonly suite: Suite;
  readonly testCase: Case;
}

const lists = new Attached<VelaFile, ReadonlyMap<string, Listed>>();

/** By id, in the order of the file. An id outlives the case's place, so that its result survives a move. */
export function casesIn(file: VelaFile | undefined): ReadonlyMap<string, Listed> {
  const known = file && lists.get(file);
  if (known) return known;
  const cases = new Map<string, Listed>();
  for (const suite of file?.suites ?? []) {
    for (const testCase of suite.cases) {
      const name = `case ${JSON.stringify([suite.name, testCase.name])}`;
      let id = name;
      for (let twin = 2; cases.has(id); twin++) id = `${name} ${twin}`;
      cases.set(id, { suite, testCase });
    }
  }
  if (file) lists.set(file, cases);
  return cases;
}
