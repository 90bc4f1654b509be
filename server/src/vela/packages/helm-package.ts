import type { PackageDeclaration } from "./declaration";

/** The one package that is the same in templates and in workflow steps. */
export const helm: PackageDeclaration = {
  name: "helm",
  style: "params",
  actions: [
    {
      name: "Render",
      handler: "render",
      doc: "Installs or upgrades a Helm release, despite its name, and returns the release's objects.",
      effect: "write",
      open: true,
      inputs: `
        chart: {
          // An OCI reference, the URL of an archive, or a chart's name in repoURL.
          source: string
          repoURL?: string
          version?: string
          // The Secret that holds the repository's credentials.
          auth?: secretRef?: {
            name: string
            namespace?: string
          }
        }
        release?: {
          name?: string
          namespace?: string
        }
        // The chart's values.
        values?: {...}
        // Secrets and ConfigMaps that hold more values.
        valuesFrom?: [...{
          kind: "Secret" | "ConfigMap"
          name: string
          namespace?: string
          key?: string
          optional?: bool
        }]
        // The Application and component that own the release.
        context?: {
          appName: string
          appNamespace: string
          name: string
          namespace: string
        }
        // Mostly the flags of helm install and helm upgrade.
        options?: {
          includeCRDs?: bool
          skipTests?: bool
          skipHooks?: bool
          createNamespace?: bool
          timeout?: string
          maxHistory?: int
          atomic?: bool
          wait?: bool
          force?: bool
          recreatePods?: bool
          cleanupOnFail?: bool
          // How long a downloaded chart is kept.
          cache?: {
            key?: string
            ttl?: string
            immutableTTL?: string
            mutableTTL?: string
          }
          // Changes to the rendered objects.
          postRender?: {
            kustomize?: {
              patches?: [...]
              patchesJson6902?: [...]
              patchesStrategicMerge?: [...]
              images?: [...]
              replicas?: [...]
            }
            exec?: {
              command: string
              args?: [...]
              env?: [...]
            }
          }
        }`,
      outputs: `
        // The release's objects.
        resources: [...{
          apiVersion?: string
          kind?: string
          metadata?: {...}
          ...
        }]
        // The chart's rendered NOTES.txt.
        notes?: string`,
    },
  ],
};
