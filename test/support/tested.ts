/** A small workspace with cases, of which the second fails and the third expects nothing. */
export const shop = `shop: {
	type: "component"
	attributes: {
		workload: definition: {apiVersion: "apps/v1", kind: "Deployment"}
		status: healthPolicy: #"""
			isHealth: *false | bool
			if context.output.status.readyReplicas != _|_ {
				isHealth: context.output.status.readyReplicas == context.output.spec.replicas
			}
			"""#
	}
}

template: {
	output: {
		apiVersion: "apps/v1"
		kind:       "Deployment"
		spec: {
			replicas: parameter.replicas
			if parameter.paused {
				paused: true
			}
		}
	}
	parameter: {
		replicas: *2 | int
		paused:   *false | bool
	}
}
`;

export const shopCases = `# Kept by hand.
version: 1
definition: shop
cases:
  - name: ready
    live: {output: {status: {readyReplicas: 2}}}
    expect: {healthy: true}

  - name: scaled
    properties: {replicas: 3}
    expect:
      output:
        kind: 'Deployment'
        spec:
          replicas: 5 # as many as asked for

  - name: bare # nothing yet
`;
