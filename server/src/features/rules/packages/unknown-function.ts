import { nearestTo } from "../../../base/spelling";
import { memberOf, membersOf } from "../../../cue/shapes/members";
import { standardMember, standardPackages } from "../../../cue/stdlib";
import { isNewerThan, isStillIn } from "../../../cue/stdlib/history";
import { parseCue } from "../../../cue/syntax/parser";
import { importablePaths, packageShape } from "../../../vela/analysis/imports";
import type { Unit } from "../../../vela/analysis/unit";
import { importablePackages } from "../../../vela/packages/availability";
import { isYetToCome, removedIn } from "../../../vela/packages/former-packages";
import { cueReleaseOf } from "../../../vela/version";
import { type Finding, replacing, type Rule } from "../rule";
import { builtInAction, linkToCall } from "./action-call";
import { isProbed, type MemberUse, memberUses } from "./uses";

export const unknownFunction: Rule = {
  code: "unknown-function",
  severity: "error",
  summary: "The package has no such function or member in the chosen KubeVela version.",
  details: `KubeVela does not compile a workflow step when it admits it, and elsewhere takes a missing member for a value that
is not known yet. So the mistake shows only when an Application runs.

\`vela/kube\`, \`vela/http\` and \`vela/config\` have other members in a workflow step than in a component or trait: a step
reads with \`kube.#Read\`, and a component with \`kube.#Get\`.`,
  example: {
    "pause.cue": `import "vela/builtin"

pause: type: "workflow-step"
template: wait: builtin.#Suspnd
`,
  },

  *check(unit) {
    const available = importablePaths(unit);
    for (const use of memberUses(unit)) {
      if (!available.includes(use.path) || isProbed(use.node, unit)) continue;
      const fault = standardPackages().has(use.path) ? standardFault(use, unit) : providedFault(use, unit);
      if (fault) yield { span: use.node, related: linkToCall(use, unit), ...fault };
    }
  },
};

type Fault = Omit<Finding, "span">;

const mostListed = 10;

function standardFault(use: MemberUse, unit: Unit): Fault | undefined {
  const { path, name } = use;
  const { version } = unit.environment;
  const release = cueReleaseOf(version);
  if (isNewerThan(release, `${path}.${name}`))
    return {
      message: `KubeVela ${version} has CUE ${release}, which is older than ${unit.textOf(use.node)}.`,
    };
  if (standardMember(path, name) || isStillIn(release, `${path}.${name}`)) return undefined;
  const names =
    standardPackages()
      .get(path)
      ?.members.map((member) => member.name) ?? [];
  return absent(
    use,
    names.filter((each) => !isNewerThan(release, `${path}.${each}`)),
    unit,
  );
}

function providedFault(use: MemberUse, unit: Unit): Fault | undefined {
  const { path, name } = use;
  const { version } = unit.environment;
  const shape = packageShape(unit, path) ?? [];
  if (isYetToCome(path, name, version))
    return { message: `${path} has no ${name} yet in KubeVela ${version}.` };
  const action = builtInAction(use, unit);
  if (action?.unimplemented) return { message: `${name} has no handler. ${action.doc}` };
  if (
    memberOf(shape, name) ||
    shape.some(({ kind, open }) => kind !== "struct" || open) ||
    isBroken(path, unit)
  )
    return undefined;
  const removed = removedIn(path, name);
  if (removed) return { message: `${path} has no ${name} from KubeVela ${removed} on.` };
  const names = membersOf(shape).map((member) => member.name);
  return absent(
    use,
    names.filter((each) => !each.startsWith("_") && !isYetToCome(path, each, version)),
    unit,
  );
}

/** A syntax error may hide the member. */
function isBroken(path: string, { place, environment }: Unit): boolean {
  const sources = (place && importablePackages(place, environment).get(path)) ?? [];
  return sources.some(({ text }) => parseCue(text).errors.length > 0);
}

function absent({ node, path, name }: MemberUse, names: readonly string[], unit: Unit): Fault {
  const fact = `${path} has no ${name}.`;
  // The workflow's vela/http differs from the templates' by this prefix alone.
  const bare = (each: string): string => each.replace(/^#?(?:HTTP)?/, "").toLowerCase();
  const meant = names.find((each) => bare(each) === bare(name)) ?? nearestTo(name, names);
  if (meant) return { message: `${fact} Did you mean ${meant}?`, fixes: [replacing(node.member, meant)] };
  const owners = importablePaths(unit).filter((other) => memberOf(packageShape(unit, other) ?? [], name));
  const own = names.length > 0 && names.length <= mostListed ? ` It has ${names.join(", ")}.` : "";
  return {
    message: owners.length > 0 ? `${fact} There is one in ${owners.join(" and ")}.${own}` : fact + own,
  };
}
