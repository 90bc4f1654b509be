import { RequestType } from "vscode-languageserver-protocol";
import type { ApplicationName, ClusterTarget } from "./cluster";

/** The only Application that the user may list. It is `null` for none or several, and if the cluster does not say. */
export const soleApplicationRequest = new RequestType<
  { target: ClusterTarget },
  ApplicationName | null,
  void
>("kubevela/cluster/soleApplication");
