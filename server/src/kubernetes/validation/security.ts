/** The security context of a container, or of its pod. */
import { clash, notNegative, type Place, required } from "./checks";
import type { Refusal } from "./refusal";

export function* checkSecurityContext(context: Place): Generator<Refusal> {
  yield* notNegative(context, "runAsUser", "runAsGroup", "fsGroup");
  for (const profile of [context.at("seccompProfile"), context.at("appArmorProfile")]) {
    const [type, file] = [profile.at("type"), profile.at("localhostProfile")];
    if (profile.isSet) yield* required(type);
    if (type.text === "Localhost" && !file.isWritten)
      yield clash(file, [type], "is required where the type is Localhost");
    if (type.isSet && type.text !== "Localhost" && file.isWritten)
      yield clash(file, [type], "can be set only where the type is Localhost");
  }
  const [privileged, escalation] = [context.at("privileged"), context.at("allowPrivilegeEscalation")];
  if (privileged.value === true && escalation.value === false)
    yield clash(privileged, [escalation], "cannot be true where allowPrivilegeEscalation is false");
  for (const capability of context.items("capabilities", "add"))
    if (capability.text === "CAP_SYS_ADMIN" && escalation.value === false)
      yield clash(capability, [escalation], "cannot be added where allowPrivilegeEscalation is false");
}
