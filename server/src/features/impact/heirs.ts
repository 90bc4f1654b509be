/** What the users of a definition get once it has left its file. */
import { locateType } from "../../vela/application/spec";
import type { Environment } from "../../vela/environment";
import type { Definition } from "../../vela/model";
import { splitType } from "../../vela/revision";
import { typesUsedBy } from "../used-definitions";
import { type Candidate, serves } from "./users";

/** By heir, of which some Applications may have none. There is always an entry. */
export async function usersByHeir(
  environment: Environment,
  candidates: readonly Candidate[],
  removed: { readonly definition: Definition; readonly uri: string },
  wasThereBefore: (namesake: Definition) => Promise<boolean>,
): Promise<Map<Definition | undefined, Candidate[]>> {
  const { kind, name } = removed.definition;
  const users = new Map<Definition | undefined, Candidate[]>();
  for (const candidate of candidates) {
    for (const heir of namesakesUsedBy(candidate, removed.definition)) {
      const nearness = (uri: string): number =>
        sharedSteps(environment.canonical(candidate.file.source.uri), environment.canonical(uri));
      // Another team's definition of that name has had its own users all along.
      const isNearer = heir !== undefined && nearness(heir.location.uri) > nearness(removed.uri);
      if (!isNearer || !(await wasThereBefore(heir)))
        users.set(heir, [...(users.get(heir) ?? []), candidate]);
    }
  }
  return users.size > 0 ? users : new Map([[environment.find(kind, name, removed.uri), []]]);
}

function namesakesUsedBy(
  { application, catalog }: Candidate,
  removed: Definition,
): Set<Definition | undefined> {
  return new Set(
    typesUsedBy(application, catalog)
      .filter(({ kind, entry }) => serves(removed, kind) && splitType(entry.type).name === removed.name)
      .map(({ kind, entry }) => catalog.lookUp(kind, entry.type, locateType(entry)).definition),
  );
}

function sharedSteps(a: string, b: string): number {
  const [ours, theirs] = [a.split("/"), b.split("/")];
  const first = ours.findIndex((step, index) => step !== theirs[index]);
  return first < 0 ? ours.length : first;
}
