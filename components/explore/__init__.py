"""The workings of Explore: a link becomes a scene, controls edit it, and panels draw it."""
