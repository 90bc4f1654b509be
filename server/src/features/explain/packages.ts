/** Explains packages and their members. */
import { dataMembersOf } from "../../cue/shapes/members";
import { typeText } from "../../cue/shapes/describe";
import type { Member } from "../../cue/shapes/shape";
import { standardMember, standardPackages } from "../../cue/stdlib";
import { actionOf, exportedNames, providerOf } from "../../vela/analysis/imports";
import type { Unit } from "../../vela/analysis/unit";
import type { Effect } from "../../vela/packages/declaration";
import { bullets, escapeMarkdown, inlineCode, listing, paragraphs } from "../markdown";
import { usageOf } from "../parameters/documentation";
import type { Explanation } from "./explanation";
import { explainField } from "./fields";
import { explainStandard, markdownOfGoDoc } from "./standard";

const effects: Record<Effect, string> = {
  pure: "only computes",
  read: "reads from the cluster or the network",
  write: "changes something outside",
  flow: "steers the workflow",
};

export function explainPackage(unit: Unit, path: string): Explanation {
  const standard = standardPackages().get(path);
  const isExternal = unit.environment.externalPackages.some((each) => each.path === path);
  const origin = standard ? "standard library" : isExternal ? "external Package" : "KubeVela package";
  const names = exportedNames(unit, path);
  return {
    kind: "package",
    detail: `import ${JSON.stringify(path)}`,
    document: () =>
      paragraphs(
        `${inlineCode(path)} · ${origin}`,
        markdownOfGoDoc(standard?.doc.split("\n\n")[0] ?? ""),
        bullets([listing("Members", names)]),
      ),
  };
}

/** `qualifier` is the package's name in the code. */
export function explainPackageMember(
  unit: Unit,
  path: string,
  qualifier: string,
  member: Member,
): Explanation {
  const name = `${qualifier}.${member.name}`;
  const standard = standardMember(path, member.name);
  if (standard) return explainStandard(name, standard);
  const provider = providerOf(member.shape);
  if (provider === undefined) return explainField(unit, member);

  const action = actionOf(unit, member.shape);
  const effect = action ? effects[action.effect] : `calls the provider ${provider}`;
  const fields = dataMembersOf(member.shape);
  const isOutput = ({ name }: Member): boolean => (action?.outputs ?? ["$returns"]).includes(name);
  return {
    kind: "function",
    detail: effect,
    document: () =>
      paragraphs(
        `${inlineCode(name)} · ${escapeMarkdown(effect)}`,
        escapeMarkdown(usageOf(member)),
        bullets([
          listing("Takes", fields.filter((field) => !isOutput(field)).flatMap(namesIn)),
          listing("Gives", fields.filter(isOutput).flatMap(namesIn)),
        ]),
      ),
  };
}

/** `$params` and `$returns` only wrap what matters. */
function namesIn({ name, shape }: Member): string[] {
  if (!name.startsWith("$")) return [name];
  const inner = dataMembersOf(shape).map((member) => `${name}.${member.name}`);
  return inner.length > 0 ? inner : [`${name}: ${typeText(shape)}`];
}
