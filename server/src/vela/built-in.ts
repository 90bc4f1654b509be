/** The names that KubeVela brings along. Their definitions are not ours to ship. */
import type { DefinitionKind } from "./model";

/** Definitions there serve the Applications of every namespace. */
export const systemNamespace = "vela-system";

/** The controller reads these policies itself, and never renders their templates. */
export const internalPolicies = words(`
  topology override replication env-binding garbage-collect apply-once shared-resource take-over read-only
  resource-update debug`);

/** The controller replaces this component's properties with objects that it reads from a cluster. */
export const referenceType = "ref-objects";

/** These steps need no definition. */
export const internalSteps = words("apply-component builtin-apply-component suspend step-group");

/** What the chart of KubeVela 1.11 installs. */
export const builtInTypes: Readonly<Record<DefinitionKind, ReadonlySet<string>>> = {
  component: words(
    "cron-task daemon helmchart k8s-objects raw ref-objects statefulset task webservice worker",
  ),
  trait: words(`
    affinity annotations command configmap container-image container-ports cpuscaler env expose gateway hostalias
    hpa ingress ingress-1-20 init-container json-merge-patch json-patch k8s-update-strategy labels lifecycle
    nocalhost node-affinity podsecuritycontext pure-ingress pvc resource scaler securitycontext service-account
    service-binding sidecar startup-probe storage topologyspreadconstraints volumes`),
  policy: internalPolicies,
  "workflow-step": words(`
    apply-application apply-application-in-parallel apply-deployment apply-object apply-remaining
    apply-terraform-config apply-terraform-provider build-push-image check-metrics clean-jobs
    collect-service-endpoints create-config delete-config depends-on-app deploy deploy-cloud-resource deploy2env
    deploy2runtime export-data export-service export2config export2secret generate-jdbc-connection list-config
    notification print-message-in-status read-config read-object request restart-workflow share-cloud-resource
    vela-cli webhook`),
  workload: words(""),
};

function words(text: string): ReadonlySet<string> {
  return new Set(text.match(/\S+/g));
}
