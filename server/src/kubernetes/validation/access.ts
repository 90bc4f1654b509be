/** What the API server demands of roles and their bindings. */
import { clash, oneOf, type Place, required, subdomain } from "./checks";
import { invalid, type Refusal } from "./refusal";

const group = "rbac.authorization.k8s.io";

export function* checkRole(role: Place): Generator<Refusal> {
  for (const rule of role.items("rules")) {
    const urls = rule.at("nonResourceURLs");
    yield* required(rule.at("verbs"));
    if (!urls.isSet) yield* required(rule.at("apiGroups"), rule.at("resources"));
    else if (role.at("kind").text === "Role")
      yield clash(urls, [role.at("kind")], "can be set only in a ClusterRole");
    else if (["apiGroups", "resources", "resourceNames"].some((field) => rule.at(field).isSet))
      yield invalid(urls.path, "cannot be set in a rule that is about resources");
  }
}

export function* checkBinding(binding: Place): Generator<Refusal> {
  const role = binding.at("roleRef");
  const hasNamespace = binding.at("kind").text === "RoleBinding";
  yield* required(role.at("kind"), role.at("name"));
  yield* oneOf(role.at("apiGroup"), [group]);
  yield* oneOf(role.at("kind"), hasNamespace ? ["Role", "ClusterRole"] : ["ClusterRole"]);
  for (const subject of binding.items("subjects")) {
    const [kind, apiGroup] = [subject.at("kind"), subject.at("apiGroup")];
    yield* [...required(kind, subject.at("name")), ...oneOf(kind, ["ServiceAccount", "User", "Group"])];
    if (kind.text === "User" || kind.text === "Group") yield* oneOf(apiGroup, [group]);
    if (kind.text !== "ServiceAccount") continue;
    yield* subdomain(subject.at("name"));
    if (apiGroup.isSet) yield clash(apiGroup, [kind], "must be empty for a ServiceAccount");
    if (!hasNamespace) yield* required(subject.at("namespace"));
  }
}
