apiVersion: v2
name: mirrorgate
description: Points Pods, Subscriptions and Argo CD Applications at the mirror of a disconnected cluster
version: 0.1.0
appVersion: 0.1.0
# Older API servers drop matchConditions without a word.
kubeVersion: ">=1.28.0-0"
