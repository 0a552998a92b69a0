global:
  pattern: shop
  shopVersion: "3.0"
main:
  clusterGroupName: hub
  multiSourceConfig:
    enabled: true
    clusterGroupChartVersion: 0.9.*
