kind: Deployment
replicas: 1
# The server answers every request with this.
version: one
image: example.test/toolbox:1
# The container's port and the Service's targetPort share this name.
portName: http
probePort: http
# A command that runs before the server starts.
before: "true"
secret: ""
nodeSelector: {}
# More fields of the workload's spec, such as its strategy.
spec: {}
# The command of a pre-upgrade hook.
hook: ""
