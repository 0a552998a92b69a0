apiVersion: v2
name: shop
description: The small repository that docs/tutorial.md takes across the gap
version: 1.0.0
