clusterGroup:
  name: edge
  applications:
    till: {name: till, namespace: shop, path: charts/till}
