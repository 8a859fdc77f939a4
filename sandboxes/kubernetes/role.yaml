# All that bench may do in its namespace. It checks for each of these before it starts.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: bench
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, delete]
  # A WebSocket is opened with get, and from Kubernetes 1.35 needs create as well.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [create, list]
