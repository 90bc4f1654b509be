settings: {
	type:        "trait"
	description: "Keeps settings in a ConfigMap, and hands them to the container as environment variables."
	attributes: {
		appliesToWorkloads: ["deployments.apps"]
		status: customStatus: #"""
			message: "\(len(context.outputs.settings.data)) settings"
			"""#
	}
}

template: {
	outputs: settings: {
		apiVersion: "v1"
		kind:       "ConfigMap"
		metadata: name: "\(context.name)-settings"
		data: parameter.values
	}

	patch: spec: template: spec: {
		// +patchKey=name
		containers: [{
			name: context.name
			envFrom: [{configMapRef: name: outputs.settings.metadata.name}]
		}]
	}

	parameter: {
		// +usage=The value of each variable
		values: [string]: string
	}
}
