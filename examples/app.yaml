apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: shop
spec:
  components:
    - name: storefront
      type: web
      properties:
        image: nginx:1.27
        replicas: 2
      traits:
        - type: settings
          properties:
            values:
              CURRENCY: EUR
              GREETING: Welcome
  workflow:
    steps:
      - name: deploy-storefront
        type: apply-component
        properties:
          component: storefront
      - name: announce
        type: announce
        properties:
          note: Prices are now in euros
