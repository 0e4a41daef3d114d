apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: whyscale
resources:
  - ../rbac
  - namespace.yaml
  - account.yaml
  - deployment.yaml
  - service.yaml
  - network-policy.yaml
images:
  # No image is published. Build the Dockerfile, push it, and name it here; `.invalid` can never be someone else's.
  - name: whyscale
    newName: registry.invalid/whyscale
    newTag: 0.1.0
