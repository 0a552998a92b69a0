apiVersion: v2
name: clustergroup
version: 0.9.0
description: A small stand-in for the chart of that name, so that the example needs no network
