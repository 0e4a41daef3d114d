"""Why is this Kubernetes cluster the size it is, and what would change that?"""
