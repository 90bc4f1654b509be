/** The places where an Application, a Policy or a Workflow names a field. */
import { type Location, touches } from "../../base/span";
import type { Member } from "../../cue/shapes/shape";
import type { Environment } from "../../vela/environment";
import type { VelaFile } from "../../vela/model";
import { memberAt } from "./expected";
import { membersInKey } from "./parameter-key";
import { allDocumentsOf, type Spot, spotsAt, spotsIn } from "./spot";

/** A key, or a step of a `parameterKey`. */
export interface Mention {
  readonly spot: Spot;
  readonly member: Member;
  readonly location: Location;
  /** Which step of the `parameterKey` it is. */
  readonly index?: number;
}

function mentionsIn(spot: Spot): Mention[] {
  if (!spot.isKey) return membersInKey(spot).map((step) => ({ spot, ...step }));
  const member = memberAt(spot.document, spot.path);
  return member ? [{ spot, member, location: spot.location }] : [];
}

/** What an anchor holds may be a property of several definitions. */
export function mentionsAt(file: VelaFile, offset: number, environment: Environment): Mention[] {
  return spotsAt(file, offset, environment)
    .flatMap(mentionsIn)
    .filter(({ location }) => touches(location.span, offset));
}

/** Those of any property with this name. */
export function mentionsNamed(name: string, files: readonly VelaFile[], environment: Environment): Mention[] {
  return files
    .flatMap((file) => allDocumentsOf(file, environment))
    .flatMap(spotsIn)
    .filter(({ isKey, path }) => path.at(-1) === (isKey ? name : "parameterKey"))
    .flatMap(mentionsIn)
    .filter(({ member }) => member.name === name);
}
