"""Pictures: one scene, and a back end for each format."""
