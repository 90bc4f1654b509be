/** What one file of an addon sees of the others. */
import { Attached } from "../../base/attached";
import { unify } from "../../cue/shapes/combine";
import type { Member } from "../../cue/shapes/shape";
import { fieldsNamed } from "../../cue/syntax/tree";
import { type Unit, unitsOf } from "./unit";

/** All the addon's own code, this unit included. */
export function addonUnits({ code, environment }: Unit): Unit[] {
  const files = environment.addonOf(code.uri)?.code ?? [];
  return files.flatMap((file) => unitsOf(file, environment)).filter(({ role }) => role === "addon");
}

const knownPeers = new Attached<Unit, Unit[]>();

/** KubeVela evaluates each file with `parameter.cue`, and those of `package main` with each other too. */
export function peersOf(unit: Unit): Unit[] {
  if (unit.role !== "addon") return [];
  let peers = knownPeers.get(unit);
  if (peers === undefined) {
    const parameters = unit.environment.addonOf(unit.code.uri)?.parameters?.source;
    peers = addonUnits(unit).filter(
      (other) => other !== unit && (other.code === parameters || (isInMain(unit) && isInMain(other))),
    );
    knownPeers.set(unit, peers);
  }
  return peers;
}

function isInMain({ syntax }: Unit): boolean {
  return syntax.decls.some((decl) => decl.kind === "package" && decl.name.name === "main");
}

/** A top-level field that the unit's peers declare. */
export function peerField(unit: Unit, name: string): Member | undefined {
  const members = peersOf(unit).flatMap((peer) =>
    fieldsNamed(peer.syntax.decls, name)
      .slice(0, 1)
      .map((field) => peer.shapes.declaredBy(field)),
  );
  if (members.length === 0) return undefined;
  const declarations = members.flatMap((member) => member.declarations);
  return { name, declarations, shape: unify(members.map(({ shape }) => shape)) };
}
