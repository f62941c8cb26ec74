apiVersion: v2
name: app
description: A server that answers with its version. Its values make good and bad rollouts.
version: 1.0.0
