/** The places where an Application, a Policy or a Workflow names a field. */
import { type Location, touches } from "../../base/span";
import type { Member } from "../../cue/shapes/shape";
import type { Environment } from "../../vela/environment";
import type { VelaFile } from "../../vela/model";
import { memberAt } from "./expected";
import { membersInKey } from "./parameter-key";
import { allDocumentsOf, type Spot, spotsAt, spotsIn } from "./spot";
import { membersInValueFrom, type Reading } from "./value-from";

/** A key, a step of a `parameterKey`, or a name in a `valueFrom`. */
export interface Mention {
  readonly spot: Spot;
  readonly member: Member;
  readonly location: Location;
  /** Which step of the `parameterKey` it is. */
  readonly index?: number;
  readonly reading?: Reading;
}

export function mentionsIn(spot: Spot): Mention[] {
  if (!spot.isKey)
    return [...membersInKey(spot), ...membersInValueFrom(spot)].map((step) => ({ spot, ...step }));
  const member = memberAt(spot.document, spot.path);
  return member ? [{ spot, member, location: spot.location }] : [];
}

/** What an anchor holds may be a property of several definitions. */
export function mentionsAt(file: VelaFile, offset: number, environment: Environment): Mention[] {
  return spotsAt(file, offset, environment)
    .flatMap(mentionsIn)
    .filter(({ location }) => touches(location.span, offset));
}

/** Those of any field with this name. */
export function mentionsNamed(name: string, files: readonly VelaFile[], environment: Environment): Mention[] {
  return files
    .flatMap((file) => allDocumentsOf(file, environment))
    .flatMap(spotsIn)
    .filter(({ isKey, path, node: { value } }) =>
      isKey ? path.at(-1) === name : typeof value === "string" && value.includes(name),
    )
    .flatMap(mentionsIn)
    .filter(({ member }) => member.name === name);
}
