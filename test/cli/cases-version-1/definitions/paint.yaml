apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata:
  name: paint
spec:
  schematic:
    cue:
      template: |
        patch: spec: colours: (parameter.side): parameter.colour
        parameter: {
          side:   *"front" | string
          colour: string
        }
---
apiVersion: core.oam.dev/v1beta1
kind: PolicyDefinition
metadata:
  name: paint
spec:
  schematic:
    cue:
      template: |
        output: {
          apiVersion: "v1"
          kind:       "ConfigMap"
          data: colour: parameter.colour
        }
        parameter: colour: string
