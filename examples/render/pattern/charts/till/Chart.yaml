apiVersion: v2
name: till
version: 0.1.0
