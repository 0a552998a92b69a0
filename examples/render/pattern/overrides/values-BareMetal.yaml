clusterGroup:
  subscriptions:
    storage: {name: lvms-operator, channel: stable-4.22}
