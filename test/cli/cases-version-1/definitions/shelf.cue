shelf: {
	type: "component"
	attributes: status: {
		details: {
			books: *0 | int
			if context.output.status.books != _|_ {
				books: context.output.status.books
			}
		}
		healthPolicy: isHealth: context.outputs.index.status.built
		customStatus: message:  "\(context.status.details.books) books"
	}
}

template: {
	output: {
		apiVersion: "example.com/v1"
		kind:       "Shelf"
		spec: {
			rows:  parameter.rows
			owner: context.appName
			if parameter.label != _|_ {
				label: parameter.label
			}
		}
	}
	outputs: index: {
		apiVersion: "example.com/v1"
		kind:       "Index"
		metadata: name: context.name
	}
	errs: [if parameter.rows > 9 {"at most 9 rows fit"}]
	parameter: {
		rows:   *3 | int
		label?: string
	}
}
