apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata:
  name: paused
spec:
  appliesToWorkloads: [deployments.apps]
  schematic:
    cue:
      template: |
        patch: spec: paused: parameter.enabled
        parameter: {
          // +usage=Whether rollouts are held back
          enabled: *true | bool
        }
