"""The public front: `Fit` and the functions that `import stepreg` offers."""
