web: {
	type:        "component"
	description: "A web server: a Deployment, and a Service in front of it."
	attributes: {
		workload: definition: {
			apiVersion: "apps/v1"
			kind:       "Deployment"
		}
		status: {
			details: {
				$ready: *0 | int
				if context.output.status.readyReplicas != _|_ {
					$ready: context.output.status.readyReplicas
				}
				address: "\(context.name):\(context.outputs.service.spec.ports[0].port)"
			}
			healthPolicy: {
				// Old pods stay ready while new ones fail.
				_settled: context.output.status.unavailableReplicas == _|_
				isHealth: _settled && context.status.details.$ready == context.output.spec.replicas
			}
			customStatus: {
				message: "\(context.status.details.$ready) of \(context.output.spec.replicas) pods ready"
			}
		}
	}
}

template: {
	output: {
		apiVersion: "apps/v1"
		kind:       "Deployment"
		spec: {
			replicas: parameter.replicas
			selector: matchLabels: app: context.name
			template: {
				metadata: labels: app: context.name
				spec: containers: [{
					name:  context.name
					image: parameter.image
					ports: [{containerPort: parameter.port}]
				}]
			}
		}
	}

	outputs: service: {
		apiVersion: "v1"
		kind:       "Service"
		metadata: name: context.name
		spec: {
			type: parameter.expose
			selector: app: context.name
			ports: [{port: parameter.port}]
		}
	}

	parameter: {
		// +usage=The image to run
		image: string
		// +usage=How many pods to run
		replicas: *2 | int
		// +usage=The port that the server listens on
		port: *80 | int
		// +usage=Who can reach the Service
		expose: *"ClusterIP" | "NodePort" | "LoadBalancer"
	}
}
