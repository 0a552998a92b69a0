apiVersion: v2
name: mirrorgate
description: Points Pods, Subscriptions and Argo CD Applications at the mirror of a disconnected cluster
version: 0.2.0
appVersion: 0.2.0
# Older API servers drop matchConditions without a word.
kubeVersion: ">=1.28.0-0"
