clusterGroup:
  name: hub
  sharedValueFiles:
    - "/overrides/values-{{ $.Values.global.clusterPlatform }}.yaml"
  subscriptions:
    acm: {name: advanced-cluster-management, channel: release-2.16}
  managedClusterGroups:
    stores: {name: edge}
