apiVersion: v2
name: shop
version: 1.0.0
description: A small chart whose upgrades the tests predict.
