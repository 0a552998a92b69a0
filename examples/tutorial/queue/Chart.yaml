apiVersion: v2
name: queue
description: The chart that the tutorial takes from a public server
version: 1.0.0
