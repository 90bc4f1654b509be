apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: lobby
spec:
  components:
    - name: door
      type: greeter
      properties:
        greeting: welcome
